//! Translates an op's regions and successors.

use crate::import::cpp;
use crate::import::cpp::snippets::{self, REGIONS};
use crate::import::spec::{Text, Todo};
use crate::import::tablegen::predicates::code_of;
use crate::import::tablegen::{Argument, Record};

/// Writes the op's regions and successors. If they are `numbered`, ODS's names are dropped.
pub fn write(op: Record<'_>, numbered: bool, out: &mut Text) {
    for (index, region) in op.dag("regions").into_iter().enumerate() {
        let code = predicate_code(&region);
        let known = snippets::translate(REGIONS, &cpp::normalize(&code));
        if known.is_none() {
            note_predicate(&code, out);
        }
        let constraint = known.unwrap_or_else(|| "AnyRegion".to_owned());
        out.line(&declaration(
            "region",
            index,
            numbered,
            &region,
            &constraint,
        ));
    }
    for (index, successor) in op.dag("successors").into_iter().enumerate() {
        let code = predicate_code(&successor);
        if code != "true" {
            note_predicate(&code, out);
        }
        out.line(&declaration(
            "successor",
            index,
            numbered,
            &successor,
            "AnySuccessor",
        ));
    }
}

fn predicate_code(argument: &Argument<'_>) -> String {
    let predicate = argument
        .record
        .and_then(|record| record.record("predicate"));
    predicate.map_or_else(|| "true".to_owned(), code_of)
}

fn note_predicate(code: &str, out: &mut Text) {
    out.todo(
        Todo::Predicate,
        &format!("add `verify;` and check `{}`.", cpp::excerpt(code)),
    );
}

fn declaration(
    keyword: &str,
    index: usize,
    numbered: bool,
    argument: &Argument<'_>,
    constraint: &str,
) -> String {
    let by_position = format!("{keyword}{index}");
    let name = if numbered || argument.name.is_empty() {
        &by_position
    } else {
        argument.name
    };
    let is_variadic =
        |record: Record<'_>| record.is("VariadicRegion") || record.is("VariadicSuccessor");
    if argument.record.is_some_and(is_variadic) {
        format!("{keyword} {name}: Variadic<{constraint}>;")
    } else if constraint.starts_with("Any") {
        format!("{keyword} {name};")
    } else {
        format!("{keyword} {name}: {constraint};")
    }
}
