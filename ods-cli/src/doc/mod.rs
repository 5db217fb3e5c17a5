//! Writes the reference page of a checked dialect.
//!
//! Invariant: the page depends only on the spec's text, so one that is stored can be compared.

mod layout;
pub mod markdown;
mod ops;
mod rules;

use layout::lay_out;
use markdown::{Page, code, inline, plain, summary};
use ods_spec::model::{Dialect, Enum, Parametric, TraitKind};

/// The dialect's reference, in GitHub's Markdown.
pub fn page(dialect: &Dialect) -> String {
    let mut page = Page::default();
    page.block("<!-- Made by `ods doc`. To change this page, edit the spec. -->");
    page.heading(1, &format!("The {} dialect", code(&dialect.name)));
    page.doc(&dialect.doc);
    if dialect.partial {
        page.block(
            "This dialect is partial: what is not listed here passes in generic form, if unregistered dialects are allowed.",
        );
    }
    if !dialect.uses.is_empty() {
        let structs = dialect
            .uses
            .iter()
            .map(|path| code(path.rsplit("::").next().unwrap_or(path)));
        page.block(format!("It uses {}.", Vec::from_iter(structs).join(", ")));
    }

    let contents_place = page.reserve();
    let mut contents = Vec::new();
    let mut entry = |page: &mut Page, kind: &str, name: &str, doc: &str| {
        let anchor = page.heading(3, &code(name));
        contents.push([
            format!("[{}](#{anchor})", code(name)),
            kind.to_owned(),
            summary(doc),
        ]);
    };
    for (title, kind, sigil, items) in [
        ("Types", "type", '!', &dialect.types),
        ("Attributes", "attribute", '#', &dialect.attributes),
    ] {
        for item in under(&mut page, title, items) {
            let name = format!("{sigil}{}.{}", dialect.name, item.mnemonic);
            entry(&mut page, kind, &name, &item.doc);
            parametric(&mut page, &name, item);
        }
    }
    for item in under(&mut page, "Enums", &dialect.enums) {
        let kind = if item.separator.is_some() {
            "flags"
        } else {
            "enum"
        };
        entry(&mut page, kind, &item.item.rust_name, &item.doc);
        enumeration(&mut page, item);
    }
    for op in under(&mut page, "Ops", &dialect.ops) {
        let name = format!("{}.{}", dialect.name, op.mnemonic);
        entry(&mut page, "op", &name, &op.doc);
        ops::section(&mut page, &name, op);
    }
    for set in under(&mut page, "Rules", &dialect.rule_sets) {
        let (name, kind) = rules::title(set);
        entry(&mut page, kind, &name, &set.doc);
        rules::section(&mut page, set);
    }
    page.fill(contents_place, ["Name", "Kind", "Summary"], &contents);
    constraints(&mut page, dialect);
    traits(&mut page, dialect);
    page.finish()
}

/// Adds a section's heading if it has any items, and gives them back.
fn under<'a, T>(page: &mut Page, title: &str, items: &'a [T]) -> &'a [T] {
    if !items.is_empty() {
        page.heading(2, title);
    }
    items
}

fn parametric(page: &mut Page, name: &str, item: &Parametric) {
    page.doc(&item.doc);
    if !item.format.text.is_empty() {
        page.block("Syntax:");
        page.fenced("ods", &lay_out(name, &item.format.text));
    }
    let rows = item.parameters.iter().map(|parameter| {
        let name = &parameter.name;
        [
            code(&name.text),
            code(&name.declared),
            plain(&parameter.constraint.description),
            inline(&name.doc),
        ]
    });
    page.table(
        ["Parameter", "Constraint", "Must be", "Description"],
        &Vec::from_iter(rows),
    );
    let declared = item
        .declared_traits
        .iter()
        .map(|one| format!("`{}`", one.item.rust_name));
    let traits = Vec::from_iter(
        item.traits
            .iter()
            .map(|name| format!("`{name:?}`"))
            .chain(declared),
    );
    let traits = match traits[..] {
        [] => String::new(),
        _ => format!("- Traits: {}\n", traits.join(", ")),
    };
    let hooks = if item.verify {
        "- Hooks: `verify`\n"
    } else {
        ""
    };
    page.block(format!(
        "{traits}{hooks}- In Rust: {}",
        code(&item.item.rust_name)
    ));
}

fn enumeration(page: &mut Page, item: &Enum) {
    page.doc(&item.doc);
    let joined = item
        .separator
        .as_ref()
        .map(|separator| format!(" Flags are joined by {}.", code(separator)));
    page.block(format!(
        "Stored as an `i{}`.{}",
        item.width,
        joined.unwrap_or_default()
    ));
    let rows = item.cases.iter().map(|case| {
        [
            code(&case.keyword),
            case.value.to_string(),
            code(&case.rust_name),
            inline(&case.doc),
        ]
    });
    page.table(
        ["Keyword", "Value", "In Rust", "Description"],
        &Vec::from_iter(rows),
    );
}

fn constraints(page: &mut Page, dialect: &Dialect) {
    let rows = under(page, "Constraints", &dialect.constraints)
        .iter()
        .map(|constraint| {
            [
                code(&constraint.name),
                code(&constraint.declared),
                plain(&constraint.description),
                inline(&constraint.doc),
            ]
        });
    page.table(
        ["Constraint", "Definition", "In messages", "Description"],
        &Vec::from_iter(rows),
    );
}

fn traits(page: &mut Page, dialect: &Dialect) {
    let rows = under(page, "Traits", &dialect.traits)
        .iter()
        .map(|declared| {
            let kind = match declared.kind {
                TraitKind::Marker => "marker",
                TraitKind::Verified => "verified by a hook",
                TraitKind::Predicate => "predicate",
                TraitKind::Interface => "interface",
            };
            let parameters =
                Vec::from_iter(declared.parameters.iter().map(|(name, _)| code(name))).join(", ");
            [
                code(&declared.item.rust_name),
                kind.to_owned(),
                parameters,
                inline(&declared.doc),
            ]
        });
    page.table(
        ["Trait", "Kind", "Parameters", "Description"],
        &Vec::from_iter(rows),
    );
}
