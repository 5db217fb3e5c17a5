//! Translates constraint records, and names those whose wording the language would not give.
//!
//! Invariant: messages call a field's constraint exactly what ODS calls it.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::expr::{Declaration, Expr, Sort};
use super::names::{Kind, camel};
use super::records::{Key, Record, Records};
use super::text::{Piece, Stage, Text, Todo};
use super::{Importer, MAX_DEPTH, cpp};

/// The constraints so far.
pub(super) struct Constraints<'a> {
    /// For a predicate, the first named constraint that has it.
    pub owners: HashMap<Key<'a>, Record<'a>>,
    /// What each predicate tests. Many constraints share one.
    pub predicates: HashMap<(Key<'a>, Sort), Expr>,
    translated: HashMap<Key<'a>, Expr>,
    /// The constraints that we named, by their body or C++ and their wording.
    invented: HashMap<(String, Option<String>), Expr>,
    written: HashSet<String>,
}

impl<'a> Constraints<'a> {
    pub fn new(records: &'a Records) -> Self {
        let mut named = records.of_class_in_each_dump("TypeConstraint");
        named.extend(records.of_class_in_each_dump("AttrConstraint"));
        named.retain(|record| !record.is_anonymous() && wrapped(*record).is_none());
        named.retain(|record| !record.is("EnumCase"));
        named.sort_by_key(|record| !is_common(*record));
        let mut owners = HashMap::new();
        for record in named {
            if let Some(predicate) = record.record("predicate") {
                owners.entry(predicate.key()).or_insert(record);
            }
        }
        Constraints {
            owners,
            predicates: HashMap::new(),
            translated: HashMap::new(),
            invented: HashMap::new(),
            written: HashSet::new(),
        }
    }
}

/// Whether MLIR itself defines the constraint, so that the language may have it by that name.
fn is_common(record: Record<'_>) -> bool {
    let file = record.position().0;
    // The dumps of old versions give no positions.
    file.is_empty()
        || file.ends_with("CommonTypeConstraints.td")
        || file.ends_with("CommonAttrConstraints.td")
}

