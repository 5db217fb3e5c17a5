//! The names that items and fields get in Rust and in MLIR's text, and where they collide.
//!
//! Invariant: every Rust name is an identifier, and no two in one scope are the same.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

use super::specs::Specs;
use crate::sink::Sink;
use crate::syntax::ast::{
    Branch, ElementKind, Expr, ExprKind, File, Item, ItemKind, MemberKind, Name, Span,
};

/// Keeps a converted name an identifier: `_1` would lose its `_`.
fn identifier(converted: String) -> String {
    if converted.starts_with(|c: char| c.is_ascii_alphabetic()) {
        converted
    } else {
        format!("_{converted}_")
    }
}

/// The name of a Rust type or variant. One that is in camel case already keeps its capitals.
pub(crate) fn camel(name: &str) -> String {
    if name.starts_with(|c: char| c.is_ascii_uppercase()) && !name.contains('_') {
        name.to_owned()
    } else {
        identifier(name.to_upper_camel_case())
    }
}

pub(crate) fn snake(name: &str) -> String {
    if name.bytes().all(|b| b.is_ascii_lowercase()) {
        name.to_owned()
    } else {
        name.to_snake_case()
    }
}

pub(crate) fn constant(name: &str) -> String {
    identifier(name.to_shouty_snake_case())
}

/// The name of a method or field, beside those that its struct has taken.
pub(crate) fn accessor(name: &str, taken: &[&str]) -> String {
    let rust = identifier(snake(name));
    if ["self", "super", "crate"]
        .iter()
        .chain(taken)
        .any(|word| *word == rust)
    {
        rust + "_"
    } else {
        rust
    }
}

pub(crate) fn rust_name(item: &Item) -> String {
    let suffix = match item.kind {
        ItemKind::Op => "Op",
        ItemKind::Type => "Type",
        ItemKind::Attribute => "Attr",
        _ => "",
    };
    camel(&item.name.text) + suffix
}

pub(crate) fn mnemonic(item: &Item) -> String {
    item.text
        .as_ref()
        .map_or_else(|| snake(&item.name.text), |text| text.text.clone())
}

/// Whether MLIR's lexer reads the text as one bare word.
pub(crate) fn is_bare_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text
            .bytes()
            .all(|b| b.is_ascii_alphanumeric() || matches!(b, b'_' | b'.' | b'$'))
}

/// Whether a constraint's own body says `hook`.
pub(crate) fn has_hook(body: &Expr) -> bool {
    body.word() == Some("hook")
        || !matches!(body.kind, ExprKind::Call(..)) && body.parts().iter().any(has_hook)
}

/// Whether the derive declares a Rust item for it. The author declares that of an interface.
fn is_generated(item: &Item) -> bool {
    matches!(item.kind, ItemKind::Op)
        || is_linkable(item) && !matches!(item.kind, ItemKind::Interface)
}

/// Whether a program can refer to the item by a link.
pub(crate) fn is_linkable(item: &Item) -> bool {
    match &item.kind {
        ItemKind::Type
        | ItemKind::Attribute
        | ItemKind::Enum { .. }
        | ItemKind::Trait { .. }
        | ItemKind::Interface => true,
        ItemKind::Constraint(body) => has_hook(body),
        ItemKind::Op | ItemKind::Template | ItemKind::Resource | ItemKind::Syntax(_) => false,
    }
}

/// Adds the name of each `custom<>` in a format.
pub(crate) fn custom_directives(format: &Branch, names: &mut Vec<Name>) {
    format.walk(&mut |element| {
        if let ElementKind::Custom(name, _) = &element.kind {
            names.push(name.clone());
        }
    });
}

/// The Rust items of a file that has not been checked.
pub(crate) fn outline(file: &File) -> Vec<String> {
    let mut custom = Vec::new();
    for item in &file.items {
        if let ItemKind::Syntax(body) = &item.kind {
            custom_directives(body, &mut custom);
        }
        for member in &item.members {
            if let MemberKind::Format(format) = &member.kind {
                custom_directives(format, &mut custom);
            }
        }
    }
    let items = file
        .items
        .iter()
        .filter(|item| is_generated(item))
        .map(rust_name);
    let passes = file.rewrites.passes.iter().map(|pass| &pass.name);
    let structs = passes.chain(
        file.rewrites
            .functions
            .iter()
            .map(|function| &function.name),
    );
    let custom = custom
        .into_iter()
        .map(|name| name.text)
        .chain(structs.map(|name| camel(&name.text)));
    let mut seen = std::collections::HashSet::from(["Self".to_owned()]);
    items
        .chain(custom)
        .filter(|name| seen.insert(name.clone()))
        .collect()
}

/// Names that must differ, each with the name in the spec that gave it.
#[derive(Default)]
pub(crate) struct Claims(HashMap<String, Name>);

impl Claims {
    /// Takes a name, or gives the spec's name that took it before.
    pub fn claim(&mut self, name: String, by: &Name) -> Option<&Name> {
        match self.0.entry(name) {
            Entry::Vacant(entry) => {
                entry.insert(by.clone());
                None
            }
            Entry::Occupied(entry) => Some(entry.into_mut()),
        }
    }

