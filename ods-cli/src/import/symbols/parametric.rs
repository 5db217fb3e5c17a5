//! The types and attributes of the symbol table, and how much of each one's syntax a spec can say.

use ods_spec::model;

use super::Symbols;
use crate::import::cpp::{self, snippets};
use crate::import::spec::names::{Kind, Names, stem};
use crate::import::spec::{Part, Refusals, Sort, Todo};
use crate::import::tablegen::constraints::{is_self_type, parameter_type};
use crate::import::tablegen::format::{self, Token};
use crate::import::tablegen::traits::Traits;
use crate::import::tablegen::{Argument, Record, Records};
use crate::specs;

/// A dialect's type or attribute.
pub struct Parametric<'a> {
    pub sort: Sort,
    pub class: String,
    pub dialect: &'a str,
    pub mnemonic: &'a str,
    /// Its definition; there is none for one of the [`snippets::UNDECLARED_CLASSES`].
    pub record: Option<Record<'a>>,
    /// Its name in the spec, or nothing if it is of another dialect.
    pub name: String,
    /// Whether it may have a body after its mnemonic.
    pub has_body: bool,
    /// Whether it implements `ShapedType`.
    pub is_shaped: bool,
    pub syntax: Syntax,
}

/// What the spec says of a type or attribute.
pub enum Syntax {
    /// Its parameters and its format.
    Declared,
    /// Only its mnemonic, for this reason.
    Opaque(Todo, String),
    /// Nothing, for this reason. It passes as an unregistered one.
    LeftOut(String),
    /// Nothing, since it is of another dialect.
    Foreign,
}

impl Parametric<'_> {
    /// Its name in MLIR's text, without `!` or `#`.
    pub fn full_name(&self) -> String {
        format!("{}.{}", self.dialect, self.mnemonic)
    }

    /// Its name in the spec, if the spec declares it.
    pub fn declared_name(&self) -> Option<&str> {
        matches!(self.syntax, Syntax::Declared | Syntax::Opaque(..)).then_some(&self.name)
    }

    /// Whether the spec cannot read it without its name, since nothing would say where it ends.
    pub fn needs_its_name(&self) -> bool {
        match self.syntax {
            Syntax::LeftOut(_) => true,
            Syntax::Opaque(..) => !self.is_bracketed(),
            Syntax::Declared | Syntax::Foreign => false,
        }
    }

    /// Whether its C++ class can print it without its name, which MLIR's formats then do.
    pub fn has_printer(&self) -> bool {
        self.record.is_some_and(|record| {
            record.is_set("assemblyFormat") || record.flag("hasCustomAssemblyFormat")
        })
    }

    /// Whether its body is `<...>`, as far as its record tells.
    pub fn is_bracketed(&self) -> bool {
        let written = self
            .record
            .map_or("", |record| record.text("assemblyFormat"));
        let mut tokens = format::tokenize(written).into_iter();
        let first =
            tokens.find(|token| !matches!(token, Token::Punctuation(_) | Token::Literal("")));
        matches!(first, None | Some(Token::Literal("<") | Token::Custom(..)))
    }

    /// The shipped dialect that has it, with its Rust path, and its definition there.
    pub fn shipped(
        &self,
    ) -> Option<(
        &'static str,
        &'static model::Dialect,
        &'static model::Parametric,
    )> {
        let (path, dialect) = specs::shipped_dialect(self.dialect)?;
        let list = match self.sort {
            Sort::Type => &dialect.types,
            Sort::Attribute => &dialect.attributes,
        };
        let shipped = list
            .iter()
            .find(|shipped| shipped.mnemonic == self.mnemonic)?;
        Some((path, dialect, shipped))
    }
}

/// Lists the types and attributes of every dialect, and names those of this one.
pub(super) fn collect<'a>(
    records: &'a Records,
    dialect: &str,
    names: &Names<'_>,
) -> Vec<Parametric<'a>> {
    let mut all: Vec<_> = records
        .of_class("AttrOrTypeDef")
        .into_iter()
        .map(defined)
        .collect();
    let dialects = records.of_class("Dialect");
    let is_in_sight = |name| dialects.iter().any(|one| one.text("name") == name);
    for &(class, full_name, has_body) in snippets::UNDECLARED_CLASSES {
        if all
            .iter()
            .all(|one| one.class != class || one.mnemonic.is_empty())
        {
            let (dialect, mnemonic) = full_name.split_once('.').expect("the table has full names");
            all.push(Parametric {
                sort: class_sort(class).expect("the table has types and attributes"),
                class: class.to_owned(),
                dialect,
                mnemonic,
                record: None,
                name: String::new(),
                has_body,
                is_shaped: snippets::UNDECLARED_SHAPED_TYPES.contains(&full_name)
                    && is_in_sight(dialect),
                syntax: Syntax::Foreign,
            });
        }
    }
    for one in &mut all {
        if one.dialect == dialect && !one.mnemonic.is_empty() {
            let (kind, suffix) = match one.sort {
                Sort::Type => (Kind::Type, "Type"),
                Sort::Attribute => (Kind::Attribute, "Attr"),
            };
            let name = stem(cpp::unqualified(&one.class), suffix);
            one.name = names.take(kind, &[name, one.mnemonic, &format!("{dialect}_{name}")]);
        }
    }
    all
}

