//! Resolves conditions and equations, and solves equations for the fields in them.
//!
//! Invariant: a derivation gives the only types for which its equation can hold. It never reads
//! its own field, and never gives a list of open length to results, whose number nothing else tells.

use super::Types;
use super::numbers::is_number;
use super::walk::{Part, reads, reads_constant};
use crate::check::facts::{self, Step, fields_read};
use crate::check::scope::{Resolved, Scope};
use crate::model::{
    Argument, AttributeKind, AttributeTest, Boxed, Comparison, Derivation, Equation, Field,
    Literal, Repr, Term, Test,
};
use crate::sink::Sink;
use crate::syntax::ast::{Condition, Expr, ExprKind, Relation};

/// The most ways in which one term is rewritten to other sources of its type variables.
pub(crate) const MAX_VARIANTS: usize = 256;

fn sides(condition: &Condition) -> impl Iterator<Item = &Expr> {
    std::iter::once(&condition.first).chain(condition.rest.iter().map(|(_, side)| side))
}

/// Whether an expression depends on the op.
fn varies(scope: &Scope<'_>, expr: &Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::Variable(_) | ExprKind::Call(..) | ExprKind::Arithmetic(..)
    ) || expr
        .word()
        .is_some_and(|word| scope.declaration(word).is_some())
        || expr.parts().iter().any(|part| varies(scope, part))
}

/// A condition of a format. A parser derives only from what it can know exactly.
pub(crate) fn condition(
    scope: &Scope<'_>,
    sink: &mut Sink,
    condition: &Condition,
) -> Option<Vec<Resolved>> {
    let mut parts = resolve(scope, sink, condition, true)?;
    for part in &mut parts {
        part.derivations
            .retain(|one| condition.relation == Relation::Compared && !reads_constant(&one.term));
    }
    Some(parts)
}

/// The condition of a `require`, or one after its `when`.
pub(crate) fn rule(
    scope: &Scope<'_>,
    sink: &mut Sink,
    condition: &Condition,
) -> Option<Vec<Resolved>> {
    resolve(scope, sink, condition, false)
}

fn resolve(
    scope: &Scope<'_>,
    sink: &mut Sink,
    condition: &Condition,
    in_format: bool,
) -> Option<Vec<Resolved>> {
    let plain = |test| Resolved {
        test,
        derivations: Vec::new(),
    };
    if sides(condition).any(Expr::is_error) {
        return None;
    }
    match condition.relation {
        Relation::Compared => {}
        Relation::Compatible => return equations(scope, sink, condition, in_format),
        Relation::Is => return Some(vec![plain(satisfies(scope, sink, condition)?)]),
    }
    if let [(sign @ (Comparison::Equal | Comparison::NotEqual), second)] = condition.rest.as_slice()
    {
        for (side, value) in [(&condition.first, second), (second, &condition.first)] {
            let ExprKind::Variable(name) = &side.kind else {
                continue;
            };
            let field = scope
                .field(sink, name)
                .filter(|field| !scope.is_broken(*field))?;
            match (field, sign) {
                _ if value.word() == Some("none") => {
                    return Some(vec![plain(presence(scope, sink, field, *sign, value)?)]);
                }
                // In a rule, a type attribute is a term, from which types can be derived.
                (Field::Attribute(index), _)
                    if !in_format && scope.op.attributes[index].constraint.repr == Repr::Type => {}
                (Field::Attribute(index), Comparison::NotEqual)
                    if !varies(scope, value) && !is_number(scope, value) =>
                {
                    let literal = scope
                        .resolver(sink, value.span)
                        .value(&scope.op.attributes[index], value)?;
                    let test = AttributeTest::Not(Boxed::new(AttributeTest::Is(literal)));
                    return Some(vec![plain(Test::AttributeSatisfies(index, test))]);
                }
                (Field::Attribute(index), Comparison::Equal) if !varies(scope, value) => {
                    return Some(vec![plain(has_value(scope, sink, index, value)?)]);
                }
                _ => {}
            }
        }
    }
    if !sides(condition).any(|side| is_number(scope, side)) {
        return equations(scope, sink, condition, in_format);
    }
    let sides =
        Vec::from_iter(sides(condition).map(|side| scope.resolver(sink, side.span).numbers(side)));
    let sides = sides.into_iter().collect::<Option<Vec<_>>>()?;
    let is_constant = |count: &crate::model::Count| {
        *count != crate::model::Count::Dictionary
            && reads(Part::Count(&mut count.clone())).is_empty()
    };
    if sides.iter().all(|side| is_constant(&side.count)) {
        return refuse_constant(sink, condition);
    }
    let pairs = sides
        .windows(2)
        .zip(&condition.rest)
        .map(|(pair, (sign, _))| {
            let many = pair[0].many || pair[1].many;
            plain(Test::Compare(
                pair[0].clone().beside(many),
                *sign,
                pair[1].clone().beside(many),
            ))
        });
    Some(pairs.collect())
}

