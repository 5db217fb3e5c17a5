//! What each C++ class in the records stands for: a type, an attribute, an enum or an op.

use std::collections::HashMap;

use ods_spec::model;

use super::enums::Enum;
use super::expr::{Expr, Sort};
use super::names::{Kind, stem};
use super::records::{Key, Record};
use super::snippets::{self, UNDECLARED_CLASSES};
use super::text::quote;
use super::{Importer, cpp};
use crate::specs;

/// The classes of every dialect in the records.
#[derive(Default)]
pub(super) struct Catalog<'a> {
    pub items: Vec<Item<'a>>,
    /// The enums that the spec declares, by their record's name.
    pub enums: HashMap<&'a str, Enum>,
    /// Every enum, with its C++ type and the class of the attribute that stores it.
    enum_classes: Vec<(Record<'a>, [String; 2])>,
    /// Every op, with its class.
    pub ops: Vec<(Record<'a>, String)>,
    /// The name in the spec of each op of the dialect.
    pub op_names: HashMap<Key<'a>, String>,
}

/// A type or attribute.
#[derive(Clone)]
pub(super) struct Item<'a> {
    pub sort: Sort,
    pub class: String,
    pub dialect: &'a str,
    pub mnemonic: &'a str,
    /// Its definition; there is none for one of the [`UNDECLARED_CLASSES`].
    pub record: Option<Record<'a>>,
    /// Its name in the spec, if the spec declares it.
    pub name: Option<String>,
    /// Whether it may have a body after its mnemonic.
    pub has_body: bool,
}

impl<'a> Importer<'a> {
    /// Lists the classes, and names those of this dialect.
    pub(super) fn fill_catalog(&mut self) {
        for op in self.records.of_class("Op") {
            let class =
                cpp::normalize(&format!("{}::{}", op.text("cppNamespace"), op.short_name()));
            if op.dialect("opDialect") == self.name {
                let name =
                    self.take_name(Kind::Op, &[stem(op.short_name(), "Op"), op.text("opName")]);
                self.catalog.op_names.insert(op.key(), name);
            }
            self.catalog.ops.push((op, class));
        }
        let namespace = cpp::normalize(self.dialect.text("cppNamespace"));
        for record in self.records.of_class("EnumInfo") {
            let class = format!(
                "{}::{}",
                record.text("cppNamespace"),
                record.text("className")
            );
            let class = cpp::normalize(&class);
            if class.starts_with(&format!("{namespace}::")) {
                self.enumeration(record);
            }
            let storage = cpp::normalize(record.text("storageType"));
            let storage = if record.flag("genSpecializedAttr") {
                storage
            } else {
                String::new()
            };
            self.catalog.enum_classes.push((record, [class, storage]));
        }
        for record in self.records.of_class("AttrOrTypeDef") {
            let class = format!(
                "{}::{}",
                record.text("cppNamespace"),
                record.text("cppClassName")
            );
            let class = if record.is("EnumAttr") {
                &class
            } else {
                record.text("cppType")
            };
            let mut item = Item {
                sort: if record.is("TypeDef") {
                    Sort::Type
                } else {
                    Sort::Attribute
                },
                class: cpp::normalize(class),
                dialect: record.dialect("dialect"),
                mnemonic: record.text("mnemonic"),
                record: Some(record),
                name: None,
                has_body: !record.dag("parameters").is_empty(),
            };
            if item.dialect == self.name && !item.mnemonic.is_empty() {
                item.name = Some(self.name_item(&item));
            }
            self.catalog.items.push(item);
        }
        for &(class, full_name, has_body) in UNDECLARED_CLASSES {
            let (dialect, mnemonic) = full_name.split_once('.').expect("the table has full names");
            let items = &self.catalog.items;
            if items
                .iter()
                .any(|item| item.class == class && !item.mnemonic.is_empty())
            {
                continue;
            }
            let sort = if class.ends_with("Type") {
                Sort::Type
            } else {
                Sort::Attribute
            };
            let class = class.to_owned();
            let mut item = Item {
                sort,
                class,
                dialect,
                mnemonic,
                record: None,
                name: None,
                has_body,
            };
            if dialect == self.name {
                item.name = Some(self.name_item(&item));
            }
            self.catalog.items.push(item);
        }
    }

