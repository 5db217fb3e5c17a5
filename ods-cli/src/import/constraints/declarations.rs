//! The `constraint` items of the spec: their names, and their text once something mentions them.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::import::cpp;
use crate::import::spec::names::{Kind, Names, camel};
use crate::import::spec::{Builtins, Constraint, Declaration, Part, Refusals, Sort, Text, Todo};

/// The named constraints so far.
pub struct Declarations<'a> {
    names: &'a Names<'a>,
    builtins: &'a Builtins,
    refusals: &'a Refusals,
    /// Those that ODS has no name for, by their body or C++ and their wording.
    invented: HashMap<(String, Option<String>), Constraint>,
    /// The constraints and enums that the spec mentions.
    mentioned: HashSet<String>,
    text: Text,
}

impl<'a> Declarations<'a> {
    pub fn new(names: &'a Names<'a>, builtins: &'a Builtins, refusals: &'a Refusals) -> Self {
        Declarations {
            names,
            builtins,
            refusals,
            invented: HashMap::new(),
            mentioned: HashSet::new(),
            text: Text::default(),
        }
    }

    /// Whether messages call `constraint` so without being told.
    pub fn is_worded(&self, constraint: &Constraint, summary: &str) -> bool {
        self.builtins
            .description(constraint)
            .is_some_and(|usual| usual == summary)
    }

    /// `body`, under a new name if messages would not call it `summary`. `place` names it if
    /// nothing else can.
    pub fn worded(
        &mut self,
        body: Constraint,
        sort: Sort,
        summary: &str,
        place: &str,
    ) -> Constraint {
        if self.is_worded(&body, summary) {
            return body;
        }
        let key = (body.to_string(), Some(summary.to_owned()));
        if let Some(known) = self.invented.get(&key) {
            return known.clone();
        }
        let spelled = camel(&key.0.replace('|', " or ").replace('!', " not "));
        let mut candidates = Vec::new();
        if (1..=4).contains(&summary.split_whitespace().count()) && summary.len() <= 32 {
            candidates.push(summary);
        }
        if spelled.len() <= 40 {
            candidates.push(&spelled);
        }
        candidates.push(place);
        let named = self.named(&candidates, sort, body, summary, "");
        self.invented.insert(key, named.clone());
        named
    }

    /// `body` under the first free name of `candidates`.
    pub fn named(
        &self,
        candidates: &[&str],
        sort: Sort,
        body: Constraint,
        summary: &str,
        doc: &str,
    ) -> Constraint {
        let name = self.names.take(Kind::Constraint, candidates);
        let refusal = self.refusals.reason(&Part::Constraint(name.clone()));
        let (body, missing) = match (body, refusal) {
            (body, Some(reason)) => (
                sort.any(),
                Some(format!("`{body}`, which is refused: {reason}")),
            ),
            // The hook that is left is this very constraint.
            (Constraint::Named(only), None) if only.description.is_none() => {
                (sort.any(), only.missing.clone())
            }
            (body, None) => (body, None),
        };
        Constraint::Named(Rc::new(Declaration {
            name,
            sort,
            body,
            description: Some(summary.to_owned()),
            missing,
            doc: doc.to_owned(),
        }))
    }

    /// A constraint that accepts everything, in place of C++ that has no translation.
    pub fn placeholder(&mut self, name: Option<&str>, code: &str, sort: Sort) -> Constraint {
        let normalized = cpp::normalize(code);
        let key = (format!("{sort:?} {normalized}"), None);
        let known = self.invented.entry(key).or_insert_with(|| {
            let name = name.map_or_else(|| name_hint(&normalized), str::to_owned);
            Constraint::Named(Rc::new(Declaration {
                name: self.names.take(Kind::Constraint, &[&name]),
                sort,
                body: sort.any(),
                description: None,
                missing: Some(format!("`{}`", cpp::excerpt(code))),
                doc: String::new(),
            }))
        });
        known.clone()
    }

    /// The text of `constraint`, after declaring every name in it.
    pub fn mention(&mut self, constraint: &Constraint) -> String {
        self.declare_names(constraint);
        constraint.to_string()
    }

    /// Whether the spec mentions the enum or constraint of this name.
    pub fn mentions(&self, name: &str) -> bool {
        self.mentioned.contains(name)
    }

    pub fn into_text(self) -> Text {
        self.text
    }

    fn declare_names(&mut self, constraint: &Constraint) {
        constraint
            .parts()
            .iter()
            .for_each(|part| self.declare_names(part));
        match constraint {
            Constraint::Enum(name) => _ = self.mentioned.insert(name.clone()),
            Constraint::Named(named) if self.mentioned.insert(named.name.clone()) => {
                self.declare_names(&named.body);
                self.write(named);
            }
            _ => {}
        }
    }

    fn write(&mut self, named: &Declaration) {
        let mut out = Text::default();
        if let Some(missing) = &named.missing {
            let hook = match named.sort {
                Sort::Type => "TypeConstraint",
                Sort::Attribute => "AttributeConstraint",
            };
            out.todo(
                Todo::Predicate,
                &format!("add `& hook` and implement `{hook}` for {missing}"),
            );
        }
        out.doc("///", "", &named.doc);
        let description = named.description.as_deref();
        let description = description.filter(|own| !self.is_worded(&named.body, own));
        named.body.declare(&named.name, description, &mut out);
        self.text
            .paragraph(out.into_part(Part::Constraint(named.name.clone())));
    }
}

/// A name for a predicate: the last function or class that it names, and the value it ends in.
fn name_hint(code: &str) -> String {
    let (test, value) = code.rsplit_once("==").unwrap_or((code, ""));
    let mut words = test.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let is_telling = |word: &&str| {
        word.len() > 4
            && !word.starts_with(|c: char| c == '_' || c.is_ascii_digit())
            && !word.starts_with("return")
            && !matches!(
                *word,
                "autov" | "asArrayRef" | "getValue" | "int64_t" | "ArrayRef"
            )
    };
    let word = words.rfind(is_telling).unwrap_or("Predicate");
    let value = if value.len() <= 4 || value.starts_with('"') {
        value
    } else {
        ""
    };
    let negation = if code.starts_with('!') && !code.starts_with("!!") {
        "Not"
    } else {
        ""
    };
    let is = match code.trim_start_matches('!').split(['<', '(']).next() {
        Some("isa") => "Is",
        Some("all_of") => "All of",
        _ => "",
    };
    format!(
        "{is} {negation} {} {value}",
        word.strip_prefix("get").unwrap_or(word)
    )
}
