//! Translates constraint records, and the C++ types of parameters, into constraints.
//!
//! Invariant: a translation accepts all that ODS accepts, and messages call a field's constraint
//! exactly what ODS calls it.

mod declarations;
mod predicates;

use std::collections::HashMap;

pub use declarations::Declarations;

use super::cpp::snippets::{self, CONTAINERS, VALUES};
use super::spec::{Constraint, Sort};
use super::symbols::{Symbols, class_sort};
use super::tablegen::constraints::{unwrapped, wrapped};
use super::tablegen::{Key, Record, Records};

/// Translates each record once. Constraints and predicates refer to each other, so they share it.
pub struct Constraints<'a> {
    symbols: &'a Symbols<'a>,
    pub declarations: Declarations<'a>,
    /// For a predicate, the first named constraint that has it.
    owners: HashMap<Key<'a>, Record<'a>>,
    /// What each predicate tests. Many constraints share one.
    predicates: HashMap<(Key<'a>, Sort), Constraint>,
    translated: HashMap<Key<'a>, Constraint>,
}

impl<'a> Constraints<'a> {
    pub fn new(
        records: &'a Records,
        symbols: &'a Symbols<'a>,
        declarations: Declarations<'a>,
    ) -> Self {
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
            symbols,
            declarations,
            owners,
            predicates: HashMap::new(),
            translated: HashMap::new(),
        }
    }

    /// The constraint of a field, worded as in ODS. `place` names it if nothing else can.
    pub fn of_field(&mut self, record: Record<'a>, place: &str) -> Constraint {
        let record = unwrapped(record);
        let (exact, sort) = (self.of_record(record, 0), sort_of(record));
        match self.with_lookalikes(&exact, sort) {
            None if !record.is_anonymous() || record.is("EnumAttrInfo") => exact,
            wider => {
                let body = wider.unwrap_or(exact);
                self.declarations
                    .worded(body, sort, record.text("summary"), place)
            }
        }
    }

    /// The constraint with what passes its C++ but not the built-in that stands for that: a
    /// dialect's own shaped type, or a string that has a type.
    fn with_lookalikes(&self, exact: &Constraint, sort: Sort) -> Option<Constraint> {
        if sort == Sort::Attribute {
            let typed = Constraint::from_table("TypedAttrOf<!NoneType>");
            let strings = Constraint::any_of(vec![exact.clone(), typed]);
            let wider = Constraint::all_of(vec![Constraint::from_table("StrAttr"), strings]);
            return exact.compares_strings().then_some(wider);
        }
        let shaped = exact.is_any_shaped().then(|| self.symbols.shaped_types())?;
        let choices: Vec<_> = std::iter::once(exact.clone()).chain(shaped).collect();
        (choices.len() > 1).then(|| Constraint::any_of(choices))
    }

    /// The constraint that holds a parameter of this C++ type.
    pub fn of_class(&mut self, class: &str) -> Constraint {
        if let Some((container, holes)) = snippets::matches(CONTAINERS, class).next() {
            return Constraint::of(container, self.of_class(holes[0]));
        }
        if let Some(builtin) = snippets::translate(VALUES, class) {
            return Constraint::from_table(&builtin);
        }
        let sort = match self.symbols.parametric(class) {
            Some(found) => found.sort,
            None if self.symbols.enum_of_class(class).is_some() => Sort::Attribute,
            None => class_sort(class).unwrap_or(Sort::Attribute),
        };
        match self.symbols.class_constraint(class, sort) {
            Some(known) if known.is_any_shaped() => {
                self.with_lookalikes(&known, sort).unwrap_or(known)
            }
            Some(known) => known,
            None => self
                .declarations
                .placeholder(None, &format!("isa<{class}>($_self)"), sort),
        }
    }

    /// What a constraint tests, by its name if it has one.
    pub fn of_record(&mut self, record: Record<'a>, depth: usize) -> Constraint {
        let record = unwrapped(record);
        if let Some(known) = self.translated.get(&record.key()) {
            return known.clone();
        }
        let translated = self.translate(record, depth);
        self.translated.insert(record.key(), translated.clone());
        translated
    }

    fn translate(&mut self, record: Record<'a>, depth: usize) -> Constraint {
        if record.is("EnumAttrInfo")
            && let Some(found) = self.symbols.enum_of_record(record)
        {
            return found.constraint();
        }
        let (sort, summary) = (sort_of(record), record.text("summary"));
        let body = self.own_predicate(record, depth);
        if record.is_anonymous() {
            return body;
        }
        let builtin = Constraint::from_table(record.name());
        let is_builtin = is_common(record) && self.declarations.is_worded(&builtin, summary);
        // The name alone makes a format write `@name`.
        let needs_no_name = record.name() != "SymbolNameAttr"
            && matches!(
                body,
                Constraint::Any(_) | Constraint::Builtin(_) | Constraint::Of(..)
            )
            && !body.is_widened()
            && self.declarations.is_worded(&body, summary)
            && (body.to_string() == record.name() || !is_builtin && body.parts().is_empty());
        if needs_no_name {
            return body;
        }
        if is_builtin {
            return builtin;
        }
        let (short, doc) = if record.is("AttrOrTypeDef") {
            (record.text("cppClassName"), "")
        } else {
            (record.short_name(), record.text("description"))
        };
        let candidates = [short, record.name(), &format!("Any_{short}")];
        self.declarations
            .named(&candidates, sort, body, summary, doc)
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

fn sort_of(record: Record<'_>) -> Sort {
    if record.is("TypeConstraint") {
        Sort::Type
    } else {
        Sort::Attribute
    }
}