    fn name_item(&mut self, item: &Item<'a>) -> String {
        let (kind, suffix) = match item.sort {
            Sort::Type => (Kind::Type, "Type"),
            Sort::Attribute => (Kind::Attribute, "Attr"),
        };
        let name = stem(cpp::unqualified(&item.class), suffix);
        self.take_name(
            kind,
            &[name, item.mnemonic, &format!("{}_{name}", self.name)],
        )
    }

    /// The type or attribute of the class written so, preferring this dialect's.
    pub(super) fn item_of_class(&self, written: &str) -> Option<Item<'a>> {
        let items = self
            .catalog
            .items
            .iter()
            .filter(|item| !item.mnemonic.is_empty());
        let found = items.filter(|item| cpp::names_class(written, &item.class));
        found.min_by_key(|item| item.name.is_none()).cloned()
    }

    /// The enum whose C++ type, or whose attribute's class, is written so.
    pub(super) fn enum_of_class(&self, written: &str) -> Option<Record<'a>> {
        let found = self.catalog.enum_classes.iter().filter(|(_, classes)| {
            classes
                .iter()
                .any(|class| !class.is_empty() && cpp::names_class(written, class))
        });
        let nearest =
            found.min_by_key(|(record, _)| !self.catalog.enums.contains_key(record.name()));
        nearest.map(|(record, _)| *record)
    }

    /// The constraint that `isa<class>` stands for.
    pub(super) fn class_constraint(&mut self, class: &str, sort: Sort) -> Option<Expr> {
        let table = match sort {
            Sort::Type => snippets::TYPE_CLASSES,
            Sort::Attribute => snippets::ATTRIBUTE_CLASSES,
        };
        if let Some(builtin) = snippets::translate(table, class) {
            return Some(Expr::from_table(&builtin));
        }
        if let Some(item) = self.item_of_class(class).filter(|item| item.sort == sort) {
            return Some(self.item_constraint(&item));
        }
        let enumeration = self
            .enum_of_class(class)
            .filter(|_| sort == Sort::Attribute)?;
        Some(Expr::Item(
            self.enumeration(enumeration).name.clone(),
            Vec::new(),
        ))
    }

    /// The name by which the spec reaches an item: its own, or one of a shipped dialect.
    pub(super) fn item_name(&mut self, item: &Item<'a>) -> Option<String> {
        if item.name.is_some() {
            return item.name.clone();
        }
        let (path, _, shipped) = shipped_item(item)?;
        self.uses.insert(path);
        Some(format!("{}.{}", item.dialect, shipped.name))
    }

    /// The constraint that accepts an item with any parameters.
    pub(super) fn item_constraint(&mut self, item: &Item<'a>) -> Expr {
        let full_name = quote(&format!("{}.{}", item.dialect, item.mnemonic));
        match (self.item_name(item), item.sort) {
            (Some(name), _) => Expr::Item(name, Vec::new()),
            (None, Sort::Type) => Expr::Builtin(format!("DialectType<{full_name}>")),
            (None, Sort::Attribute) => Expr::Builtin(format!("DialectAttr<{full_name}>")),
        }
    }

    /// How a trait names the op of the class written so.
    pub(super) fn op_of_class(&self, written: &str) -> Option<String> {
        let written = cpp::normalize(written);
        let found = self
            .catalog
            .ops
            .iter()
            .filter(|(_, class)| cpp::names_class(&written, class));
        if let Some((op, _)) = found.min_by_key(|(op, _)| op.dialect("opDialect") != self.name) {
            let full_name = format!("{}.{}", op.dialect("opDialect"), op.text("opName"));
            return Some(
                self.catalog
                    .op_names
                    .get(&op.key())
                    .cloned()
                    .unwrap_or(quote(&full_name)),
            );
        }
        let (namespace, class) = written.rsplit_once("::").unwrap_or(("builtin", &written));
        let (_, dialect) = specs::shipped_dialect(namespace)?;
        let op = dialect.ops.iter().find(|op| op.rust_name == class)?;
        Some(quote(&format!("{namespace}.{}", op.mnemonic)))
    }
}

/// The shipped dialect that has this item, with its Rust path, and the item there.
pub(super) fn shipped_item(
    item: &Item<'_>,
) -> Option<(
    &'static str,
    &'static model::Dialect,
    &'static model::Parametric,
)> {
    let (path, dialect) = specs::shipped_dialect(item.dialect)?;
    let list = match item.sort {
        Sort::Type => &dialect.types,
        Sort::Attribute => &dialect.attributes,
    };
    Some((
        path,
        dialect,
        list.iter()
            .find(|shipped| shipped.mnemonic == item.mnemonic)?,
    ))
}
