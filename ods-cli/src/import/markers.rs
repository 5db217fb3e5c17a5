//! The marker traits that stand for the C++ traits and interfaces that the language lacks.

use std::collections::{HashMap, HashSet};

use crate::import::spec::names::{Kind, Names};
use crate::import::spec::{Text, Todo};
use crate::import::tablegen::{Record, traits};

/// The markers so far.
pub struct Markers<'a> {
    names: &'a Names<'a>,
    /// The name of each in the spec, by its C++ class.
    declared: HashMap<String, String>,
    resources: HashSet<String>,
    text: Text,
}

impl<'a> Markers<'a> {
    pub fn new(names: &'a Names<'a>) -> Self {
        Markers {
            names,
            declared: HashMap::new(),
            resources: HashSet::new(),
            text: Text::default(),
        }
    }

    /// The marker for a trait or interface of a type or attribute, which is declared on first use.
    pub fn of_parametric(&mut self, one: Record<'_>) -> String {
        let note = "to call its methods, make it an `interface` and a Rust trait.";
        self.declare(one, Todo::Interface, note)
    }

    /// The same for one of an op.
    pub fn name(&mut self, one: Record<'_>) -> String {
        let (todo, note) = if !one.is("InterfaceTrait") {
            (
                Todo::Trait,
                "if its C++ verifies the op, add `hook` and implement `VerifyTrait`.",
            )
        } else if one.text("verify").trim().is_empty() {
            (
                Todo::Interface,
                "to call its methods, make it an `interface` and a Rust trait.",
            )
        } else {
            (
                Todo::Interface,
                "its C++ verifies the op; add `hook` and implement `VerifyTrait`.",
            )
        };
        self.declare(one, todo, note)
    }

    fn declare(&mut self, one: Record<'_>, todo: Todo, note: &str) -> String {
        let class = traits::class_name(one);
        if let Some(name) = self.declared.get(class) {
            return name.clone();
        }
        let name = self
            .names
            .take(Kind::Trait, &[class, &format!("{class}Trait")]);
        let mut out = Text::default();
        out.todo(todo, note);
        out.line(&format!("trait {name};"));
        self.text.paragraph(out);
        self.declared.insert(class.to_owned(), name.clone());
        name
    }

    /// The `resource` for a C++ class, which is declared on first use, if the class can be its name.
    pub fn resource<'c>(&mut self, class: &'c str) -> Option<&'c str> {
        let is_name = class.starts_with(|c: char| c.is_ascii_uppercase())
            && class
                .bytes()
                .all(|b| b.is_ascii_alphanumeric() || b == b'_');
        if is_name && self.resources.insert(class.to_owned()) {
            let mut out = Text::default();
            out.line(&format!("resource {class};"));
            self.text.paragraph(out);
        }
        is_name.then_some(class)
    }

    pub fn into_text(self) -> Text {
        self.text
    }
}
