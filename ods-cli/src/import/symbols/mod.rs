//! The symbol table: which type, attribute, enum or op each C++ class in the records stands for,
//! and what the spec calls it.
//!
//! Invariant: it is complete before anything is written, so every part of the spec agrees on what
//! is declared, what is `opaque` and what is left out.

mod enums;
mod parametric;

use std::cell::RefCell;
use std::collections::BTreeSet;

pub use enums::{Case, Enum};
pub use parametric::{Parametric, Syntax, class_sort};

use super::cpp::{self, snippets};
use super::spec::names::{Kind, Names, stem};
use super::spec::{Constraint, Part, Refusals, Sort, quote};
use super::tablegen::{Record, Records};
use crate::specs;

/// The definitions of every dialect in the records.
pub struct Symbols<'a> {
    /// The dialect that is imported.
    pub dialect: Record<'a>,
    /// Its name in MLIR's text.
    pub dialect_name: &'a str,
    /// Its namespace in C++.
    pub namespace: String,
    pub ops: Vec<Op<'a>>,
    pub enums: Vec<Enum<'a>>,
    pub parametrics: Vec<Parametric<'a>>,
    /// The Rust paths of the shipped dialects whose names have been handed out.
    uses: RefCell<BTreeSet<&'static str>>,
}

/// An op.
pub struct Op<'a> {
    pub record: Record<'a>,
    class: String,
    /// Its name in MLIR's text.
    pub full_name: String,
    /// Its name in the spec, if it is of the dialect that is imported.
    pub name: Option<String>,
    is_left_out: bool,
}

