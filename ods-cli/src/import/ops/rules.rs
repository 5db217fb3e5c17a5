//! Translates what an op's traits say of its types into `let`, `require` and `infer`.
//!
//! Invariant: the rules come in the order in which ODS verifies them, with ODS's wording.

use super::definition::{Field, FieldKind, Op};
use crate::import::constraints::Declarations;
use crate::import::cpp::snippets::{self, ELEMENT_LISTS, GUARDS};
use crate::import::cpp::{self, normalize_call};
use crate::import::spec::{Constraint, Part, Refusals, Text, Todo, quote};
use crate::import::symbols::Symbols;
use crate::import::tablegen::Record;
use crate::import::tablegen::predicates::code_of;
use crate::import::terms::{term, type_parameter};

/// The names of type variables.
const VARIABLES: [&str; 4] = ["T", "U", "V", "W"];

/// An op's rules.
#[derive(Default)]
pub struct Rules {
    /// Those up to the last `let`, which come before the fields.
    pub before: Text,
    pub after: Text,
    /// The fields whose types some rule gives.
    pub related: Vec<String>,
}

/// The op's rules. Fields that a `let` covers get its variable.
pub fn translate(
    symbols: &Symbols<'_>,
    declarations: &mut Declarations<'_>,
    refusals: &Refusals,
    op: &mut Op<'_>,
) -> Rules {
    let (mut rules, mut variables) = (Rules::default(), VARIABLES.into_iter());
    let predicates: Vec<_> = op.traits.iter().filter(|one| one.is("PredTrait")).collect();
    for (number, one) in predicates.into_iter().enumerate() {
        let part = Part::Rule(op.name.to_owned(), number);
        let (summary, is_allowed) = (quote(one.text("summary")), refusals.reason(&part).is_none());
        let sharing = sharing_fields(one, op);
        if let ([first, ..], true) = (&sharing[..], is_allowed)
            && let Some(variable) = variables.next()
        {
            let constraint = declarations.mention(&op.fields[*first].constraint);
            let mut words = vec![format!("let {variable}: {constraint}")];
            words.extend((!sharing.is_sorted()).then_some(summary));
            rules.after.part(part, &terminated(words));
            rules.before.append(std::mem::take(&mut rules.after));
            sharing
                .iter()
                .for_each(|&index| op.fields[index].variable = Some(variable));
        } else if let Some(sides) = equation(symbols, op, one).filter(|_| is_allowed) {
            let operators = std::iter::once("require").chain(std::iter::repeat("="));
            let words = operators
                .zip(sides)
                .map(|(operator, side)| format!("{operator} {side}"));
            rules
                .after
                .part(part, &terminated(words.chain([summary]).collect()));
            if counted_elements(one).is_some() {
                let note = "add `verify;` and check the number of elements too.";
                rules.after.todo(Todo::Predicate, note);
            }
        } else {
            let code = cpp::excerpt(&one.record("predicate").map(code_of).unwrap_or_default());
            let note = format!("write a `predicate trait` for {summary}: `{code}`");
            rules.after.todo(Todo::Predicate, &note);
            continue;
        }
        if one.is("AllTypesMatch") {
            rules
                .related
                .extend(one.texts("values").into_iter().map(str::to_owned));
        } else if one.is("TypesMatchWith") {
            rules.related.push(one.text("rhs").to_owned());
        }
    }
    write_inference(symbols, refusals, op, &mut rules.after);
    rules
}

/// The sides of the equation that a trait states, if the language can solve it as C++ does.
fn equation(symbols: &Symbols<'_>, op: &Op<'_>, one: Record<'_>) -> Option<Vec<String>> {
    let each = |form: fn(&str) -> String| one.texts("values").into_iter().map(form).collect();
    let sides = if let Some((shaped, elements)) = counted_elements(one) {
        vec![
            format!("type(${elements})"),
            format!("element(type(${shaped}))"),
        ]
    } else if one.is("AllTypesMatch") {
        each(|name| format!("type(${name})"))
    } else if one.is("AllElementTypesMatch") {
        each(|name| format!("element_or_self(type(${name}))"))
    } else if one.is("TypesMatchWith") {
        transformed(symbols, op, one)?
    } else {
        compared(symbols, op, one)?
    };
    (!takes_hidden_element(symbols, op, &sides.concat())).then_some(sides)
}

/// Whether `equation` takes the element of a dialect's own shaped type, which only C++ knows.
fn takes_hidden_element(symbols: &Symbols<'_>, op: &Op<'_>, equation: &str) -> bool {
    let is_opened = |field: &&Field<'_>| {
        let takes = |function| equation.contains(&format!("{function}(type(${})", field.name));
        takes("element") || takes("element_or_self")
    };
    let is_hidden = |field: &Field<'_>| {
        let accepts = |ty: Constraint| field.constraint.may_accept(&ty);
        symbols.shaped_types().any(accepts)
    };
    op.fields.iter().filter(is_opened).any(is_hidden)
}

/// The equation of a predicate that compares two types.
fn compared(symbols: &Symbols<'_>, op: &Op<'_>, one: Record<'_>) -> Option<Vec<String>> {
    let code = normalize_call(&code_of(one.record("predicate")?));
    let mut tests = conjuncts(&code);
    tests.retain(|test| snippets::translate(GUARDS, test).is_none());
    let [test] = tests[..] else { return None };
    let test = name_values(test, op);
    let [left, right] = cpp::split(&test, "==")[..] else {
        return None;
    };
    Some(vec![term(symbols, left)?, term(symbols, right)?])
}