/// `A is Constraint`, of types or of an attribute.
fn satisfies(scope: &Scope<'_>, sink: &mut Sink, condition: &Condition) -> Option<Test> {
    let (subject, constraint) = (&condition.first, &condition.rest[0].1);

    let field = match &subject.kind {
        ExprKind::Variable(name) => Some(scope.field(sink, name)?),
        ExprKind::Error => return None,
        _ => None,
    };
    let mut resolver = scope.resolver(sink, condition.span);
    let (test, carried) = match field {
        Some(Field::Attribute(index)) => {
            let constraint = resolver.attribute_constraint(constraint)?;
            let carried = constraint.carried.clone();
            (
                Test::AttributeSatisfies(index, constraint.into_attribute().test),
                carried,
            )
        }
        _ => {
            let (types, constraint) = (
                resolver.types_of(subject),
                resolver.type_constraint(constraint)?,
            );
            (
                Test::Satisfies(types?.term, constraint.test),
                constraint.carried,
            )
        }
    };
    resolver
        .refuse_variables(&carried, "after `is`")
        .map(|()| test)
}

fn refuse_constant<T>(sink: &mut Sink, condition: &Condition) -> Option<T> {
    sink.error(
        condition.span,
        format!("`{condition}` says nothing about any field"),
    );
    None
}

fn presence(
    scope: &Scope<'_>,
    sink: &mut Sink,
    field: Field,
    sign: Comparison,
    none: &Expr,
) -> Option<Test> {
    let may_be_absent = match field {
        Field::Attribute(index) => scope.op.attributes[index].optional,
        Field::Region(_) => true,
        Field::Successor(index) => scope.op.successors[index].variadic,
        _ => !scope.is_single(field),
    };
    if !may_be_absent {
        sink.error(
            none.span,
            format!("`{}` is never absent", scope.field_name(field).text),
        )
        .label(scope.field_span(field), "it is not `Optional`");
        return None;
    }
    Some(if sign == Comparison::Equal {
        Test::Absent(field)
    } else {
        Test::Present(field)
    })
}

fn has_value(scope: &Scope<'_>, sink: &mut Sink, index: usize, value: &Expr) -> Option<Test> {
    let attribute = &scope.op.attributes[index];
    Some(match (&attribute.constraint.repr, value.word()) {
        (Repr::Unit, Some("true")) => Test::Is(index, Literal::Unit),
        (Repr::Unit, Some("false")) => Test::Absent(Field::Attribute(index)),
        _ => Test::Is(
            index,
            scope.resolver(sink, value.span).value(attribute, value)?,
        ),
    })
}

/// Resolves a chain of types. In a format, `type($single) = list` means a list of one, since that is
/// how a parser can use it.
pub(crate) fn equations(
    scope: &Scope<'_>,
    sink: &mut Sink,
    condition: &Condition,
    in_format: bool,
) -> Option<Vec<Resolved>> {
    let resolved: Vec<_> = sides(condition)
        .map(|side| scope.resolver(sink, side.span).side(side))
        .collect();
    let types = resolved.into_iter().collect::<Option<Vec<_>>>()?;
    if let Some((_, side)) = condition
        .rest
        .iter()
        .find(|(sign, _)| *sign != Comparison::Equal)
    {
        sink.error(side.span, "types are compared only with `=`");
        return None;
    }
    if types.iter().all(|side| fields_read(&side.term).is_empty()) {
        return refuse_constant(sink, condition);
    }
    let test = match condition.relation {
        Relation::Compatible => Test::Compatible,
        Relation::Compared | Relation::Is => {
            refuse_impossible(scope, sink, condition, &types)?;
            Test::Types
        }
    };
    let gives_single = in_format
        && matches!(types.as_slice(), [Types { term: Term::TypeOf(_), many: false }, list] if list.many && !matches!(list.term, Term::TypeOf(_)));
    if types.iter().any(|side| !side.many) && !types.iter().any(Types::is_open) && !gives_single {
        let derivations = all_same(scope, &types);
        return Some(vec![Resolved {
            test: test(Equation::AllSame(
                types.into_iter().map(|side| side.term).collect(),
            )),
            derivations,
        }]);
    }
    let Some(anchor) = types.iter().position(|side| !side.is_open()) else {
        sink.error(
            condition.span,
            "one side must be a list of known length, with no `...`",
        );
        return None;
    };
    let others = types
        .iter()
        .enumerate()
        .filter(|(index, _)| *index != anchor);
    Some(
        others
            .map(|(_, other)| Resolved {
                test: test(Equation::Equal(
                    types[anchor].term.clone(),
                    other.term.clone(),
                )),
                derivations: equal(scope, &types[anchor].term, &other.term),
            })
            .collect(),
    )
}