impl<'a> Symbols<'a> {
    pub fn new(
        records: &'a Records,
        dialect: Record<'a>,
        names: &Names<'_>,
        refusals: &Refusals,
    ) -> Self {
        let mut symbols = Symbols {
            dialect,
            dialect_name: dialect.text("name"),
            namespace: cpp::normalize(dialect.text("cppNamespace")),
            ops: Vec::new(),
            enums: Vec::new(),
            parametrics: Vec::new(),
            uses: RefCell::default(),
        };
        // The first to ask for a name gets it, so the enums of other dialects come last.
        symbols.add_ops(records, names, refusals);
        let (own, foreign): (Vec<_>, Vec<_>) = (records.of_class("EnumInfo").into_iter())
            .partition(|record| symbols.is_in_namespace(&enums::class_of(*record)));
        let declare = |records: Vec<Record<'a>>, is_own| {
            let each = records.into_iter();
            each.map(move |record| Enum::new(record, is_own, names, refusals))
        };
        symbols.enums.extend(declare(own, true));
        symbols.parametrics = parametric::collect(records, symbols.dialect_name, names);
        symbols.enums.extend(declare(foreign, false));
        parametric::settle_syntax(&mut symbols, refusals);
        symbols
    }

    fn is_in_namespace(&self, class: &str) -> bool {
        class
            .strip_prefix(&self.namespace)
            .is_some_and(|rest| rest.starts_with("::"))
    }

    fn add_ops(&mut self, records: &'a Records, names: &Names<'_>, refusals: &Refusals) {
        for record in records.of_class("Op") {
            let (class, mnemonic) = (record.short_name(), record.text("opName"));
            let dialect = record.dialect("opDialect");
            let name = (dialect == self.dialect_name)
                .then(|| names.take(Kind::Op, &[stem(class, "Op"), mnemonic]));
            let part = name.clone().map(Part::Op);
            self.ops.push(Op {
                record,
                class: cpp::normalize(&format!("{}::{class}", record.text("cppNamespace"))),
                full_name: format!("{dialect}.{mnemonic}"),
                name,
                is_left_out: part.is_some_and(|part| refusals.reason(&part).is_some()),
            });
        }
    }

    /// The Rust paths of the shipped dialects that the spec must `use`.
    pub fn uses(&self) -> BTreeSet<&'static str> {
        self.uses.borrow().clone()
    }

    /// The type or attribute of the class written so, preferring this dialect's.
    pub fn parametric(&self, written: &str) -> Option<&Parametric<'a>> {
        let found = (self.parametrics.iter())
            .filter(|one| !one.mnemonic.is_empty() && cpp::names_class(written, &one.class));
        found.min_by_key(|one| one.dialect != self.dialect_name)
    }

    /// The enum whose C++ type, or whose attribute's class, is written so, preferring this dialect's.
    pub fn enum_of_class(&self, written: &str) -> Option<&Enum<'a>> {
        self.enums.iter().find(|one| one.has_class(written))
    }

    /// The enum that this record defines.
    pub fn enum_of_record(&self, record: Record<'a>) -> Option<&Enum<'a>> {
        let defined = self
            .enums
            .iter()
            .find(|one| one.record.key() == record.key());
        defined.or_else(|| self.enum_of_class(&enums::class_of(record)))
    }

    /// `code` with a namespace before each class of the dialect that hides one of MLIR's.
    pub fn qualify(&self, code: &str) -> String {
        let own = self
            .parametrics
            .iter()
            .filter(|one| one.dialect == self.dialect_name);
        own.fold(code.to_owned(), |code, one| {
            let short = cpp::unqualified(&one.class);
            match snippets::translate(builtin_classes(one.sort), short) {
                Some(_) if code == short => one.class.clone(),
                Some(_) => code.replace(&format!("<{short}>"), &format!("<{}>", one.class)),
                None => code,
            }
        })
    }

    /// The constraint that `isa<class>` stands for.
    pub fn class_constraint(&self, class: &str, sort: Sort) -> Option<Constraint> {
        if let Some(builtin) = snippets::translate(builtin_classes(sort), class) {
            return Some(Constraint::from_table(&builtin));
        }
        if let Some(found) = self.parametric(class).filter(|one| one.sort == sort) {
            return Some(self.constraint_for(found));
        }
        let found = self
            .enum_of_class(class)
            .filter(|_| sort == Sort::Attribute);
        found.map(Enum::constraint)
    }

    /// The name by which the spec reaches a type or attribute: its own, or one of a shipped dialect.
    pub fn name_of(&self, parametric: &Parametric<'a>) -> Option<String> {
        if parametric.dialect == self.dialect_name {
            return parametric.declared_name().map(str::to_owned);
        }
        let (path, _, shipped) = parametric.shipped()?;
        self.uses.borrow_mut().insert(path);
        Some(format!("{}.{}", parametric.dialect, shipped.name))
    }

    /// The constraint that accepts a type or attribute with any parameters.
    pub fn constraint_for(&self, parametric: &Parametric<'a>) -> Constraint {
        let full_name = quote(&parametric.full_name());
        match (self.name_of(parametric), parametric.sort) {
            (Some(name), _) => Constraint::Parametric(name, Vec::new()),
            (None, Sort::Type) => Constraint::Builtin(format!("DialectType<{full_name}>")),
            (None, Sort::Attribute) => Constraint::Builtin(format!("DialectAttr<{full_name}>")),
        }
    }

    /// Whether ODS prints a value of this C++ class with its dialect's name, where a format of the
    /// spec would strip that from one that meets `constraint`.
    pub fn needs_qualified(&self, class: &str, constraint: &Constraint) -> bool {
        let found = self.parametric(class);
        match constraint.base() {
            Constraint::Parametric(..) => {
                found.is_none_or(|one| one.has_body && (!one.has_printer() || one.needs_its_name()))
            }
            // Of an attribute that it does not declare, a spec strips only a body in angle brackets.
            Constraint::Builtin(name) if name.starts_with("DialectAttr<") => {
                found.is_none_or(|one| !(one.has_body && one.has_printer() && one.is_bracketed()))
            }
            _ => false,
        }
    }

    /// The constraints for the dialect types that are shaped, whose shapes only C++ knows.
    pub fn shaped_types(&self) -> impl Iterator<Item = Constraint> {
        let shaped = self.parametrics.iter().filter(|one| one.is_shaped);
        shaped.map(|one| match one.mnemonic {
            "" => Constraint::Builtin(format!("DialectType<{}>", quote(one.dialect))),
            _ => self.constraint_for(one),
        })
    }

    /// How a trait names the op of the class written so.
    pub fn op_of_class(&self, written: &str) -> Option<String> {
        let written = cpp::normalize(written);
        let found = self
            .ops
            .iter()
            .filter(|op| cpp::names_class(&written, &op.class));
        if let Some(op) = found.min_by_key(|op| op.name.is_none()) {
            let name = op.name.clone().filter(|_| !op.is_left_out);
            return Some(name.unwrap_or_else(|| quote(&op.full_name)));
        }
        let (namespace, class) = written.rsplit_once("::").unwrap_or(("builtin", &written));
        let (_, dialect) = specs::shipped_dialect(namespace)?;
        let op = dialect.ops.iter().find(|op| op.rust_name == class)?;
        Some(quote(&format!("{namespace}.{}", op.mnemonic)))
    }
}

fn builtin_classes(sort: Sort) -> snippets::Table {
    match sort {
        Sort::Type => snippets::TYPE_CLASSES,
        Sort::Attribute => snippets::ATTRIBUTE_CLASSES,
    }
}
