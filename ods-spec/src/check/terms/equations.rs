//! Turns `let`, `require` and `infer` into rules for the verifier and derivations for the parser
//! and the builder.
//!
//! Invariant: the builder infers a result only from what its caller passes, or from results before it.

use std::collections::HashSet;

use super::conditions::{self, MAX_VARIANTS, can_derive, for_each_value};
use crate::check::constraints::Carried;
use crate::check::facts::{self, Known, fields_read};
use crate::check::scope::{Inference, Scope};
use crate::model::{
    BuiltinTrait, Comparison, Derivation, Equation, Field, Repr, Term, Test, TypeRule,
};
use crate::sink::Sink;
use crate::syntax::ast::{Condition, Expr, ExprKind, Member, MemberKind, Name};

/// The type variables in the constraints of fields.
pub(crate) type Carriers = Vec<(Field, Carried)>;

/// The types that a field gives a variable.
fn carried_term(scope: &Scope<'_>, field: Field, carried: &Carried) -> Term {
    let whole = match field {
        Field::Attribute(index) if scope.op.attributes[index].constraint.repr == Repr::Type => {
            Term::Held(index)
        }
        _ => Term::TypeOf(field),
    };
    carried
        .steps
        .iter()
        .fold(whole, |term, step| step.apply(term))
}

pub(crate) fn check(
    scope: &mut Scope<'_>,
    sink: &mut Sink,
    members: &[&Member],
    carriers: &Carriers,
) {
    find_sources(scope, carriers);
    derive_from_constraints(scope, carriers);
    for member in members {
        let sound = match &member.kind {
            MemberKind::Let(name, _, text) => variable(scope, sink, name, text.as_ref(), carriers),
            MemberKind::Require(condition, text) => require(scope, sink, condition, text.as_ref()),
            MemberKind::Infer(condition) => infer(scope, sink, condition),
            _ => Some(()),
        };
        scope.incomplete |= sound.is_none();
    }
    derive_from_traits(scope);
    scope.op.inferred_results = inferred_results(scope);
}

fn find_sources(scope: &mut Scope<'_>, carriers: &Carriers) {
    let mut single: Vec<_> = carriers
        .iter()
        .filter(|(field, _)| scope.is_single(*field))
        .collect();
    // A whole type can be derived again, and a part of one cannot.
    single.sort_by_key(|(field, carried)| {
        (
            !carried.steps.is_empty() || scope.value(*field).is_none(),
            *field,
        )
    });
    for (field, carried) in single {
        let term = carried_term(scope, *field, carried);
        scope.variables[carried.variable].sources.push(term);
    }
}

fn add(scope: &mut Scope<'_>, derivations: Vec<Derivation>) {
    let of_values = derivations
        .into_iter()
        .filter(|derivation| !matches!(derivation.field, Field::Attribute(_)));
    scope
        .inferences
        .extend(of_values.map(|derivation| Inference {
            derivation,
            test: None,
        }));
}

/// Derives each operand and result whose constraint leaves one type once its variables are known.
fn derive_from_constraints(scope: &mut Scope<'_>, carriers: &Carriers) {
    let mut derivations = Vec::new();
    for &field in &scope.op.fields {
        let Some(value) = scope.value(field) else {
            continue;
        };
        let mut choices: Vec<Vec<Known<'_>>> = vec![Vec::new()];
        if facts::only_type(scope.world, &value.constraint.test, &[]).is_none() {
            let own: Vec<_> = carriers
                .iter()
                .filter(|(carrier, _)| *carrier == field)
                .map(|(_, carried)| carried)
                .collect();
            for carried in &own {
                // Variables at one place, as in `T & U`, are choices for that place.
                let here = own.iter().filter(|other| other.steps == carried.steps);
                if !here
                    .clone()
                    .next()
                    .is_some_and(|first| std::ptr::eq(*first, *carried))
                {
                    continue;
                }
                let sources: Vec<_> = here
                    .flat_map(|other| &scope.variables[other.variable].sources)
                    .filter(|source| !fields_read(source).contains(&field))
                    .collect();
                if !sources.is_empty() {
                    let extended = choices.iter().flat_map(|known| {
                        sources.iter().map(|source| {
                            [known.as_slice(), &[(carried.steps.as_slice(), *source)]].concat()
                        })
                    });
                    choices = extended.take(MAX_VARIANTS).collect();
                }
            }
        }
        let mut terms: Vec<_> = choices
            .iter()
            .filter_map(|known| facts::only_type(scope.world, &value.constraint.test, known))
            .collect();
        terms.dedup();
        let terms = terms
            .into_iter()
            .map(|term| for_each_value(scope, field, term));
        derivations.extend(
            terms
                .filter(|term| can_derive(scope, field, term))
                .map(|term| Derivation { field, term }),
        );
    }
    add(scope, derivations);
}

fn derive_from_traits(scope: &mut Scope<'_>) {
    for (which, with_results) in [
        (BuiltinTrait::SameTypeOperands, false),
        (BuiltinTrait::SameOperandsAndResultType, true),
    ] {
        if !scope.has_trait(which) {
            continue;
        }
        let results = if with_results {
            scope.op.results.len()
        } else {
            0
        };
        let fields: Vec<_> = (0..scope.op.operands.len())
            .map(Field::Operand)
            .chain((0..results).map(Field::Result))
            .collect();
        let test = with_results
            .then(|| Equation::AllSame(fields.iter().copied().map(Term::TypeOf).collect()));
        for &field in &fields {
            for &source in &fields {
                let term = for_each_value(scope, field, Term::TypeOf(source));
                if scope.is_single(source) && can_derive(scope, field, &term) {
                    scope.inferences.push(Inference {
                        derivation: Derivation { field, term },
                        test: test.clone(),
                    });
                }
            }
        }
    }
}

