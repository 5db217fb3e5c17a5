//! Reads ODS's trees of predicates.

use super::{MAX_DEPTH, Record};
use crate::import::cpp;

/// The most C++ that is gathered from one predicate.
const MAX_CODE: usize = 4000;

/// How a predicate combines its children: `And`, `Or`, `Not`, `SubstLeaves` or `Concat`.
pub fn combiner(predicate: Record<'_>) -> &str {
    predicate
        .record("kind")
        .map_or("", |kind| kind.name().trim_start_matches("PredCombiner"))
}

/// The C++ that mlir-tblgen would make of a predicate, cut short if it is very long.
pub fn code_of(predicate: Record<'_>) -> String {
    fn write(predicate: Record<'_>, depth: usize, budget: &mut usize) -> String {
        if depth > MAX_DEPTH || *budget == 0 {
            return "...".to_owned();
        }
        *budget -= 1;
        let children = predicate.records("children").into_iter();
        let children: Vec<String> = children
            .map(|child| write(child, depth + 1, budget))
            .collect();
        let code = match combiner(predicate) {
            "And" if children.is_empty() => "true".to_owned(),
            "Or" if children.is_empty() => "false".to_owned(),
            "And" => format!("({})", children.join(" && ")),
            "Or" => format!("({})", children.join(" || ")),
            "Not" => format!("!({})", cpp::unwrap(&children.concat())),
            "SubstLeaves" => children
                .concat()
                .replace(predicate.text("pattern"), predicate.text("replacement")),
            "Concat" => [
                predicate.text("prefix"),
                &children.concat(),
                predicate.text("suffix"),
            ]
            .concat(),
            _ => predicate.text("predExpr").to_owned(),
        };
        code.chars().take(MAX_CODE).collect()
    }
    let code = write(predicate, 0, &mut 200);
    cpp::unwrap(code.trim()).to_owned()
}