/// The equation of a `TypesMatchWith`.
fn transformed(symbols: &Symbols<'_>, op: &Op<'_>, one: Record<'_>) -> Option<Vec<String>> {
    let (from, to) = (one.text("lhs"), one.text("rhs"));
    let code = cpp::normalize(&code_of(one.record("predicate")?));
    let comparison = *cpp::split(&code, "||").last()?;
    let is_optional = |name| {
        op.field(name)
            .is_some_and(|field| field.record.is("Optional"))
    };
    // Two lists would have to be equally long, which ODS does not ask of optional operands.
    if !comparison.starts_with("std::equal_to<>()(") && !comparison.starts_with("equal(")
        || is_optional(from) && is_optional(to)
    {
        return None;
    }
    let transformer = normalize_call(&symbols.qualify(one.text("transformer")));
    if let Some(holes) = cpp::capture("cast<@>($_self).get@()", &transformer)
        && let Some((name, _, 1)) = type_parameter(symbols, holes[0], holes[1])
    {
        return Some(vec![
            format!("type(${from})"),
            format!("{name}<type(${to})>"),
        ]);
    }
    let derived = term(symbols, &transformer.replace("$_self", &format!("${from}")))?;
    Some(vec![format!("type(${to})"), derived])
}

/// Writes what mlir-tblgen infers by itself, where the other rules accept more than that.
fn write_inference(symbols: &Symbols<'_>, refusals: &Refusals, op: &Op<'_>, out: &mut Text) {
    if op.traits.has("InferTypeOpInterface") {
        let note = "C++ infers the result types; write `infer type($r) = ...;`.";
        return out.todo(Todo::Inference, note);
    }
    let results = op.fields_of(FieldKind::Result);
    let infers = op.record.sees("InferTypeOpInterface")
        && op.traits.has("SameOperandsAndResultType")
        && op.traits.method("isCompatibleReturnTypes").is_none()
        && results.clone().all(Field::is_single_value);
    let anchor = op
        .fields_of(FieldKind::Operand)
        .find(|field| field.is_single_value());
    let Some(anchor) = anchor.filter(|_| infers) else {
        return;
    };
    for result in results {
        let fixed = term(symbols, &result.builder_call());
        let part = Part::Inference(op.name.to_owned(), result.name.clone());
        if let Some(reason) = refusals.reason(&part) {
            let note = format!("ODS infers the type of `{}`: {reason}.", result.name);
            out.todo(Todo::Inference, &note);
        } else if !fixed.is_some_and(|term| result.constraint.is_fixed_to(&term)) {
            let target = match result.name.as_str() {
                "_" => "results".to_owned(),
                name => format!("${name}"),
            };
            out.part(
                part,
                &[format!("infer type({target}) = type(${});", anchor.name)],
            );
        }
    }
}

/// The two fields of a trait that asks for one value for each element of a shaped value.
fn counted_elements(one: Record<'_>) -> Option<(&str, &str)> {
    if one.is("ShapedTypeMatchesElementCountAndTypes") {
        return Some((one.text("shaped"), one.text("elements")));
    }
    snippets::translate(ELEMENT_LISTS, &cpp::normalize(one.text("transformer")))?;
    Some((one.text("lhs"), one.text("rhs")))
}

fn terminated(mut words: Vec<String>) -> Vec<String> {
    words.last_mut().expect("a rule has words").push(';');
    words
}

/// The fields of an `AllTypesMatch`, if one type variable can stand for all their constraints.
fn sharing_fields(one: Record<'_>, op: &Op<'_>) -> Vec<usize> {
    let fields = &op.fields;
    let indices = one.texts("values").into_iter().map(|name| {
        fields.iter().position(|field| {
            field.name == name && field.is_single_value() && field.variable.is_none()
        })
    });
    let indices = indices.collect::<Option<Vec<_>>>().unwrap_or_default();
    let alike = indices
        .windows(2)
        .all(|pair| fields[pair[0]].constraint == fields[pair[1]].constraint);
    if one.is("AllTypesMatch") && indices.len() > 1 && alike {
        indices
    } else {
        Vec::new()
    }
}

/// The tests that `&&` joins, at any depth.
fn conjuncts(code: &str) -> Vec<&str> {
    match cpp::split(code, "&&")[..] {
        [only] => vec![only],
        ref parts => parts.iter().flat_map(|part| conjuncts(part)).collect(),
    }
}

/// `code` with `$name` for each operand or result that it takes by a position that never changes.
fn name_values(code: &str, op: &Op<'_>) -> String {
    let mut code = code.to_owned();
    for (kind, getter) in [
        (FieldKind::Operand, "getOperand"),
        (FieldKind::Result, "getResult"),
    ] {
        let values = op.fields_of(kind);
        for (index, field) in values
            .take_while(|field| field.is_single_value())
            .enumerate()
        {
            code = code.replace(
                &format!("$_op.{getter}({index})"),
                &format!("${}", field.name),
            );
        }
    }
    code
}