/// What is inside `Variadic<>`, `Optional<>`, `OptionalAttr<>` or `DefaultValuedAttr<>`.
fn wrapped(record: Record<'_>) -> Option<Record<'_>> {
    if record.is("Variadic") || record.is("Optional") {
        return record.record("baseType");
    }
    let predicate =
        |record: Record<'_>| record.record("predicate").map(|one| one.name().to_owned());
    record.record("baseAttr").filter(|base| {
        predicate(*base) == predicate(record) && base.text("summary") == record.text("summary")
    })
}

/// The constraint without what says how many there are, or what the default is.
pub(super) fn unwrapped(record: Record<'_>) -> Record<'_> {
    let chain = std::iter::successors(Some(record), |record| wrapped(*record));
    chain.take(MAX_DEPTH).last().unwrap_or(record)
}

pub(super) fn sort_of(record: Record<'_>) -> Sort {
    if record.is("TypeConstraint") {
        Sort::Type
    } else {
        Sort::Attribute
    }
}

impl<'a> Importer<'a> {
    /// The constraint of a field, worded as in ODS. `place` names it if nothing else can.
    pub(super) fn field_constraint(&mut self, record: Record<'a>, place: &str) -> Expr {
        let record = unwrapped(record);
        let body = self.constraint(record, 0);
        if !record.is_anonymous() || record.is("EnumAttrInfo") {
            return body;
        }
        let summary = record.text("summary");
        if self
            .probe
            .description(&body)
            .is_some_and(|usual| usual == summary)
        {
            return body;
        }
        let key = (body.to_string(), Some(summary.to_owned()));
        if let Some(known) = self.constraints.invented.get(&key) {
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
        let name = self.take_name(Kind::Constraint, &candidates);
        let named = self.declaration(name, sort_of(record), body, key.1.clone(), "");
        self.constraints.invented.insert(key, named.clone());
        named
    }

    /// What a constraint tests, by its name if it has one.
    pub(super) fn constraint(&mut self, record: Record<'a>, depth: usize) -> Expr {
        let record = unwrapped(record);
        if let Some(known) = self.constraints.translated.get(&record.key()) {
            return known.clone();
        }
        let translated = self.translate_constraint(record, depth);
        self.constraints
            .translated
            .insert(record.key(), translated.clone());
        translated
    }

    fn translate_constraint(&mut self, record: Record<'a>, depth: usize) -> Expr {
        if record.is("EnumAttrInfo") {
            return Expr::Item(self.enumeration(record).name.clone(), Vec::new());
        }
        let (sort, summary) = (sort_of(record), record.text("summary"));
        if record.is_anonymous() {
            return self.own_predicate(record, depth);
        }
        // The name alone makes a format write `@name`.
        let builtin = Expr::from_table(record.name());
        let same_name = is_common(record)
            && self
                .probe
                .description(&builtin)
                .is_some_and(|usual| usual == summary);
        let body = self.own_predicate(record, depth);
        if self
            .probe
            .description(&body)
            .is_some_and(|usual| usual == summary)
            && matches!(body, Expr::Any(_) | Expr::Builtin(_) | Expr::Of(..))
            && !body.is_widened()
            && record.name() != "SymbolNameAttr"
            && (body.to_string() == record.name() || !same_name && body.parts().is_empty())
        {
            return body;
        }
        if same_name {
            return builtin;
        }
        let defines = record.is("AttrOrTypeDef");
        let short = if defines {
            record.text("cppClassName")
        } else {
            record.short_name()
        };
        let name = self.take_name(
            Kind::Constraint,
            &[short, record.name(), &format!("Any_{short}")],
        );
        let doc = if defines {
            ""
        } else {
            record.text("description")
        };
        match body {
            // The hook that is left is this very constraint.
            Expr::Named(only) if only.description.is_none() && only.missing.is_some() => {
                Expr::Named(Rc::new(Declaration {
                    name,
                    sort,
                    body: sort.any(),
                    description: Some(summary.to_owned()),
                    missing: only.missing.clone(),
                    doc: doc.to_owned(),
                }))
            }
            _ => self.declaration(name, sort, body, Some(summary.to_owned()), doc),
        }
    }

    fn declaration(
        &mut self,
        name: String,
        sort: Sort,
        mut body: Expr,
        description: Option<String>,
        doc: &str,
    ) -> Expr {
        let mut missing = None;
        if let Some(reason) = self.refusal(&Piece::new(Stage::Constraint, &name, "")) {
            missing = Some(format!("`{body}`, which is refused: {reason}"));
            body = sort.any();
        }
        let doc = doc.to_owned();
        Expr::Named(Rc::new(Declaration {
            name,
            sort,
            body,
            description,
            missing,
            doc,
        }))
    }

    /// A constraint that accepts everything, in place of C++ that has no translation.
    pub(super) fn placeholder(&mut self, code: &str, sort: Sort) -> Expr {
        self.named_placeholder(&name_hint(&cpp::normalize(code)), code, sort)
    }

    pub(super) fn named_placeholder(&mut self, name: &str, code: &str, sort: Sort) -> Expr {
        let key = (format!("{sort:?} {}", cpp::normalize(code)), None);
        if let Some(known) = self.constraints.invented.get(&key) {
            return known.clone();
        }
        let name = self.take_name(Kind::Constraint, &[name]);
        let named = Expr::Named(Rc::new(Declaration {
            name,
            sort,
            body: sort.any(),
            description: None,
            missing: Some(format!("`{}`", cpp::excerpt(code))),
            doc: String::new(),
        }));
        self.constraints.invented.insert(key, named.clone());
        named
    }

    /// The text of `constraint`, after declaring every name in it.
    pub(super) fn mention(&mut self, constraint: &Expr) -> String {
        self.declare_names(constraint);
        constraint.to_string()
    }

    fn declare_names(&mut self, constraint: &Expr) {
        constraint
            .parts()
            .iter()
            .for_each(|part| self.declare_names(part));
        let Expr::Named(named) = constraint else {
            return;
        };
        if !self.constraints.written.insert(named.name.clone()) {
            return;
        }
        self.declare_names(&named.body);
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
        let usual = self.probe.description(&named.body);
        let description = named
            .description
            .as_deref()
            .filter(|own| Some(*own) != usual.as_deref());
        named.body.declare(&named.name, description, &mut out);
        let out = out.into_piece(Piece::new(Stage::Constraint, &named.name, ""));
        self.constraints_text.paragraph(out);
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
