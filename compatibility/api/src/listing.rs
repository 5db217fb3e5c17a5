//! Lists the public API from rustdoc's JSON, one line for each thing that a program can rely on.
//!
//! Invariant: no line has the path of a private module, ours or another crate's.

use std::collections::{BTreeSet, HashSet};
use std::error::Error;
use std::fs;
use std::path::Path;

use public_api::PublicItem;
use public_api::tokens::Token;
use rustdoc_types::{
    Attribute, Crate, FORMAT_VERSION, Id, Impl, Item, ItemEnum, StructKind, VariantKind,
};

/// Traits that the compiler implements and that programs do not name, or cannot on stable Rust.
const IMPLIED_TRAITS: [&str; 6] = [
    "Freeze",
    "RefUnwindSafe",
    "StructuralPartialEq",
    "Unpin",
    "UnsafeUnpin",
    "UnwindSafe",
];

/// The internal crate from which the runtime exports a few enums.
const PROGRAM: &str = "ods_program";

/// The lines of these crates, whose JSON is in `folder`. The first is the runtime.
pub fn of(folder: &Path, crates: &[&str]) -> Result<BTreeSet<String>, Box<dyn Error>> {
    let (mut lines, program) = (own_lines(folder, crates)?, own_lines(folder, &[PROGRAM])?);
    let exports = lines
        .iter()
        .filter_map(|line| line.strip_prefix("pub use "));
    // The others are derive macros, whose names the internal crate has for other things.
    let is_enum = |path: &&str| {
        program
            .iter()
            .any(|line| line.contains("pub enum ") && moved_to(path, line).is_some())
    };
    let exported: Vec<_> = exports
        .filter(is_enum)
        .flat_map(|path| program.iter().filter_map(move |line| moved_to(path, line)))
        .collect();
    lines.extend(exported);

    // Which hooks a shipped op implements is not promised.
    let hook_prefix = format!("pub trait {}::hooks::", crates[0]);
    let hooks = lines.iter().filter_map(|line| {
        line.strip_prefix(&hook_prefix)?
            .split([' ', '<', ':'])
            .next()
    });
    let hooks: HashSet<String> = hooks.map(str::to_owned).collect();
    lines.retain(|line| {
        let implemented = line
            .strip_prefix("impl ")
            .and_then(|rest| rest.split([' ', '<']).next());
        !implemented.is_some_and(|name| hooks.contains(name))
    });
    Ok(lines)
}

/// A line of the internal crate with `path` for its item, if it is about the item of that name.
fn moved_to(path: &str, line: &str) -> Option<String> {
    let name = path.rsplit("::").next()?;
    let (before, after) = line.split_once(&format!("{PROGRAM}::{name}"))?;
    (!after.starts_with(char::is_alphanumeric)).then(|| format!("{before}{path}{after}"))
}

/// The same, without following what a crate exports from another.
fn own_lines(folder: &Path, crates: &[&str]) -> Result<BTreeSet<String>, Box<dyn Error>> {
    let (mut lines, mut runtime_traits) = (BTreeSet::new(), HashSet::new());
    for name in crates {
        let file = folder.join(format!("{name}.json"));
        let docs = read(&file).map_err(|error| format!("{}: {error}", file.display()))?;
        let api = public_api::Builder::from_rustdoc_json(&file)
            .omit_blanket_impls(true)
            .include_function_parameter_names(true)
            .build()?;
        if *name == crates[0] {
            let items = api.items().filter_map(|item| docs.index.get(&item.id()));
            let traits = items.filter(|item| matches!(item.inner, ItemEnum::Trait(_)));
            runtime_traits.extend(traits.filter_map(|item| item.name.clone()));
        }
        // Generated code implements traits that the runtime hides.
        let is_hidden = |id: &Id| {
            let path = docs.paths.get(id).map_or(&[][..], |summary| &summary.path);
            matches!(path, [first, .., last] if first == crates[0] && !runtime_traits.contains(last))
        };
        for item in api
            .items()
            .filter(|item| is_promised(&docs, item, is_hidden))
        {
            let suffix = closed_members(&docs, item).or_else(|| variant_of(&docs, item));
            lines.insert(text(name, item.tokens()) + &suffix.unwrap_or_default());
        }
    }
    Ok(lines)
}

fn read(file: &Path) -> Result<Crate, Box<dyn Error>> {
    let json: serde_json::Value = serde_json::from_slice(&fs::read(file)?)?;
    let version = &json["format_version"];
    if *version != FORMAT_VERSION {
        let message = format!(
            "this toolchain writes version {version} of rustdoc's JSON, not {FORMAT_VERSION}; \
             update `public-api` and `rustdoc-types` in compatibility/api/Cargo.toml"
        );
        return Err(message.into());
    }
    Ok(serde_json::from_value(json)?)
}