/// Reports a fixed type that is equated with a field whose constraint refuses it.
pub(crate) fn refuse_impossible(
    scope: &Scope<'_>,
    sink: &mut Sink,
    condition: &Condition,
    types: &[Types],
) -> Option<()> {
    for side in types {
        let Term::TypeOf(field) = side.term else {
            continue;
        };
        let Some(value) = scope.value(field) else {
            continue;
        };
        if let Some((_, written)) = types
            .iter()
            .zip(sides(condition))
            .find(|(other, _)| facts::accepts(&value.constraint.test, &other.term) == Some(false))
        {
            let name = &value.name;
            sink.error(
                written.span,
                format!("`{}` can never have the type `{written}`", name.text),
            )
            .label(
                scope.field_span(field),
                format!("it is declared as `{}`", name.declared),
            );
            return None;
        }
    }
    Some(())
}

/// The derivations from "every type in these is the same".
pub(crate) fn all_same(scope: &Scope<'_>, sides: &[Types]) -> Vec<Derivation> {
    let mut derivations = Vec::new();
    for target in sides {
        for source in sides
            .iter()
            .filter(|source| !source.many && source.term != target.term)
        {
            give_each(scope, &target.term, &source.term, &mut derivations);
        }
    }
    derivations
}

/// The derivations from two equal lists.
pub(crate) fn equal(scope: &Scope<'_>, first: &Term, second: &Term) -> Vec<Derivation> {
    let mut derivations = Vec::new();
    for (target, source) in [(first, second), (second, first)] {
        let target = match target {
            Term::List(members, None) if members.len() == 1 => &members[0],
            _ => target,
        };
        if let Term::TypeOf(field) = target {
            give(scope, *field, source, &mut derivations);
        }
    }
    derivations
}

/// Solves for the fields in `target`, each of whose types is `value`.
fn give_each(scope: &Scope<'_>, target: &Term, value: &Term, derivations: &mut Vec<Derivation>) {
    match target {
        Term::TypeOf(field) => give(
            scope,
            *field,
            &for_each_value(scope, *field, value.clone()),
            derivations,
        ),
        Term::List(members, None) => members
            .iter()
            .for_each(|member| give_each(scope, member, value, derivations)),
        Term::Complex(inner) | Term::UnrankedTensor(inner) | Term::Shaped(_, _, inner) => {
            give_each(
                scope,
                inner,
                &Step::Element.apply(value.clone()),
                derivations,
            )
        }
        Term::Dialect(item, arguments) => {
            for (index, argument) in arguments.iter().enumerate() {
                if let Argument::Type(inner) = argument {
                    give_each(
                        scope,
                        inner,
                        &Step::Parameter(*item, index).apply(value.clone()),
                        derivations,
                    );
                }
            }
        }
        _ => {}
    }
}

/// The term that gives every value of a field one type.
pub(crate) fn for_each_value(scope: &Scope<'_>, field: Field, term: Term) -> Term {
    if scope.is_single(field) {
        term
    } else {
        Term::List(Vec::new().into(), Some(Boxed::new(term)))
    }
}

/// Whether a parser can use this term for a field's types.
pub(crate) fn can_derive(scope: &Scope<'_>, field: Field, term: &Term) -> bool {
    let takes_it = match field {
        Field::Operand(_) => true,
        Field::Attribute(index) => matches!(
            facts::kind_of(&scope.op.attributes[index].constraint.test),
            Some(AttributeKind::DenseElements | AttributeKind::Elements)
        ),
        _ => !matches!(term, Term::List(_, Some(_))),
    };
    takes_it && !fields_read(term).contains(&field)
}

/// Adds a derivation for each source of the type variables in the term.
fn give(scope: &Scope<'_>, field: Field, term: &Term, derivations: &mut Vec<Derivation>) {
    let mut variants = vec![term.clone()];
    for variable in &scope.variables {
        let Some((first, others)) = variable.sources.split_first() else {
            continue;
        };
        for index in 0..variants.len() {
            for other in others
                .iter()
                .take(MAX_VARIANTS.saturating_sub(variants.len()))
            {
                let mut variant = variants[index].clone();
                facts::replace(&mut variant, first, other);
                if variant == variants[index] {
                    break;
                }
                variants.push(variant);
            }
        }
    }
    derivations.extend(
        variants
            .into_iter()
            .filter(|term| can_derive(scope, field, term))
            .map(|term| Derivation { field, term }),
    );
}
