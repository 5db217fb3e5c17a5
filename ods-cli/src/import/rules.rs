//! Translates what an op's traits say of its types into `let`, `require` and `infer`.
//!
//! Invariant: the rules come in the order in which ODS verifies them, with ODS's wording.

use super::fields::{Field, Role};
use super::predicates::code_of;
use super::records::Record;
use super::snippets::{self, ELEMENT_LISTS, GUARDS};
use super::terms::normalize_call;
use super::text::{Piece, Stage, Text, Todo, quote};
use super::traits::has;
use super::{Importer, cpp};

/// The names of type variables.
const VARIABLES: [&str; 4] = ["T", "U", "V", "W"];

/// An op's rules.
#[derive(Default)]
pub(super) struct Rules {
    /// Those up to the last `let`, which come before the fields.
    pub before: Text,
    pub after: Text,
    /// The fields whose types some rule gives.
    pub related: Vec<String>,
}

impl<'a> Importer<'a> {
    /// The op's rules. Fields that a `let` covers get its variable.
    pub(super) fn rules(
        &mut self,
        op: Record<'a>,
        traits: &[Record<'a>],
        fields: &mut [Field<'a>],
        owner: &str,
    ) -> Rules {
        let mut rules = Rules::default();
        let mut variables = VARIABLES.iter();
        for (number, one) in traits
            .iter()
            .copied()
            .enumerate()
            .filter(|(_, one)| one.is("PredTrait"))
        {
            let piece = Piece::new(Stage::Member, owner, &format!("rule {number}"));
            let (summary, refusal) = (one.text("summary"), self.refusal(&piece));
            let sharing = sharing_fields(one, fields);
            if let ([first, ..], None) = (&sharing[..], refusal)
                && let Some(variable) = variables.next()
            {
                let constraint = self.mention(&fields[*first].constraint);
                let mut words = vec![format!("let {variable}: {constraint}")];
                if !sharing.is_sorted() {
                    words.push(quote(summary));
                }
                rules.after.piece(piece, &terminated(words));
                rules.before.append(std::mem::take(&mut rules.after));
                for index in sharing {
                    fields[index].variable = Some((*variable).to_owned());
                }
            } else if let Some(sides) = self
                .equation(one, fields)
                .filter(|sides| refusal.is_none() && !self.needs_hidden_element(sides, fields))
            {
                let operators = std::iter::once("require").chain(std::iter::repeat("="));
                let mut words: Vec<_> = operators
                    .zip(sides)
                    .map(|(op, side)| format!("{op} {side}"))
                    .collect();
                words.push(quote(summary));
                rules.after.piece(piece, &terminated(words));
                if counted_elements(one).is_some() {
                    rules.after.todo(
                        Todo::Predicate,
                        "add `verify;` and check the number of elements too.",
                    );
                }
            } else {
                let code = cpp::excerpt(&one.record("predicate").map(code_of).unwrap_or_default());
                let note = format!("write a `predicate trait` for {}: `{code}`", quote(summary));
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
        self.write_inference(op, traits, fields, owner, &mut rules.after);
        rules
    }

    /// Whether the equation takes the element of a dialect's own shaped type, which only C++ knows.
    fn needs_hidden_element(&self, sides: &[String], fields: &[Field<'a>]) -> bool {
        let shaped = self.catalog.items.iter().filter(|item| {
            item.record
                .is_some_and(|record| has(&record.records("traits"), "ShapedType"))
        });
        shaped.filter_map(|item| item.name.as_deref()).any(|item| {
            let mut holders = fields
                .iter()
                .filter(|field| field.constraint.admits_item(item));
            holders.any(|field| {
                sides
                    .concat()
                    .contains(&format!("element(type(${})", field.name))
            })
        })
    }

    /// The sides of the equation that a trait states.
    fn equation(&mut self, one: Record<'a>, fields: &[Field<'a>]) -> Option<Vec<String>> {
        let each =
            |form: fn(&str) -> String| Some(one.texts("values").into_iter().map(form).collect());
        if let Some((shaped, elements)) = counted_elements(one) {
            return Some(vec![
                format!("type(${elements})"),
                format!("element(type(${shaped}))"),
            ]);
        } else if one.is("AllTypesMatch") {
            return each(|name| format!("type(${name})"));
        } else if one.is("AllElementTypesMatch") {
            return each(|name| format!("element(type(${name}))"));
        } else if one.is("TypesMatchWith") {
            return self.transformed(one, fields);
        }
        let code = normalize_call(&code_of(one.record("predicate")?));
        let mut tests = conjuncts(&code);
        tests.retain(|test| snippets::translate(GUARDS, test).is_none());
        let [test] = tests[..] else { return None };
        let test = name_values(test, fields);
        let sides = cpp::split(&test, "==");
        sides
            .iter()
            .map(|side| self.term(side))
            .collect::<Option<_>>()
            .filter(|_| sides.len() == 2)
    }

    /// The equation of a `TypesMatchWith`.
    fn transformed(&mut self, one: Record<'a>, fields: &[Field<'a>]) -> Option<Vec<String>> {
        let (from, to) = (one.text("lhs"), one.text("rhs"));
        let code = cpp::normalize(&code_of(one.record("predicate")?));
        let comparison = *cpp::split(&code, "||").last()?;
        let is_optional = |name: &str| {
            fields
                .iter()
                .any(|field| field.name == name && field.record.is("Optional"))
        };
        // Two lists would have to be equally long, which ODS does not ask of optional operands.
        if !comparison.starts_with("std::equal_to<>()(") && !comparison.starts_with("equal(")
            || is_optional(from) && is_optional(to)
        {
            return None;
        }
        let transformer = normalize_call(one.text("transformer"));
        if let Some(holes) = cpp::capture("cast<@>($_self).get@()", &transformer)
            && let Some((name, _, 1)) = self.type_parameter(holes[0], holes[1])
        {
            return Some(vec![
                format!("type(${from})"),
                format!("{name}<type(${to})>"),
            ]);
        }
        let term = self.term(&transformer.replace("$_self", &format!("${from}")))?;
        Some(vec![format!("type(${to})"), term])
    }

    /// Writes what mlir-tblgen infers by itself, where the other rules accept more than that.
    fn write_inference(
        &mut self,
        op: Record<'a>,
        traits: &[Record<'a>],
        fields: &[Field<'a>],
        owner: &str,
        out: &mut Text,
    ) {
        if has(traits, "InferTypeOpInterface") {
            return out.todo(
                Todo::Inference,
                "C++ infers the result types; write `infer type($r) = ...;`.",
            );
        }
        let results: Vec<_> = fields
            .iter()
            .filter(|field| field.role == Role::Result)
            .collect();
        let anchor = fields
            .iter()
            .find(|field| field.role == Role::Operand && field.is_single_value());
        let infers = op.sees("InferTypeOpInterface")
            && has(traits, "SameOperandsAndResultType")
            && results.iter().all(|result| result.is_single_value());
        let Some(anchor) = anchor.filter(|_| infers) else {
            return;
        };
        for result in &results {
            let fixed = self.term(&normalize_call(result.builder_call()));
            let piece = Piece::new(Stage::Member, owner, &format!("infer {}", result.name));
            if let Some(reason) = self.refusal(&piece) {
                out.todo(
                    Todo::Inference,
                    &format!("ODS infers the type of `{}`: {reason}.", result.name),
                );
            } else if !fixed.is_some_and(|term| Self::is_fixed(&result.constraint, &term)) {
                let target = if result.name == "_" {
                    "results".to_owned()
                } else {
                    format!("${}", result.name)
                };
                out.piece(
                    piece,
                    &[format!("infer type({target}) = type(${});", anchor.name)],
                );
            }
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
fn sharing_fields(one: Record<'_>, fields: &[Field<'_>]) -> Vec<usize> {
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
fn name_values(code: &str, fields: &[Field<'_>]) -> String {
    let mut code = code.to_owned();
    for (role, getter) in [(Role::Operand, "getOperand"), (Role::Result, "getResult")] {
        let values = fields.iter().filter(|field| field.role == role);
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