fn defined(record: Record<'_>) -> Parametric<'_> {
    let class = if record.is("EnumAttr") {
        format!(
            "{}::{}",
            record.text("cppNamespace"),
            record.text("cppClassName")
        )
    } else {
        record.text("cppType").to_owned()
    };
    Parametric {
        sort: if record.is("TypeDef") {
            Sort::Type
        } else {
            Sort::Attribute
        },
        class: cpp::normalize(&class),
        dialect: record.dialect("dialect"),
        mnemonic: record.text("mnemonic"),
        record: Some(record),
        name: String::new(),
        has_body: !record.dag("parameters").is_empty() || record.flag("hasCustomAssemblyFormat"),
        is_shaped: Traits::of(record).has("ShapedType"),
        syntax: Syntax::Foreign,
    }
}

/// Decides the syntax of each type and attribute of the dialect that is imported.
pub(super) fn settle_syntax(symbols: &mut Symbols<'_>, refusals: &Refusals) {
    // One that needs its name makes those that hold it opaque, which may then need theirs.
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for index in 0..symbols.parametrics.len() {
            let one = &symbols.parametrics[index];
            if one.dialect == symbols.dialect_name && !one.needs_its_name() {
                symbols.parametrics[index].syntax = syntax(symbols, one, refusals);
                changed |= symbols.parametrics[index].needs_its_name();
            }
        }
    }
}

fn syntax(symbols: &Symbols<'_>, one: &Parametric<'_>, refusals: &Refusals) -> Syntax {
    if one.mnemonic.is_empty() {
        return Syntax::LeftOut("it has no mnemonic".to_owned());
    }
    if let Some(reason) = refusals.reason(&Part::Parametric(one.name.clone())) {
        return Syntax::LeftOut(reason.to_owned());
    }
    let obstacle = match (refusals.reason(&Part::Syntax(one.name.clone())), one.record) {
        (Some(reason), _) => Some((Todo::Format, format!("its definition is refused: {reason}"))),
        (None, Some(record)) => obstacle(symbols, record),
        (None, None) => one
            .has_body
            .then(|| (Todo::Parser, "it is defined in C++".to_owned())),
    };
    obstacle.map_or(Syntax::Declared, |(todo, reason)| {
        Syntax::Opaque(todo, reason)
    })
}

/// Why the definition's syntax cannot be written, if it cannot.
fn obstacle(symbols: &Symbols<'_>, record: Record<'_>) -> Option<(Todo, String)> {
    let parameters = record.dag("parameters");
    if !record.is_set("assemblyFormat") {
        let is_code =
            record.flag("hasCustomAssemblyFormat") || !parameters.iter().all(is_self_type);
        return is_code.then(|| (Todo::Parser, "its syntax is C++".to_owned()));
    }
    let tokens = format::tokenize(record.text("assemblyFormat"));
    if let Some(name) = format::custom_directives(&tokens).first() {
        return Some((
            Todo::Directive,
            format!("it needs `CustomSyntax` for {name}"),
        ));
    }
    if let Some(token) = format::foreign_token(&tokens) {
        return Some((Todo::Format, format!("its format has `{token}`")));
    }
    let unwritable = parameters.iter().find(|parameter| {
        let class = cpp::normalize(&symbols.qualify(parameter_type(parameter)));
        has_own_syntax(parameter) || !has_syntax(symbols, &class)
    })?;
    let reason = format!("the syntax of its parameter `{}` is C++", unwritable.name);
    Some((Todo::Parser, reason))
}

fn has_own_syntax(parameter: &Argument<'_>) -> bool {
    let record = parameter
        .record
        .filter(|record| !record.is("EnumParameter"));
    record.is_some_and(|record| {
        let printer = cpp::normalize(record.text("printer"));
        record.is_set("parser") || snippets::translate(snippets::PRINTERS, &printer).is_none()
    })
}

/// Whether a parameter of this C++ type is written as the language writes its translation.
fn has_syntax(symbols: &Symbols<'_>, class: &str) -> bool {
    if let Some((_, holes)) = snippets::matches(snippets::CONTAINERS, class).next() {
        return has_syntax(symbols, holes[0]);
    }
    let tables = [
        snippets::VALUES,
        snippets::TYPE_CLASSES,
        snippets::ATTRIBUTE_CLASSES,
    ];
    if tables
        .iter()
        .any(|table| snippets::translate(table, class).is_some())
    {
        return true;
    }
    match (symbols.parametric(class), symbols.enum_of_class(class)) {
        (Some(one), _) => match one.dialect == symbols.dialect_name {
            true => !one.needs_its_name(),
            false => one.shipped().is_some(),
        },
        // An enum's own attribute class is written as an integer.
        (None, Some(found)) => {
            found.refusal.is_none() && class_sort(class) != Some(Sort::Attribute)
        }
        (None, None) => class_sort(class).is_some(),
    }
}

/// Whether a class is a type or an attribute, by MLIR's custom in naming them.
pub fn class_sort(class: &str) -> Option<Sort> {
    let class = class.strip_suffix("Interface").unwrap_or(class);
    if class.ends_with("Attr") || class.ends_with("Loc") || class == "Attribute" {
        Some(Sort::Attribute)
    } else {
        class.ends_with("Type").then_some(Sort::Type)
    }
}
