//! Turns `let`, `require` and `infer` into rules for the verifier and derivations for the parser
//! and the builder.
//!
//! Invariant: the builder infers a result only from what its caller passes, or from results before it.

use std::collections::HashSet;

use super::conditions::{self, MAX_VARIANTS, can_derive, for_each_value};
use super::sizes::{self, Place};
use crate::check::constraints::Carried;
use crate::check::facts::{self, Known, fields_read};
use crate::check::scope::{Inference, Scope};
use crate::model::{
    Arity, Boxed, BuiltinTrait, Comparison, Derivation, Equation, Field, Hook, Repr, Share, Sizes,
    Term, Test, TypeRule,
};
use crate::sink::Sink;
use crate::syntax::ast::{
    Condition, Expr, ExprKind, Member, MemberKind, Name, Relation, Restrictions, Span,
};

/// The type variables in the constraints of fields.
pub(crate) type Carriers = Vec<(Field, Carried)>;

/// The types that a field gives a variable.
pub(super) fn carried_term(scope: &Scope<'_>, field: Field, carried: &Carried) -> Term {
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
    let places = sizes::places(scope, sink, carriers);
    derive_from_constraints(scope, carriers, &places);
    let mut provisos = Vec::new();
    for (at, member) in members.iter().enumerate() {
        let sound = match &member.kind {
            MemberKind::Let(name, _, text) if scope.number(&name.text).is_some() => {
                let text = wording(scope, sink, text.as_ref());
                sizes::variable(scope, sink, name, text, &places)
            }
            MemberKind::Let(name, _, text) => variable(scope, sink, name, text.as_ref(), carriers),
            MemberKind::Require(condition, text, restrictions) => {
                let mut restrictions = restrictions.clone();
                restrictions.guards.extend(provisos.iter().cloned());
                let sound = require(scope, sink, condition, text.as_ref(), &restrictions);
                scope.narrowed.clear();
                sound
            }
            // A template's `when` may be for the rules of what names it.
            MemberKind::Proviso(_)
                if !scope.blind
                    && !members[at..]
                        .iter()
                        .any(|other| matches!(other.kind, MemberKind::Require(..))) =>
            {
                sink.error(member.span, "this `when` has no `require` to restrict");
                None
            }
            MemberKind::Proviso(guards) => {
                provisos.extend_from_slice(guards);
                Some(())
            }
            MemberKind::Infer(condition) => infer(scope, sink, condition),
            MemberKind::InferHook(inputs) => infer_by_hook(scope, sink, member.span, inputs),
            _ => Some(()),
        };
        scope.incomplete |= sound.is_none();
    }
    sizes::add_rules(scope, &places);
    sizes::check_unused(scope, sink);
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
        if let Some(variable) = carried.variable() {
            let term = carried_term(scope, *field, carried);
            scope.variables[variable].sources.push(term);
        }
    }
}

/// Adds derivations. Unless the verifier asks for `exactly` their types, a printer must test them.
fn add(scope: &mut Scope<'_>, derivations: Vec<Derivation>, exactly: bool) {
    for derivation in derivations {
        if !matches!(derivation.field, Field::Attribute(_)) {
            let test = (!exactly)
                .then(|| Equation::Equal(Term::TypeOf(derivation.field), derivation.term.clone()));
            scope.inferences.push(Inference { derivation, test });
        }
    }
}

