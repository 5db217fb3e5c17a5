//! Writes declarations on one line each, the same however the source imports their names.

use std::collections::{BTreeMap, HashMap};

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident};
use syn::visit_mut::{self, VisitMut};
use syn::{ImplItem, Item, Type};

use super::names::{Scopes, segments};
use super::sources::{Name, Sources};

/// What is known of the names of all crates.
pub struct Names {
    pub scopes: Scopes,
    pub exports: BTreeMap<Name, Vec<Name>>,
    /// For generated code's `<Dialect as rt::Item<3>>::Type`: by type and trait, the item meant.
    projections: HashMap<(Name, String), Name>,
}

impl Names {
    pub fn of(sources: &Sources) -> Names {
        let scopes = Scopes::of(sources);
        let mut projections = HashMap::new();
        for (name, module) in &sources.modules {
            for item in &module.items {
                if let Item::Impl(block) = item
                    && let (Some((bound, _)), Type::Path(owner)) = (&block.trait_, &*block.self_ty)
                    && let [ImplItem::Type(member)] = &block.items[..]
                    && let Type::Path(target) = &member.ty
                {
                    let [owner, target] =
                        [owner, target].map(|ty| scopes.resolve(name, &segments(&ty.path)));
                    let bound = bound.segments.last().to_token_stream().to_string();
                    projections.insert((owner, bound), target);
                }
            }
        }
        let exports = scopes.exports();
        Names {
            scopes,
            exports,
            projections,
        }
    }

    /// Whether users can name the item.
    pub fn is_reachable(&self, name: &Name) -> bool {
        !self.scopes.is_ours(name) || self.exports.contains_key(name)
    }

    /// The item that a type in a module names.
    pub fn item(&self, module: &[String], ty: &Type) -> Option<Name> {
        match ty {
            Type::Reference(reference) => self.item(module, &reference.elem),
            Type::Path(ty) => match &ty.qself {
                None => Some(self.scopes.resolve(module, &segments(&ty.path))),
                Some(owner) => {
                    let bound = ty.path.segments.iter().nth(owner.position.checked_sub(1)?);
                    let key = (
                        self.item(module, &owner.ty)?,
                        bound.to_token_stream().to_string(),
                    );
                    self.projections.get(&key).cloned()
                }
            },
            _ => None,
        }
    }

    /// An item of ours by its own name, and any other by its whole path.
    fn spelling(&self, name: &Name) -> Name {
        let parts: Vec<_> = name.iter().map(String::as_str).collect();
        match parts[..] {
            ["std" | "core", "prelude" | "primitive", .., last] => vec![last.to_owned()],
            ["core", ..] => [&["std".to_owned()], &name[1..]].concat(),
            [.., last] if self.exports.contains_key(name) => vec![last.to_owned()],
            [.., last] if self.scopes.is_ours(name) => {
                vec!["unnameable".to_owned(), last.to_owned()]
            }
            _ => name.clone(),
        }
    }

    /// A declaration that stands in a module.
    pub fn line(&self, module: &[String], declaration: TokenStream) -> String {
        let mut file: syn::File = syn::parse2(declaration.clone())
            .unwrap_or_else(|error| panic!("{declaration}: {error}"));
        Respeller {
            names: self,
            module,
        }
        .visit_file_mut(&mut file);
        let text = prettyplease::unparse(&file);
        let words: Vec<_> = text.split_whitespace().collect();
        // Undoes the breaking of long lines.
        let joints = [
            ("( ", "("),
            (", )", ")"),
            ("< ", "<"),
            (", >", ">"),
            (", }", " }"),
            (", {", " {"),
            (",;", ";"),
        ];
        joints
            .iter()
            .fold(words.join(" "), |line, (from, to)| line.replace(from, to))
    }
}

struct Respeller<'a> {
    names: &'a Names,
    module: &'a [String],
}

impl Respeller<'_> {
    fn path(&self, name: &Name) -> syn::Path {
        let parts = self
            .names
            .spelling(name)
            .into_iter()
            .map(|part| format_ident!("{part}"));
        syn::parse_quote!(#(#parts)::*)
    }
}

impl VisitMut for Respeller<'_> {
    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_type_mut(&mut self, ty: &mut Type) {
        let Type::Path(syn::TypePath {
            qself: Some(owner), ..
        }) = ty
        else {
            return visit_mut::visit_type_mut(self, ty);
        };
        let mut owner = owner.clone();
        if let Some(name) = self.names.item(self.module, ty) {
            let path = self.path(&name);
            *ty = syn::parse_quote!(#path);
        } else if let Type::Path(ty) = ty {
            self.visit_qself_mut(&mut owner);
            ty.qself = Some(owner);
        }
    }

    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        visit_mut::visit_path_mut(self, path);
        let mut new = self.path(&self.names.scopes.resolve(self.module, &segments(path)));
        new.segments.last_mut().unwrap().arguments =
            path.segments.last().unwrap().arguments.clone();
        *path = new;
    }

    // A `mut` binding is the body's business.
    fn visit_pat_ident_mut(&mut self, binding: &mut syn::PatIdent) {
        binding.mutability = None;
    }

    fn visit_receiver_mut(&mut self, receiver: &mut syn::Receiver) {
        receiver.mutability = None;
        visit_mut::visit_receiver_mut(self, receiver);
    }
}
