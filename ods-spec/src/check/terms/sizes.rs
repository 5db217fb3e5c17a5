//! Turns the numbers in the constraints of fields into rules, and finds where each `let N: Integer` is.
//!
//! In `operand x: I<N>; result y: I<N + 1>;` the width of `x` stands for `N`. That leaves one rule,
//! that the width of `y` is that of `x` and 1, and one way to derive the type of `y`.
//!
//! Invariant: a number variable stands for the most that any single field knows of it.

use super::conditions::MAX_VARIANTS;
use super::equations::{Carriers, carried_term};
use super::numbers::is_number;
use super::walk::{Part, reads, replace_count};
use crate::check::constraints::{Carried, Meaning};
use crate::check::facts::{self, Measure};
use crate::check::scope::Scope;
use crate::model::{Comparison, Container, Count, Field, Function, Term, Test, TypeRule, TypeTest};
use crate::sink::Sink;
use crate::syntax::ast::{Expr, Name};

/// A number in the constraint of a field.
pub(super) struct Place<'c> {
    pub field: Field,
    pub carried: &'c Carried,
    pub measure: &'c Measure,
    written: &'c Expr,
    /// The variable, if the number is nothing more.
    variable: Option<usize>,
    /// What the field has there.
    actual: Count,
    /// What the constraint asks for. `None` has been reported.
    pub wanted: Option<Count>,
}

impl Place<'_> {
    /// Whether the number is never dynamic.
    fn is_static(&self, scope: &Scope<'_>) -> bool {
        let has_static_shape = |test| {
            matches!(
                test,
                &TypeTest::StaticShape | TypeTest::Shaped(Container::Vector, _)
            )
        };
        match self.measure {
            Measure::Width | Measure::Rank | Measure::Parameter(..) => true,
            Measure::ElementCount | Measure::Size(_) | Measure::Shape => {
                let test = scope.value(self.field).map(|value| &value.constraint.test);
                self.carried.steps.is_empty()
                    && test.is_some_and(|test| {
                        facts::type_conjuncts(test)
                            .into_iter()
                            .any(has_static_shape)
                    })
            }
        }
    }

    fn describe(&self, scope: &Scope<'_>) -> String {
        let name = scope.field_name(self.field);
        let name = if name.text.is_empty() {
            &name.rust
        } else {
            &name.text
        };
        let inside = if self.carried.steps.is_empty() {
            ""
        } else {
            "the element of "
        };
        let what = match self.measure {
            Measure::Width => "the width".to_owned(),
            Measure::Rank => "the rank".to_owned(),
            Measure::ElementCount => "the number of elements".to_owned(),
            Measure::Shape => "the shape".to_owned(),
            Measure::Size(at) => format!("size {at}"),
            Measure::Parameter(_, at, _) => format!("parameter {at}"),
        };
        format!("{what} of {inside}{name}")
    }
}

/// Finds the sources of each number variable, and then resolves the numbers in all constraints.
pub(super) fn places<'c>(
    scope: &mut Scope<'_>,
    sink: &mut Sink,
    carriers: &'c Carriers,
) -> Vec<Place<'c>> {
    let mut places = Vec::new();
    for (field, carried) in carriers {
        if let Meaning::Number(measure, written) = &carried.meaning {
            places.push(Place {
                field: *field,
                carried,
                measure,
                written,
                variable: written
                    .word()
                    .and_then(|word| scope.number(word))
                    .filter(|_| *measure != Measure::Shape),
                actual: measure.apply(carried_term(scope, *field, carried)),
                wanted: None,
            });
        }
    }
    places.sort_by_key(|place| place.field);
    for index in 0..scope.numbers.len() {
        find_sources(scope, index, &places);
    }
    for index in 0..scope.abbreviations.len() {
        scope.abbreviations[index].is_number = is_number(scope, &scope.abbreviations[index].value);
    }
    for place in &mut places {
        let is_unknown = place
            .variable
            .is_some_and(|at| scope.numbers[at].value.is_none());
        if !is_unknown {
            place.wanted = scope
                .resolver(sink, place.written.span)
                .measured(place.measure, place.written);
            scope.incomplete |= place.wanted.is_none();
        }
    }
    places
}