    /// Takes a name in Rust, and reports if it cannot be had.
    pub fn claim_rust(&mut self, sink: &mut Sink, rust: String, by: &Name) -> bool {
        if rust == "Self" {
            sink.error(by.span, "`Self` cannot be a name in Rust")
                .help("rename it");
            return false;
        }
        let Some(first) = self.claim(rust.clone(), by) else {
            return true;
        };
        let message = if first.text == by.text {
            format!("`{by}` is declared twice")
        } else {
            format!("`{first}` and `{by}` both need the name `{rust}` in Rust")
        };
        sink.error(by.span, message)
            .label(first.span, format!("`{first}` is declared here"))
            .help("rename one of them");
        false
    }
}

/// The name in a trait `Formerly<"name">`.
pub(crate) fn former_mnemonic(entry: &Expr) -> Option<&str> {
    match &entry.kind {
        ExprKind::Name(path, arguments) if path.name.text == "Formerly" => match &arguments[..] {
            [
                Expr {
                    kind: ExprKind::String(text),
                    ..
                },
            ] => Some(text),
            _ => None,
        },
        _ => None,
    }
}

/// The names that a type or attribute once had, and where each is written.
pub(crate) fn former_mnemonics(item: &Item) -> impl Iterator<Item = (&str, Span)> {
    let entries = item
        .traits
        .iter()
        .filter(|_| !matches!(item.kind, ItemKind::Op));
    entries.filter_map(|entry| Some((former_mnemonic(entry)?, entry.span)))
}

/// Checks the spelling of the name in MLIR's text of an op, type or attribute.
pub(crate) fn check_mnemonic(sink: &mut Sink, dialect: &str, item: &Item) {
    let (mnemonic, span) = (
        mnemonic(item),
        item.text.as_ref().unwrap_or(&item.name).span,
    );
    if let Some(short) = mnemonic
        .strip_prefix(dialect)
        .and_then(|rest| rest.strip_prefix('.'))
        .filter(|_| !dialect.is_empty())
    {
        sink.error(span, "a mnemonic leaves out the dialect")
            .help(format!("write {short:?}"));
    } else if matches!(item.kind, ItemKind::Op) {
        if mnemonic.is_empty() || !is_bare_word(&format!("_{}", mnemonic.replace('-', "_"))) {
            sink.error(
                span,
                format!("{mnemonic:?} cannot be the mnemonic of an op"),
            )
            .help("use letters, digits, `_`, `$`, `.` and `-`");
        }
    } else {
        check_parametric_mnemonic(sink, item, &mnemonic, span);
    }
    for (former, span) in former_mnemonics(item) {
        check_parametric_mnemonic(sink, item, former, span);
    }
}

fn check_parametric_mnemonic(sink: &mut Sink, item: &Item, mnemonic: &str, span: Span) {
    if !is_bare_word(mnemonic) || mnemonic.starts_with('_') || mnemonic.contains('$') {
        sink.error(
            span,
            format!(
                "{mnemonic:?} cannot be the mnemonic of {} `{}`",
                item.keyword(),
                item.name
            ),
        )
        .help("start with a letter, and go on with letters, digits, `_` and `.`");
    }
}

pub(crate) fn refuse_mnemonic(sink: &mut Sink, item: &Item, first: &Name) {
    let span = item.text.as_ref().unwrap_or(&item.name).span;
    refuse_shared_mnemonic(sink, item, first, &mnemonic(item), span);
}

fn refuse_shared_mnemonic(sink: &mut Sink, item: &Item, first: &Name, mnemonic: &str, span: Span) {
    sink.error(
        span,
        format!(
            "`{first}` and `{}` both have the mnemonic `{mnemonic}`",
            item.name
        ),
    )
    .label(first.span, format!("`{first}` is declared here"));
}

/// Checks the names of the dialect's items, and gives those of its custom directives, once each.
///
/// `structs` are the passes and the hooks of rules.
pub(crate) fn check_items(
    specs: &Specs,
    sink: &mut Sink,
    custom: Vec<Name>,
    structs: &[&Name],
) -> Vec<String> {
    let (mut rust, mut mnemonics) = (Claims::default(), Claims::default());
    for item in specs
        .ids(0)
        .filter(|id| !specs.is_duplicate(*id))
        .map(|id| specs.item(id))
    {
        let in_rust = is_generated(item) || matches!(item.kind, ItemKind::Interface);
        let unique = !in_rust || rust.claim_rust(sink, rust_name(item), &item.name);
        if unique
            && !item.damaged_head
            && matches!(
                item.kind,
                ItemKind::Op | ItemKind::Type | ItemKind::Attribute
            )
        {
            check_mnemonic(sink, specs.units[0].name(), item);
            if let Some(first) =
                mnemonics.claim(format!("{} {}", item.keyword(), mnemonic(item)), &item.name)
            {
                refuse_mnemonic(sink, item, first);
            }
            for (former, span) in former_mnemonics(item) {
                if let Some(first) =
                    mnemonics.claim(format!("{} {former}", item.keyword()), &item.name)
                {
                    refuse_shared_mnemonic(sink, item, first, former, span);
                }
            }
        }
    }
    for name in structs {
        rust.claim_rust(sink, camel(&name.text), name);
    }
    let (mut seen, mut directives) = (Claims::default(), Vec::new());
    for name in custom {
        if seen.claim(name.text.clone(), &name).is_some() {
            continue;
        }
        if camel(&name.text) == name.text {
            rust.claim_rust(sink, name.text.clone(), &name);
        } else {
            sink.error(
                name.span,
                "the name of a custom directive is that of a Rust struct",
            )
            .help(format!("write `{}`", camel(&name.text)));
        }
        directives.push(name.text);
    }
    directives
}
