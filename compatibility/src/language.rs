//! Holds the spec language: the frozen specs use all of it, and no built-in constraint is lost.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use ods_spec::vocabulary;
use pest::Parser;
use pest::iterators::Pair;
use pest_meta::ast::{self, Expr, RuleType};

#[derive(pest_derive::Parser)]
#[grammar = "../ods-spec/src/syntax/spec.pest"]
struct Grammar;

/// The rules that give no node: the entries for `derive(Op)`, and look-ahead.
const NODELESS: [&str; 6] = [
    "inline_traits",
    "inline_body",
    "field_start",
    "member_start",
    "item_start",
    "pass_start",
];

/// The tokens that the grammar takes only so that the checker can say what to write.
const REFUSED: [&str; 2] = ["==", "DTensorOf"];

/// A file of the repository.
fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn read(path: &Path) -> String {
    let text = std::fs::read_to_string(path);
    text.unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn frozen_specs() -> Vec<String> {
    let files = std::fs::read_dir(in_checkout("ods-ir/tests/language/frozen")).unwrap();
    let paths = files.map(|file| file.unwrap().path());
    let specs = paths.filter(|path| path.extension().is_some_and(|ending| ending == "ods"));
    specs.map(|path| read(&path)).collect()
}

fn nodes(specs: &[String]) -> Vec<Pair<'_, Rule>> {
    let trees = specs
        .iter()
        .map(|text| Grammar::parse(Rule::file, text).unwrap());
    trees.flat_map(|tree| tree.flatten()).collect()
}

fn is_recovery(rule: &str) -> bool {
    rule.starts_with("no_") || rule.starts_with("unknown_")
}

/// The strings that an expression can consume, those of its silent rules included.
fn strings<'a>(expr: &'a Expr, rules: &'a [ast::Rule]) -> Vec<&'a str> {
    match expr {
        Expr::Str(text) => vec![text],
        Expr::Seq(first, _) if matches!(&**first, Expr::Ident(name) if is_recovery(name)) => {
            Vec::new()
        }
        Expr::Seq(a, b) | Expr::Choice(a, b) => [strings(a, rules), strings(b, rules)].concat(),
        Expr::Opt(inner) | Expr::Rep(inner) | Expr::RepOnce(inner) => strings(inner, rules),
        Expr::Ident(name) => rules
            .iter()
            .find(|rule| rule.name == *name && rule.ty == RuleType::Silent)
            .map_or(Vec::new(), |rule| strings(&rule.expr, rules)),
        _ => Vec::new(),
    }
}

/// A node's text between its children.
fn own_text<'a>(node: &Pair<'a, Rule>) -> Vec<&'a str> {
    let (text, mut start) = (node.get_input(), node.as_span().start());
    let mut pieces = Vec::new();
    for child in node.clone().into_inner() {
        pieces.push(&text[start..child.as_span().start()]);
        start = child.as_span().end();
    }
    pieces.push(&text[start..node.as_span().end()]);
    pieces
}

#[test]
fn the_frozen_specs_use_every_rule_and_token_of_the_grammar() {
    let grammar = read(&in_checkout("ods-spec/src/syntax/spec.pest"));
    let tree = pest_meta::parser::parse(pest_meta::parser::Rule::grammar_rules, &grammar);
    let rules = pest_meta::parser::consume_rules(tree.unwrap()).unwrap();
    let specs = frozen_specs();
    let mut written = HashMap::<String, Vec<&str>>::new();
    for node in nodes(&specs) {
        written
            .entry(format!("{:?}", node.as_rule()))
            .or_default()
            .extend(own_text(&node));
    }

    let mut missing = BTreeSet::new();
    for ast::Rule { name, ty, expr } in &rules {
        if *ty == RuleType::Silent || is_recovery(name) || NODELESS.contains(&name.as_str()) {
            continue;
        }
        let Some(pieces) = written.get(name) else {
            missing.insert(name.clone());
            continue;
        };
        let tokens = strings(expr, &rules);
        for token in tokens.iter().filter(|token| !REFUSED.contains(token)) {
            // A `<=` is no use of `<`.
            let is_longer = |piece: &str| piece != *token && tokens.contains(&piece);
            if !pieces
                .iter()
                .any(|piece| piece.contains(token) && !is_longer(piece))
            {
                missing.insert(format!("{token} in {name}"));
            }
        }
    }
    assert!(missing.is_empty(), "no frozen spec uses {missing:#?}");
}

#[test]
fn the_frozen_specs_use_every_trait_function_and_directive() {
    let specs = frozen_specs();
    let words = nodes(&specs).into_iter().filter(|node| {
        use Rule::*;
        matches!(
            node.as_rule(),
            word | calling_word | clauses_word | custom_word
        )
    });
    let words: HashSet<_> = words.map(|node| node.as_str()).collect();
    let mut missing = [
        vocabulary::traits(),
        vocabulary::functions(),
        vocabulary::directives(),
    ]
    .concat();
    missing.retain(|wanted| !words.contains(wanted));
    assert!(missing.is_empty(), "no frozen spec uses {missing:?}");
}

#[test]
fn built_in_constraints() {
    let names = BTreeSet::from_iter(vocabulary::constraints());
    insta::assert_snapshot!(Vec::from_iter(names).join("\n"));
}
