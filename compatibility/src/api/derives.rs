//! Adds what `#[derive(Dialect)]` generates to the modules where it stands.

use std::collections::BTreeMap;
use std::path::Path;

use ods_spec::Source;
use quote::ToTokens;
use syn::{Expr, Item, Stmt};

use super::names::{Scopes, segments};
use super::sources::{Name, Sources, child, derives};
use crate::options::{Derive, Options};
use crate::{emit, read};

/// The options and the spec of each dialect, by the name of its struct.
type Dialects = BTreeMap<Name, (Options, String)>;

pub fn expand(sources: &mut Sources) {
    let (scopes, dialects) = (Scopes::of(sources), dialects(sources));
    for (name, (options, text)) in &dialects {
        let dialect = ods_spec::check(&source(&scopes, &dialects, name)).unwrap();
        let uses = dialect
            .uses
            .iter()
            .map(|path| syn::parse_str(path).unwrap());
        let code = emit::dialect(options, &dialect, &uses.collect::<Vec<_>>(), text);
        let items = syn::parse2::<syn::File>(code).unwrap().items;
        let module = sources.modules.get_mut(&name[..name.len() - 1]).unwrap();
        module.items.extend(items.into_iter().flat_map(unwrapped));
    }
}

fn dialects(sources: &Sources) -> Dialects {
    let mut dialects = Dialects::new();
    for (name, module) in &sources.modules {
        for item in &module.items {
            let Item::Struct(item) = item else { continue };
            for derive in derives(&item.attrs) {
                let derive = segments(&derive).pop().unwrap();
                assert_ne!(derive, "Op", "`derive(Op)` is not expanded here");
                if derive == "Dialect" {
                    let options = Options::read(Derive::Dialect, item.to_token_stream()).unwrap();
                    let text = spec(&options, &module.file);
                    dialects.insert(child(name, &item.ident), (options, text));
                }
            }
        }
    }
    dialects
}

fn spec(options: &Options, file: &Path) -> String {
    let Some(written) = &options.spec else {
        return options.inline.as_ref().unwrap().value();
    };
    let mut places = file.ancestors().map(|folder| folder.join(written.value()));
    read(&places.find(|place| place.is_file()).unwrap())
}

fn source(scopes: &Scopes, dialects: &Dialects, name: &Name) -> Source {
    let mut own = Source::new(name.join("::"), &dialects[name].1);
    for written in ods_spec::used_paths(&own.text) {
        let path = segments(&syn::parse_str(&written).unwrap());
        let used = scopes.resolve(&name[..name.len() - 1], &path);
        own.uses.push((written, source(scopes, dialects, &used)));
    }
    own
}

/// The item, or for an unnamed `const` the impls in it with the imports that they need.
fn unwrapped(item: Item) -> Vec<Item> {
    if let Item::Const(wrapper) = &item
        && let Expr::Block(body) = &*wrapper.expr
    {
        let items = body
            .block
            .stmts
            .iter()
            .filter_map(|statement| match statement {
                Stmt::Item(item @ (Item::Impl(_) | Item::Use(_))) => Some(item.clone()),
                _ => None,
            });
        return items.collect();
    }
    vec![item]
}