/// Derives each operand and result whose constraint leaves one type once its variables are known.
fn derive_from_constraints(scope: &mut Scope<'_>, carriers: &Carriers, places: &[Place<'_>]) {
    for field in scope.op.fields.clone() {
        let Some(value) = scope.value(field) else {
            continue;
        };
        let mut choices: Vec<Vec<Known<'_>>> = vec![Vec::new()];
        if facts::only_type(scope.world, &value.constraint.test, &[]).is_none() {
            let own: Vec<_> = carriers
                .iter()
                .filter(|(carrier, carried)| *carrier == field && carried.variable().is_some())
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
                    .filter_map(|other| other.variable())
                    .flat_map(|variable| &scope.variables[variable].sources)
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
        let numbers = places
            .iter()
            .filter(|place| place.field == field)
            .filter_map(|place| {
                Some((
                    &*place.carried.steps,
                    (place.measure, place.wanted.as_ref()?),
                ))
            });
        let numbers = Vec::from_iter(numbers);
        let mut terms: Vec<_> = choices
            .iter()
            .filter_map(|known| {
                facts::only_sized_type(scope.world, &value.constraint.test, known, &numbers)
            })
            .flat_map(|term| sizes::variants(scope, field, term))
            .take(MAX_VARIANTS)
            .collect();
        terms.dedup();
        let derivations = terms
            .into_iter()
            .map(|term| for_each_value(scope, field, term))
            .filter(|term| can_derive(scope, field, term))
            .map(|term| Derivation { field, term })
            .collect();
        add(scope, derivations, numbers.is_empty());
    }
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
        .filter(|(_, carried)| carried.variable() == Some(index))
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
    Restrictions { lists, guards }: &Restrictions,
) -> Option<()> {
    let text = wording(scope, sink, text).unwrap_or_else(|| condition.to_string());
    for list in lists {
        let field = variadic_field(scope, sink, list)?;
        scope.narrowed.push(field);
    }
    let guards = Vec::from_iter(
        guards
            .iter()
            .map(|guard| conditions::rule(scope, sink, guard)),
    );
    let parts = conditions::rule(scope, sink, condition)?;
    let guards = guards.into_iter().collect::<Option<Vec<_>>>()?;
    let guards = Vec::from_iter(guards.into_iter().flatten().map(|guard| guard.test));
    let derives = lists.is_empty() && guards.iter().all(is_up_to_builder);
    for resolved in parts {
        if derives {
            add(
                scope,
                resolved.derivations,
                guards.is_empty() && condition.relation == Relation::Compared,
            );
        }
        let mut test = resolved.test;
        if !guards.is_empty() {
            test = Test::When(guards.clone().into(), Boxed::new(test));
        }
        if !lists.is_empty() {
            let lists = scope.narrowed.iter().map(|&field| (field, Share::One));
            test = Test::Items(
                lists.collect(),
                [ods_program::Requirement {
                    test,
                    text: text.clone().into(),
                }]
                .into(),
            );
        }
        scope
            .op
            .type_rules
            .push(TypeRule::Require(test, text.clone()));
    }
    Some(())
}

/// Whether a builder may follow a rule with this condition: it leaves optional attributes absent,
/// and it chooses the results' types.
fn is_up_to_builder(guard: &Test) -> bool {
    match guard {
        Test::Satisfies(types, _) => fields_read(types)
            .iter()
            .all(|field| matches!(field, Field::Result(_))),
        _ => matches!(guard, Test::Absent(Field::Attribute(_))),
    }
}

/// A list that a `for` goes through.
fn variadic_field(scope: &Scope<'_>, sink: &mut Sink, list: &Expr) -> Option<Field> {
    if let ExprKind::Variable(name) = &list.kind {
        let field = scope
            .field(sink, name)
            .filter(|field| !scope.is_broken(*field))?;
        let is_list = match field {
            Field::Region(index) => scope.op.regions[index].variadic,
            _ => scope
                .value(field)
                .is_some_and(|value| matches!(value.arity, Arity::Variadic | Arity::Optional)),
        };
        if is_list && !scope.narrowed.contains(&field) {
            return Some(field);
        }
    }
    scope
        .resolver(sink, list.span)
        .expected("another variadic operand, result or region", list)
}

fn infer(scope: &mut Scope<'_>, sink: &mut Sink, condition: &Condition) -> Option<()> {
    let ([(Comparison::Equal, written)], Relation::Compared) =
        (condition.rest.as_slice(), condition.relation)
    else {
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
        add(scope, derivations, true);
        scope.op.type_rules.push(TypeRule::Infer(Derivation {
            field,
            term: value.term.clone(),
        }));
        return Some(());
    }
    None
}

fn infer_by_hook(
    scope: &mut Scope<'_>,
    sink: &mut Sink,
    span: Span,
    written: &[Expr],
) -> Option<()> {
    let is_input = |field: &Field| matches!(field, Field::Operand(_) | Field::Attribute(_));
    let mut inputs = Vec::new();
    for input in written {
        let ExprKind::Variable(name) = &input.kind else {
            return None;
        };
        match Some(scope.field(sink, name)?).filter(is_input) {
            Some(field) => inputs.push(field),
            None => {
                return scope
                    .resolver(sink, input.span)
                    .expected("an operand or an attribute", input);
            }
        }
    }
    if written.is_empty() {
        inputs.extend(scope.op.fields.iter().copied().filter(is_input));
    }
    let mut rules = scope.op.type_rules.iter();
    let fault = match scope.op.result_sizes {
        _ if scope.op.results.is_empty() => (!scope.blind).then_some("has no result to infer"),
        _ if rules.any(|rule| matches!(rule, TypeRule::Infer(_))) => Some("infers a result twice"),
        Sizes::Stored(_) => Some(
            "has several results that are not single, so one list of types does not divide among them",
        ),
        Sizes::Shared => None,
    };
    if let Some(fault) = fault {
        sink.error(span, format!("{} {fault}", scope.title()));
        return None;
    }
    let name = format!("{}.{}", scope.world.units[0].name(), scope.op.mnemonic);
    for index in 0..scope.op.results.len() {
        let derivation = Derivation {
            field: Field::Result(index),
            term: Term::Inferred(name.clone().into(), inputs.clone().into(), index),
        };
        scope
            .op
            .type_rules
            .push(TypeRule::Infer(derivation.clone()));
        // A loaded dialect has no hook, and then must not leave the type out.
        add(scope, vec![derivation], false);
    }
    scope.op.hooks.push(Hook::Infer);
    Some(())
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
                Field::Attribute(index) => {
                    !op.attributes[*index].optional || matches!(derivation.term, Term::Inferred(..))
                }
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
