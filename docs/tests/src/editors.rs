//! Checks the TextMate grammar against the language, and the manifest against its files.

use ods_spec::vocabulary;
use serde_json::Value;

use crate::read;

fn json(path: &str) -> Value {
    serde_json::from_str(&read(&format!("editors/vscode/{path}")))
        .unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// The grammar that the manifest names.
fn grammar() -> Value {
    json(
        json("package.json")["contributes"]["grammars"][0]["path"]
            .as_str()
            .unwrap(),
    )
}

/// The string under each such key, at any depth.
fn strings<'a>(value: &'a Value, key: &str) -> Vec<&'a str> {
    let nested = value
        .as_object()
        .into_iter()
        .flat_map(|map| map.values())
        .chain(value.as_array().into_iter().flatten());
    nested
        .flat_map(|inner| strings(inner, key))
        .chain(value[key].as_str())
        .collect()
}

#[test]
fn the_manifest_ties_the_grammar_to_ods_files() {
    let contributes = &json("package.json")["contributes"];
    let (language, entry) = (&contributes["languages"][0], &contributes["grammars"][0]);
    assert_eq!(language["extensions"][0], ".ods");
    assert_eq!(entry["language"], language["id"]);
    assert_eq!(entry["scopeName"], grammar()["scopeName"]);
    assert_eq!(
        json(language["configuration"].as_str().unwrap())["comments"]["lineComment"],
        "//"
    );
}

#[test]
fn every_included_rule_exists() {
    let grammar = grammar();
    for name in strings(&grammar, "include") {
        assert!(
            grammar["repository"][name.trim_start_matches('#')].is_object(),
            "{name}"
        );
    }
}

#[test]
fn the_grammar_names_every_keyword() {
    let grammar = grammar();
    let patterns = [strings(&grammar, "match"), strings(&grammar, "begin")]
        .concat()
        .join(" ")
        .replace("\\b", " ");
    let named: Vec<_> = patterns
        .split(|c: char| !c.is_ascii_alphabetic() && c != '-' && c != '_')
        .collect();
    let wanted = [
        vocabulary::keywords(),
        vocabulary::directives(),
        vocabulary::functions(),
    ]
    .concat();
    let missing: Vec<_> = wanted.iter().filter(|word| !named.contains(word)).collect();
    assert!(missing.is_empty(), "the grammar lacks {missing:?}");
}
