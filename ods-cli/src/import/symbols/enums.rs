//! The enums and bit enums of the symbol table.

use std::collections::HashSet;

use heck::ToShoutySnakeCase;

use crate::import::cpp;
use crate::import::spec::names::{Kind, Names, camel};
use crate::import::spec::{Constraint, Part, Refusals, shorten};
use crate::import::tablegen::Record;

/// An enum or a bit enum.
pub struct Enum<'a> {
    pub record: Record<'a>,
    pub name: String,
    /// Whether it is of the dialect that is imported. Any other is declared only if it is used.
    pub is_own: bool,
    /// Why the spec has a plain integer in its place, if it does.
    pub refusal: Option<String>,
    pub cases: Vec<Case<'a>>,
    /// Its C++ type, and the class of the attribute that stores it if it has its own.
    classes: Vec<String>,
}

/// One case of an enum.
pub struct Case<'a> {
    /// Its name in the spec.
    pub name: String,
    /// Its name in C++.
    pub symbol: &'a str,
    /// Its word in MLIR's text.
    pub keyword: &'a str,
    /// The bits that are stored.
    pub value: u64,
}

pub(super) fn class_of(record: Record<'_>) -> String {
    let (namespace, class) = (record.text("cppNamespace"), record.text("className"));
    cpp::normalize(&format!("{namespace}::{class}"))
}

impl<'a> Enum<'a> {
    pub(super) fn new(
        record: Record<'a>,
        is_own: bool,
        names: &Names<'_>,
        refusals: &Refusals,
    ) -> Self {
        let class = record.text("className");
        let name = names.take(Kind::Enum, &[class, &format!("{class}Kind")]);
        let mut classes = vec![class_of(record)];
        if record.flag("genSpecializedAttr") {
            classes.push(cpp::normalize(record.text("storageType")));
        }
        Enum {
            record,
            refusal: refusals
                .reason(&Part::Enum(name.clone()))
                .map(str::to_owned),
            name,
            is_own,
            cases: cases(record),
            classes,
        }
    }

    pub(super) fn has_class(&self, written: &str) -> bool {
        self.classes
            .iter()
            .any(|class| cpp::names_class(written, class))
    }

    pub fn is_flags(&self) -> bool {
        self.record.is("BitEnumBase")
    }

    /// Whether C++'s `<<` puts several of these flags in quotes.
    pub fn is_quoted(&self) -> bool {
        self.is_flags() && self.record.flag("printBitEnumQuoted")
    }

    /// The constraint that accepts its cases.
    pub fn constraint(&self) -> Constraint {
        if self.refusal.is_none() {
            return Constraint::Enum(self.name.clone());
        }
        let ty = shorten(&format!("I<{}>", self.record.integer("bitwidth")));
        Constraint::of("IntegerAttrOf", Constraint::Builtin(ty))
    }
}

fn cases(record: Record<'_>) -> Vec<Case<'_>> {
    let mask = u64::MAX >> (64 - record.integer("bitwidth").clamp(1, 64));
    let mut constants = HashSet::new();
    let cases = record.records("enumerants").into_iter().map(|case| {
        let (symbol, value) = (
            case.text("symbol"),
            case.integer("value").cast_unsigned() & mask,
        );
        let mut name = camel(symbol);
        // In Rust, `ALL` is the list of an enum's cases.
        if name == "ALL" {
            name = "All".to_owned();
        }
        while !constants.insert(name.to_shouty_snake_case()) {
            name.push_str(&value.to_string());
        }
        Case {
            name,
            symbol,
            keyword: case.text("str"),
            value,
        }
    });
    cases.collect()
}
