//! Gives names to what is imported.
//!
//! Invariant: no two items share a name, in the spec or in Rust.

use std::cell::RefCell;
use std::collections::HashSet;

use heck::{ToSnakeCase, ToUpperCamelCase};

use super::{Builtins, quote};

/// Names that the language or Rust gives a meaning to, beside the built-in constraints and traits.
const RESERVED: &[&str] = &[
    "Self",
    "Variadic",
    "VariadicOfVariadic",
    "AnyRegion",
    "AnySuccessor",
    "SizedRegion",
    "MinSizedRegion",
    "MaxSizedRegion",
    "Ordering",
    "T",
    "U",
    "V",
    "W",
];

/// Hands out names. Each part of the translation takes them as it goes, so they are shared.
#[derive(Debug)]
pub struct Names<'a> {
    builtins: &'a Builtins,
    spec: RefCell<HashSet<String>>,
    rust: RefCell<HashSet<String>>,
}

/// The kinds of thing that get a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Op,
    Type,
    Attribute,
    Enum,
    Trait,
    Constraint,
}

impl<'a> Names<'a> {
    /// Keeps the name of the dialect's own struct free.
    pub fn new(dialect: &str, builtins: &'a Builtins) -> Self {
        Names {
            builtins,
            spec: RefCell::new(RESERVED.iter().map(|name| (*name).to_owned()).collect()),
            rust: RefCell::new(HashSet::from([dialect.to_upper_camel_case()])),
        }
    }

    /// Takes the first of `candidates` that is free, or else the last with a number after it.
    pub fn take(&self, kind: Kind, candidates: &[&str]) -> String {
        let (mut in_spec, mut in_rust) = (self.spec.borrow_mut(), self.rust.borrow_mut());
        let candidates: Vec<String> = candidates.iter().map(|name| camel(name)).collect();
        let last = candidates.last().cloned().unwrap_or_default();
        let numbered = (2..).map(|number| format!("{last}{number}"));
        let mut free = candidates.into_iter().chain(numbered).filter_map(|name| {
            let rust = match kind {
                Kind::Op => Some(format!("{name}Op")),
                Kind::Type => Some(format!("{name}Type")),
                Kind::Attribute => Some(format!("{name}Attr")),
                Kind::Enum | Kind::Trait => Some(name.clone()),
                Kind::Constraint => None,
            };
            let taken = rust.as_ref().is_some_and(|rust| in_rust.contains(rust))
                || kind != Kind::Op && (in_spec.contains(&name) || self.builtins.contains(&name));
            (!taken).then_some((name, rust))
        });
        let (name, rust) = free.next().expect("the numbers do not end");
        in_rust.extend(rust);
        if kind != Kind::Op {
            in_spec.insert(name.clone());
        }
        name
    }
}

/// `name` in upper camel case. One that is so already keeps its capitals: `FPowI`.
pub fn camel(name: &str) -> String {
    let words = name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let shouted = name.contains('_') && !name.contains(|c: char| c.is_ascii_lowercase());
    let name: String = words
        .map(|word| match shouted {
            true => word.to_upper_camel_case(),
            false => word[..1].to_ascii_uppercase() + &word[1..],
        })
        .collect();
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) && name != "Self" {
        name
    } else {
        format!("N{name}")
    }
}

/// `name`, then `word` in quotes unless it is what the language would make of the name.
pub fn with_word(name: &str, word: &str) -> String {
    let plain = !name.contains(|c: char| c.is_ascii_digit()) && name.to_snake_case() == word;
    if plain {
        name.to_owned()
    } else {
        format!("{name} {}", quote(word))
    }
}

/// `name` without `suffix`, unless nothing would be left.
pub fn stem<'n>(name: &'n str, suffix: &str) -> &'n str {
    name.strip_suffix(suffix)
        .filter(|rest| !rest.is_empty())
        .unwrap_or(name)
}
