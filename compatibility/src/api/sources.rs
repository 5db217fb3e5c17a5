//! Reads crates into modules of items, without their tests and with their own macros expanded.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, ImplItem, Item, ItemImpl, Macro, parse_quote};

use super::macros;
use crate::read;

/// The path of a module or an item, from its crate's name on.
pub type Name = Vec<String>;

pub fn child(parent: &[String], name: impl ToString) -> Name {
    [parent, &[name.to_string()]].concat()
}

/// One module. Those inside it are items with no content.
pub struct Module {
    pub file: PathBuf,
    pub items: Vec<Item>,
}

/// The modules of several crates.
#[derive(Default)]
pub struct Sources {
    pub modules: BTreeMap<Name, Module>,
}

impl Sources {
    pub fn add_crate(&mut self, name: &str, root: &Path) {
        self.add_file(vec![name.to_owned()], root, root.parent().unwrap());
        let modules = self.modules.iter_mut().filter(|(path, _)| path[0] == name);
        let mut modules: Vec<_> = modules.map(|(_, module)| module).collect();
        let mut rules = Rules::default();
        for item in modules.iter().flat_map(|module| &module.items) {
            if let Item::Macro(item) = item
                && let Some(name) = &item.ident
            {
                let old = rules.0.insert(name.to_string(), item.mac.tokens.clone());
                assert!(old.is_none(), "two macros are called `{name}`");
                assert!(
                    !has(&item.attrs, "macro_export"),
                    "`{name}` cannot be listed"
                );
            }
        }
        for module in &mut modules {
            module.items = rules.expand_items(std::mem::take(&mut module.items));
        }
    }

    /// `folder` holds the files of the modules inside this one.
    fn add_file(&mut self, name: Name, file: &Path, folder: &Path) {
        let items = syn::parse_file(&read(file)).unwrap().items;
        self.add_module(name, file, folder, items);
    }

    fn add_module(&mut self, name: Name, file: &Path, folder: &Path, mut items: Vec<Item>) {
        items.retain(|item| {
            let attributes = attributes(item);
            !has(&attributes, "cfg(test)") && !has(&attributes, "cfg(doctest)")
        });
        for item in &mut items {
            let Item::Mod(inner) = item else { continue };
            let name = child(&name, &inner.ident);
            let folder = folder.join(inner.ident.to_string());
            let flat = folder.with_extension("rs");
            match inner.content.take() {
                Some((_, items)) => self.add_module(name, file, &folder, items),
                None if flat.is_file() => self.add_file(name, &flat, &folder),
                None => self.add_file(name, &folder.join("mod.rs"), &folder),
            }
        }
        let file = file.to_owned();
        self.modules.insert(name, Module { file, items });
    }
}

/// The body of each `macro_rules!` of a crate.
#[derive(Default)]
struct Rules(HashMap<String, TokenStream>);

impl Rules {
    fn call(&self, call: &Macro) -> TokenStream {
        let name = call.path.segments.last().unwrap().ident.to_string();
        match self.0.get(&name) {
            Some(rules) => macros::expand(rules, &call.tokens),
            None if name == "thread_local" => TokenStream::new(),
            None => panic!("cannot tell which items `{name}!` defines"),
        }
    }

    fn expand_items(&self, items: Vec<Item>) -> Vec<Item> {
        let expand = |item| match item {
            Item::Macro(item) if item.ident.is_none() => {
                let file: syn::File = syn::parse2(self.call(&item.mac)).unwrap();
                self.expand_items(file.items)
            }
            Item::Impl(mut block) => {
                block.items = self.expand_members(block.items);
                vec![Item::Impl(block)]
            }
            other => vec![other],
        };
        items.into_iter().flat_map(expand).collect()
    }

    fn expand_members(&self, members: Vec<ImplItem>) -> Vec<ImplItem> {
        let expand = |member| match member {
            ImplItem::Macro(member) => {
                let tokens = self.call(&member.mac);
                let block: ItemImpl = parse_quote!(impl T { #tokens });
                self.expand_members(block.items)
            }
            other => vec![other],
        };
        members.into_iter().flat_map(expand).collect()
    }
}

/// The attributes in front of any item or member.
pub fn attributes(item: &impl ToTokens) -> Vec<Attribute> {
    let front = |input: syn::parse::ParseStream<'_>| {
        let attributes = Attribute::parse_outer(input)?;
        input.parse::<TokenStream>().map(|_| attributes)
    };
    syn::parse::Parser::parse2(front, quote!(#item)).unwrap()
}

/// Whether one of the attributes is `#[wanted]`.
pub fn has(attributes: &[Attribute], wanted: &str) -> bool {
    let text = |attribute: &Attribute| attribute.meta.to_token_stream().to_string();
    attributes
        .iter()
        .any(|attribute| text(attribute).replace(' ', "") == wanted)
}

/// The paths in the `#[derive]`s among the attributes.
pub fn derives(attributes: &[Attribute]) -> Vec<syn::Path> {
    let mut paths = Vec::new();
    for list in attributes.iter().filter(|a| a.path().is_ident("derive")) {
        list.parse_nested_meta(|meta| {
            paths.push(meta.path);
            Ok(())
        })
        .unwrap();
    }
    paths
}
