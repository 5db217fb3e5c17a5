//! The marker traits that stand for the C++ traits and interfaces that the language lacks.

use std::collections::HashMap;

use crate::import::spec::names::{Kind, Names};
use crate::import::spec::{Text, Todo};
use crate::import::tablegen::{Record, traits};

/// The markers so far.
pub struct Markers<'a> {
    names: &'a Names<'a>,
    /// The name of each in the spec, by its C++ class.
    declared: HashMap<String, String>,
    text: Text,
}

impl<'a> Markers<'a> {
    pub fn new(names: &'a Names<'a>) -> Self {
        Markers {
            names,
            declared: HashMap::new(),
            text: Text::default(),
        }
    }

    /// The marker for a trait or interface, which is declared on first use.
    pub fn name(&mut self, one: Record<'_>) -> String {
        let class = traits::class_name(one);
        if let Some(name) = self.declared.get(class) {
            return name.clone();
        }
        let name = self
            .names
            .take(Kind::Trait, &[class, &format!("{class}Trait")]);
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
        let mut out = Text::default();
        out.todo(todo, note);
        out.line(&format!("trait {name};"));
        self.text.paragraph(out);
        self.declared.insert(class.to_owned(), name.clone());
        name
    }

    pub fn into_text(self) -> Text {
        self.text
    }
}
