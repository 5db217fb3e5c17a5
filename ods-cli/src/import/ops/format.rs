//! Translates an op's assembly format. The two languages agree on nearly all, so this works on tokens.
//!
//! Invariant: a format that is kept prints what ODS's prints, spaces included. Where that is not
//! sure for some ops, a `when` sends those to the generic form.

use super::definition::{Field, FieldKind, Op};
use super::empty_lists;
use super::overrides::{self, Answer};
use super::spelling::respell;
use crate::import::cpp;
use crate::import::spec::format::words;
use crate::import::spec::{Constraint, Part, Refusals, Text, Todo};
use crate::import::symbols::Symbols;
use crate::import::tablegen::format::Token::{self, Punctuation, Variable, Word};
use crate::import::tablegen::format::{custom_directives, foreign_token, tokenize};
use crate::import::terms::term;

/// A condition that never holds, which makes a format one that is only read.
const NEVER: &str = "count(attr-dict) < 0";

/// What became of an op's format.
pub enum Outcome {
    Kept,
    /// It has none, or its syntax is C++.
    Absent,
    /// It could not be translated, for this reason.
    Refused(String),
}

/// Writes the op's format, or why it has none. `related` are the fields whose types rules give.
pub fn write(
    symbols: &Symbols<'_>,
    refusals: &Refusals,
    op: &Op<'_>,
    related: &[String],
    out: &mut Text,
) -> Outcome {
    if !op.record.is_set("assemblyFormat") {
        if op.record.flag("hasCustomAssemblyFormat") {
            out.todo(Todo::Parser, "its syntax is C++; write a `format`.");
        }
        return Outcome::Absent;
    }
    let written = tokenize(op.record.text("assemblyFormat"));
    let respelled = respell(symbols, op, &written);
    let tokens = respelled.as_ref().unwrap_or(&written);
    let derived = built_types(symbols, op, tokens, related);
    let directives = custom_directives(tokens);
    if !directives.is_empty() {
        let note = format!(
            "implement `CustomSyntax` for {}, then restore:",
            directives.join(", ")
        );
        out.todo(Todo::Directive, &note);
        out.commented_code(&words(tokens, &derived, &[]));
        return Outcome::Absent;
    }
    let part = Part::Format(op.name.to_owned());
    let reason = match (foreign_token(&written), &respelled) {
        (Some(token), _) => Some(format!("ODS has no `{token}`")),
        (None, Err(field)) => Some(format!("`{field}` would not be written as in ODS")),
        (None, Ok(_)) => {
            let renamed = Part::FieldNames(op.name.to_owned());
            refusals
                .reason(&renamed)
                .or(refusals.reason(&part))
                .map(str::to_owned)
        }
    };
    if let Some(reason) = reason {
        out.todo(Todo::Format, &format!("this format is refused: {reason}."));
        out.commented_code(&words(tokens, &derived, &[]));
        return Outcome::Refused(reason);
    }
    note_stripped_types(symbols, op, tokens, out);
    let tested = guards(symbols, op, tokens, out);
    let guarded = empty_lists::guard(op, tokens.clone());
    out.part(part, &words(&guarded, &derived, &tested));
    Outcome::Kept
}

/// The conditions under which MLIR reads what the format prints as the same op.
fn guards(symbols: &Symbols<'_>, op: &Op<'_>, tokens: &[Token<'_>], out: &mut Text) -> Vec<String> {
    let mut never = |reason: &str| {
        out.todo(
            Todo::Format,
            &format!("this format is only read, since {reason}; then remove its `when`."),
        );
        vec![NEVER.to_owned()]
    };
    if overrides::default_dialect(symbols, op) == Some(Answer::Unknown) {
        return never("the default dialect is a guess. Check that");
    }
    let mut guards = Vec::new();
    let properties = op.fields_of(FieldKind::Property);
    for field in properties.filter(|field| !tokens.contains(&Variable(&field.name))) {
        let (name, default) = (&field.name, field.default.as_deref().unwrap_or("none"));
        if !tokens.contains(&Word("prop-dict")) {
            // MLIR would take it in `attr-dict` for a discardable attribute.
            guards.push(format!("${name} = {default}"));
        } else if field.record.text("defaultValue").is_empty() {
            // MLIR demands it in `prop-dict`, which leaves out a default.
            if field.constraint.number_type().as_deref() != Some("I64") {
                return never(&format!(
                    "MLIR demands `{name}` in `prop-dict`. Remove its default"
                ));
            }
            guards.push(format!("${name} != {default}"));
        }
    }
    guards
}

/// Notes each type of another dialect that MLIR strips of its name, which the language cannot do.
fn note_stripped_types(symbols: &Symbols<'_>, op: &Op<'_>, tokens: &[Token<'_>], out: &mut Text) {
    for field in op.fields.iter().filter(|field| field.is_single_value()) {
        let written = [Word("type"), Punctuation('('), Variable(&field.name)];
        let is_plain =
            |window: &[Token<'_>]| window[0] != Word("qualified") && window[2..] == written;
        if matches!(field.constraint.base(), Constraint::Builtin(name) if name.starts_with("DialectType<"))
            && symbols
                .parametric(&field.class())
                .is_some_and(|ty| ty.has_body && ty.has_printer())
            && tokens.windows(5).any(is_plain)
        {
            let note = format!(
                "MLIR writes the type of `{}` as `<...>`; to read that, `use` its dialect and name it.",
                field.name
            );
            out.todo(Todo::Format, &note);
        }
    }
}

/// Whether the format writes the types of this operand or result.
fn writes_types(tokens: &[Token<'_>], field: &Field<'_>) -> bool {
    let all = Word(if field.kind == FieldKind::Operand {
        "operands"
    } else {
        "results"
    });
    let is_field = |token: &Token<'_>| *token == all || *token == Variable(&field.name);
    tokens
        .windows(3)
        .any(|window| matches!(window[0], Word("type" | "functional-type")) && is_field(&window[2]))
        || tokens
            .windows(5)
            .any(|window| window[0] == Word("functional-type") && is_field(&window[4]))
}

/// A condition for each type that ODS takes from a `builderCall` and that the language would not
/// work out by itself.
fn built_types(
    symbols: &Symbols<'_>,
    op: &Op<'_>,
    tokens: &[Token<'_>],
    related: &[String],
) -> Vec<String> {
    let values = op.fields.iter().filter(|field| field.is_value());
    let any_written = values.clone().any(|field| writes_types(tokens, field));
    let results = op.fields_of(FieldKind::Result).count();
    let condition = |field: &Field<'_>| {
        let is_derived = related.contains(&field.name)
            || op.traits.has("SameOperandsAndResultType")
            || op.traits.has("SameTypeOperands") && field.kind == FieldKind::Operand;
        if writes_types(tokens, field) || is_derived && any_written {
            return None;
        }
        let built = term(symbols, &field.builder_call())?;
        let target = match field.name.as_str() {
            "_" if results == 1 => "results".to_owned(),
            name => format!("${name}"),
        };
        (!field.constraint.is_fixed_to(cpp::unwrap(&built)))
            .then(|| format!("type({target}) = {built}"))
    };
    values.filter_map(condition).collect()
}