/// The text of a rule, if it has one.
fn wording(scope: &Scope<'_>, sink: &mut Sink, text: Option<&Expr>) -> Option<String> {
    match &text?.kind {
        ExprKind::String(text) => Some(text.clone()),
        _ => scope
            .resolver(sink, text?.span)
            .expected("`;` or a text in quotes", text?),
    }
}

fn variable(
    scope: &mut Scope<'_>,
    sink: &mut Sink,
    name: &Name,
    text: Option<&Expr>,
    carriers: &Carriers,
) -> Option<()> {
    let text = wording(scope, sink, text);
    let (index, variable) = scope
        .variable(&name.text)
        .filter(|(_, variable)| variable.name.span == name.span)?;
    variable.constraint.as_ref()?;
    let own: Vec<_> = carriers
        .iter()
        .filter(|(_, carried)| carried.variable == index)
        .collect();
    match own.as_slice() {
        [] if !scope.incomplete && scope.broken.is_empty() => {
            sink.error(name.span, format!("no field has the type `{name}`"))
                .help(format!("use it, as in `operand x: {name};`, or remove it"));
            return None;
        }
        [] => return None,
        [(field, _)] if scope.is_single(*field) => return Some(()),
        _ => {}
    }
    let text = text.unwrap_or_else(|| {
        let names = own.iter().map(|(field, carried)| {
            let name = scope.field_name(*field);
            let name = if name.text.is_empty() {
                &name.rust
            } else {
                &name.text
            };
            if carried.steps.is_empty() {
                name.clone()
            } else {
                format!("element of {name}")
            }
        });
        format!(
            "all of {{{}}} have same type",
            names.collect::<Vec<_>>().join(", ")
        )
    });
    let terms = own
        .iter()
        .map(|(field, carried)| carried_term(scope, *field, carried))
        .collect();
    scope.op.type_rules.push(TypeRule::Require(
        Test::Types(Equation::AllSame(terms)),
        text,
    ));
    Some(())
}

fn require(
    scope: &mut Scope<'_>,
    sink: &mut Sink,
    condition: &Condition,
    text: Option<&Expr>,
) -> Option<()> {
    let text = wording(scope, sink, text).unwrap_or_else(|| condition.to_string());
    let parts = if conditions::is_number(scope, &condition.first) {
        conditions::condition(scope, sink, condition)
    } else {
        conditions::equations(scope, sink, condition, false)
    };
    for resolved in parts? {
        scope
            .op
            .type_rules
            .push(TypeRule::Require(resolved.test, text.clone()));
        add(scope, resolved.derivations);
    }
    Some(())
}

fn infer(scope: &mut Scope<'_>, sink: &mut Sink, condition: &Condition) -> Option<()> {
    let [(Comparison::Equal, written)] = condition.rest.as_slice() else {
        sink.error(condition.span, "`infer` takes one equation")
            .help("write `infer type($result) = ...;` for each result");
        return None;
    };
    let [target, value] =
        [&condition.first, written].map(|side| scope.resolver(sink, side.span).side(side));
    let sides = [target?, value?];
    let [target, value] = &sides;
    let Term::TypeOf(field @ Field::Result(_)) = target.term else {
        sink.error(
            condition.first.span,
            format!("expected the type of a result, found `{}`", condition.first),
        )
        .help("`require` takes any equation");
        return None;
    };
    let name = &condition.first;
    if scope
        .op
        .type_rules
        .iter()
        .any(|rule| matches!(rule, TypeRule::Infer(other) if other.field == field))
    {
        sink.error(name.span, format!("`{name}` is inferred twice"));
    } else if fields_read(&value.term).contains(&field) {
        sink.error(
            written.span,
            format!("`{name}` cannot be inferred from itself"),
        );
    } else if value.is_open() || target.many && !value.many {
        sink.error(
            written.span,
            format!("`{written}` does not say how many results there are"),
        )
        .help("write a list, such as `repeat(type($x), $n)`, or use `require`");
    } else {
        conditions::refuse_impossible(scope, sink, condition, &sides)?;
        let derivations = if value.many {
            conditions::equal(scope, &target.term, &value.term)
        } else {
            conditions::all_same(scope, &sides)
        };
        add(scope, derivations);
        scope.op.type_rules.push(TypeRule::Infer(Derivation {
            field,
            term: value.term.clone(),
        }));
        return Some(());
    }
    None
}

fn inferred_results(scope: &Scope<'_>) -> Vec<Derivation> {
    let op = &scope.op;
    let from_infer = op.type_rules.iter().filter_map(|rule| match rule {
        TypeRule::Infer(derivation) => Some(derivation),
        TypeRule::Require(..) => None,
    });
    let all = from_infer.chain(
        scope
            .inferences
            .iter()
            .map(|inference| &inference.derivation),
    );
    let candidates: Vec<_> = all
        .filter(|derivation| matches!(derivation.field, Field::Result(_)))
        .map(|derivation| (derivation, fields_read(&derivation.term)))
        .collect();
    let (mut known, mut steps) = (HashSet::new(), Vec::new());
    loop {
        let before = steps.len();
        for (derivation, reads) in &candidates {
            let is_known = |field: &Field| match field {
                Field::Operand(_) | Field::Operands | Field::Successor(_) => true,
                Field::Attribute(index) => !op.attributes[*index].optional,
                Field::Result(_) => known.contains(field),
                Field::Region(_) | Field::Results => false,
            };
            if reads.iter().all(is_known) && known.insert(derivation.field) {
                steps.push((*derivation).clone());
            }
        }
        if steps.len() == before {
            return steps;
        }
    }
}