fn common(places: &[&Place<'_>]) -> Option<Count> {
    match places {
        [] => None,
        [only] => Some(only.actual.clone()),
        _ => Some(Count::Call(
            Function::Common,
            places.iter().map(|place| place.actual.clone()).collect(),
        )),
    }
}

fn find_sources(scope: &mut Scope<'_>, variable: usize, places: &[Place<'_>]) {
    let is_source =
        |place: &&Place<'_>| place.variable == Some(variable) && scope.is_single(place.field);
    let own = Vec::from_iter(places.iter().filter(is_source));
    let mut sources = Vec::from_iter(own.iter().map(|place| place.actual.clone()));
    let value = match own.iter().find(|place| place.is_static(scope)) {
        Some(place) => Some(place.actual.clone()),
        None => {
            // A builder knows all but the results.
            let given = Vec::from_iter(
                own.iter()
                    .copied()
                    .filter(|place| !matches!(place.field, Field::Result(_))),
            );
            sources.splice(0..0, common(&given).filter(|_| given.len() > 1));
            common(&own)
        }
    };
    (
        scope.numbers[variable].value,
        scope.numbers[variable].sources,
    ) = (value, sources);
}

/// The rule of a `let N: Integer`: all places that have it agree.
pub(super) fn variable(
    scope: &mut Scope<'_>,
    sink: &mut Sink,
    name: &Name,
    text: Option<String>,
    places: &[Place<'_>],
) -> Option<()> {
    let index = scope.number(&name.text);
    let own = Vec::from_iter(places.iter().filter(|place| place.variable == index));
    match own[..] {
        [] if !scope.incomplete && scope.broken.is_empty() => {
            sink.error(name.span, format!("no field has the number `{name}`"))
                .help(format!("let it stand alone in a constraint, as in `operand x: I<{name}>;`, or remove it"));
            return None;
        }
        [] => return None,
        [only] if scope.is_single(only.field) => return Some(()),
        _ => {}
    }
    let text = text.unwrap_or_else(|| {
        let names = Vec::from_iter(own.iter().map(|place| place.describe(scope)));
        format!("all of {{{}}} are the same", names.join(", "))
    });
    let test = Test::Agree(own.iter().map(|place| place.actual.clone()).collect());
    scope.op.type_rules.push(TypeRule::Require(test, text));
    Some(())
}

/// The rules of the places that have more than a variable.
pub(super) fn add_rules(scope: &mut Scope<'_>, places: &[Place<'_>]) {
    for place in places.iter().filter(|place| place.variable.is_none()) {
        let (actual, Some(wanted)) = (place.actual.clone(), place.wanted.clone()) else {
            continue;
        };
        let test = match place.measure {
            Measure::Shape => Test::Compare(actual, Comparison::Equal, wanted),
            _ => Test::Agree([actual, wanted].into()),
        };
        let text = format!("{} is {}", place.describe(scope), place.written);
        scope.op.type_rules.push(TypeRule::Require(test, text));
    }
}

/// The term with each choice of sources for its number variables that do not read `field`.
pub(super) fn variants(scope: &Scope<'_>, field: Field, term: Term) -> Vec<Term> {
    let is_usable = |source: &&Count| {
        reads(Part::Count(&mut (*source).clone()))
            .iter()
            .all(|read| read.0 != field)
    };
    let mut variants = vec![term];
    for variable in &scope.numbers {
        let Some(value) = &variable.value else {
            continue;
        };
        let mut chosen = Vec::new();
        for term in &variants {
            for source in variable.sources.iter().filter(is_usable) {
                let mut variant = term.clone();
                replace_count(&mut variant, value, source);
                if chosen.len() < MAX_VARIANTS && chosen.last() != Some(&variant) {
                    chosen.push(variant);
                }
            }
        }
        if !chosen.is_empty() {
            variants = chosen;
        }
    }
    variants
}

/// Checks each `let Name = ...` that no rule has resolved.
pub(super) fn check_unused(scope: &Scope<'_>, sink: &mut Sink) {
    for unused in scope
        .abbreviations
        .iter()
        .rev()
        .filter(|one| !one.is_used.get())
    {
        let mut resolver = scope.resolver(sink, unused.value.span);
        match unused.is_number {
            true => _ = resolver.numbers(&unused.value),
            false => _ = resolver.side(&unused.value),
        }
    }
}
