//! Fails when the language gains a word that the reference lacks.

use std::collections::HashSet;

use ods_spec::vocabulary;
use regex_lite::Regex;

use crate::markdown::{blocks, constraint_rows};
use crate::read;

fn words(text: &str) -> HashSet<&str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_')
        .collect()
}

/// The code spans in the page's prose and tables.
fn code_spans(page: &str) -> String {
    let prose: String = page.split("\n```").step_by(2).collect();
    let span = Regex::new("``.+?``|`.+?`").unwrap();
    span.find_iter(&prose).map(|found| found.as_str()).collect()
}

fn specs(page: &str) -> String {
    blocks(page, "ods")
        .into_iter()
        .map(|(_, block)| block)
        .collect()
}

#[track_caller]
fn assert_has(text: &str, wanted: &[&str], what: &str) {
    let found = words(text);
    let missing: Vec<_> = wanted
        .iter()
        .filter(|word| !found.contains(*word))
        .collect();
    assert!(
        !wanted.is_empty() && missing.is_empty(),
        "no {what} for {missing:?}"
    );
}

#[test]
fn every_trait_directive_and_function_is_described_and_shown() {
    for (path, wanted) in [
        ("docs/constraints.md", vocabulary::traits()),
        ("docs/formats.md", vocabulary::directives()),
        ("docs/language.md", vocabulary::functions()),
    ] {
        assert_has(&code_spans(&read(path)), &wanted, "description");
        let all = ["language", "constraints", "formats"]
            .map(|name| specs(&read(&format!("docs/{name}.md"))));
        assert_has(&all.concat(), &wanted, "example");
    }
}

#[test]
fn every_constraint_is_in_a_table() {
    let rows = constraint_rows(&read("docs/constraints.md"));
    let listed = Vec::from_iter(rows.into_iter().flat_map(|row| row.constraints)).join(" ");
    assert_has(&listed, &vocabulary::constraints(), "row");
}

#[test]
fn every_keyword_is_described() {
    let pages = read("docs/language.md") + &read("docs/formats.md") + &read("docs/rules.md");
    assert_has(&code_spans(&pages), &vocabulary::keywords(), "description");
}