/// Whether the item's line says something of its own. The methods of a trait's `impl` do not.
fn is_promised(docs: &Crate, item: &PublicItem, is_hidden: impl Fn(&Id) -> bool) -> bool {
    let inner = |id: Option<Id>| Some(&docs.index.get(&id?)?.inner);
    let has_promised_trait = |block: &Impl| {
        block.trait_.as_ref().is_some_and(|path| {
            let name = path.path.rsplit("::").next().unwrap_or_default();
            !block.is_negative && !IMPLIED_TRAITS.contains(&name) && !is_hidden(&path.id)
        })
    };
    match (inner(item.parent_id()), inner(Some(item.id()))) {
        (_, Some(ItemEnum::Impl(block))) => has_promised_trait(block),
        (Some(ItemEnum::Impl(block)), Some(ItemEnum::AssocType { .. })) => {
            has_promised_trait(block)
        }
        (Some(ItemEnum::Impl(block)), _) => block.trait_.is_none(),
        _ => true,
    }
}

/// The item's line. Only its own path stays whole, or that of the type that an `impl` is for, and
/// `public-api` has made that a public one. Any other may be where an item is defined, so it is cut
/// to the name.
fn text<'t>(crate_name: &str, tokens: impl Iterator<Item = &'t Token>) -> String {
    let mut tokens = tokens.peekable();
    let is_impl = tokens.peek().is_some_and(|first| first.text() == "impl");
    let (mut line, mut modules, mut wants_path) = (String::new(), Vec::new(), !is_impl);
    while let Some(token) = tokens.next() {
        if let Token::Identifier(module) = token
            && tokens.next_if(|next| next.text() == "::").is_some()
        {
            modules.push(module);
            continue;
        }
        if wants_path && modules.first().is_some_and(|first| *first == crate_name) {
            line.extend(modules.iter().map(|module| format!("{module}::")));
            wants_path = false;
        }
        wants_path |= is_impl && token.text() == "for";
        modules.clear();
        line.push_str(token.text());
    }
    // How many private fields a tuple struct has is private too.
    match line.split_once('(') {
        Some((name, fields)) if name.contains("pub struct ") && !fields.contains("pub ") => {
            name.to_owned()
        }
        _ => line,
    }
}

/// The members that a program must name in full: the variants of an enum that it matches, the
/// fields of a struct that it builds, and the required items of a trait that it implements. They
/// go on the owner's line, since one more breaks that program.
fn closed_members(docs: &Crate, item: &PublicItem) -> Option<String> {
    let item = docs.index.get(&item.id())?;
    let members: Vec<Id> = match &item.inner {
        _ if item.attrs.contains(&Attribute::NonExhaustive) => return None,
        ItemEnum::Enum(inner) => inner.variants.clone(),
        ItemEnum::Trait(inner) => inner.items.clone(),
        ItemEnum::Struct(inner) => match &inner.kind {
            StructKind::Plain {
                fields,
                has_stripped_fields: false,
            } => fields.clone(),
            StructKind::Unit => Vec::new(),
            _ => return None,
        },
        ItemEnum::Variant(inner) => match &inner.kind {
            VariantKind::Struct { fields, .. } => fields.clone(),
            _ => return None,
        },
        _ => return None,
    };
    let members = members.iter().filter_map(|id| docs.index.get(id));
    let required = members.filter(|member| !has_default(member));
    let names: BTreeSet<&str> = required
        .filter_map(|member| member.name.as_deref())
        .collect();
    Some(format!(" {{{}}}", Vec::from_iter(names).join(", ")))
}

/// The variant that a field is in, which its path leaves out.
fn variant_of(docs: &Crate, item: &PublicItem) -> Option<String> {
    let parent = docs.index.get(&item.parent_id()?)?;
    let name = parent.name.as_deref()?;
    matches!(parent.inner, ItemEnum::Variant(_)).then(|| format!(" in {name}"))
}

fn has_default(member: &Item) -> bool {
    match &member.inner {
        ItemEnum::Function(function) => function.has_body,
        ItemEnum::AssocConst { value, .. } => value.is_some(),
        ItemEnum::AssocType { type_, .. } => type_.is_some(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exported_item_takes_its_public_path() {
        let moved = |line| moved_to("own::syntax::Kind", line);
        assert_eq!(
            moved("pub ods_program::Kind::A").as_deref(),
            Some("pub own::syntax::Kind::A")
        );
        assert_eq!(moved("pub ods_program::Kinds::A"), None);
    }

    #[test]
    fn only_the_items_own_path_stays_whole() {
        let words = "impl| |own|::|ops|::|Not| |for| |own|::|public|::|A|<|own|::|private|::|B|>";
        let tokens = words.split('|').map(|word| match word {
            "ops" | "own" | "public" | "private" => Token::Identifier(word.to_owned()),
            _ => Token::Symbol(word.to_owned()),
        });
        assert_eq!(
            text("own", Vec::from_iter(tokens).iter()),
            "impl Not for own::public::A<B>"
        );
    }
}
