//! Lists a crate's public items by path, each with its members and its impls.
//!
//! Invariant: bodies, doc comments, private names and the order of the source leave no trace, but
//! for the order of fields and variants.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Fields, ImplItem, Item, ItemImpl, TraitItem, Type};

use super::names::{definition, is_public, segments};
use super::signatures::Names;
use super::sources::{Name, Sources, attributes, child, derives, has};

/// What is listed under a path.
#[derive(Default)]
struct Entry {
    declaration: Vec<String>,
    /// The traits that it implements with no more to say, derived or not.
    traits: BTreeSet<String>,
    members: BTreeSet<String>,
}

pub fn of(sources: &Sources, root: &str) -> String {
    let names = Names::of(sources);
    let mut entries = BTreeMap::<Name, Entry>::new();
    for (name, module) in sources.modules.iter().filter(|(name, _)| name[0] == root) {
        let mut lister = Lister {
            names: &names,
            module: name,
            entries: &mut entries,
        };
        module.items.iter().for_each(|item| lister.item(item));
    }
    let mut sections = BTreeMap::new();
    for (name, paths) in &names.exports {
        let paths = paths.iter().filter(|path| path[0] == root);
        let heading = Vec::from_iter(paths.map(|path| path.join("::"))).join(", ");
        if heading.is_empty() {
            continue;
        }
        let lines = match entries.remove(name) {
            Some(entry) => entry.lines(),
            None => vec![format!("use {};", name.join("::"))],
        };
        sections
            .entry(heading)
            .or_insert_with(Vec::new)
            .extend(lines);
    }
    // What is left are impls on other crates' types.
    let others = entries.into_values().flat_map(Entry::lines);
    sections.extend(
        Some(("other impls".to_owned(), others.collect::<Vec<_>>()))
            .filter(|(_, lines)| !lines.is_empty()),
    );
    let sections = sections
        .iter()
        .map(|(heading, lines)| format!("{heading}\n    {}\n", lines.join("\n    ")));
    sections.collect()
}

impl Entry {
    fn lines(mut self) -> Vec<String> {
        if !self.traits.is_empty() {
            self.declaration
                .push(format!("impl {}", Vec::from_iter(self.traits).join(", ")));
        }
        self.declaration.extend(self.members);
        self.declaration
    }
}

/// The attributes that bear on users.
fn marks(attributes: &[Attribute]) -> TokenStream {
    let kept = attributes.iter().filter(|attribute| {
        let is = |name| attribute.path().is_ident(name);
        ["cfg", "deprecated", "non_exhaustive", "repr"]
            .into_iter()
            .any(is)
    });
    quote!(#(#kept)*)
}

/// The fields, with one `_` for those that users cannot reach.
fn fields(fields: &Fields, in_variant: bool) -> TokenStream {
    let shown = fields.iter().map(|field| {
        let (name, colon, ty) = (&field.ident, &field.colon_token, &field.ty);
        (in_variant || is_public(&field.vis, &field.attrs)).then(|| quote!(#name #colon #ty))
    });
    let shown: Vec<_> = shown.collect();
    let is_opaque = shown.iter().all(Option::is_none);
    match fields {
        Fields::Unit => TokenStream::new(),
        Fields::Unnamed(_) if !is_opaque => {
            let shown = shown.into_iter().map(|field| field.unwrap_or(quote!(_)));
            quote!((#(#shown),*))
        }
        _ => {
            let rest = shown
                .iter()
                .any(Option::is_none)
                .then(|| quote!(private: _));
            let shown = shown.into_iter().flatten().chain(rest);
            quote!({ #(#shown),* })
        }
    }
}

struct Lister<'a> {
    names: &'a Names,
    module: &'a Name,
    entries: &'a mut BTreeMap<Name, Entry>,
}

impl Lister<'_> {
    fn line(&self, declaration: TokenStream) -> String {
        self.names.line(self.module, declaration)
    }

    /// A member of a trait or an impl, or a variant, which can be formatted only inside its item.
    fn inside(&self, head: TokenStream, member: TokenStream) -> String {
        let line = self.line(quote!(#head { #member }));
        let inner = &line[line.find('{').unwrap() + 1..line.len() - 1];
        inner.trim().to_owned()
    }

    fn item(&mut self, item: &Item) {
        if let Item::Impl(block) = item {
            return self.impl_block(block);
        }
        let Some((visibility, name)) = definition(item) else {
            return;
        };
        let (name, attributes) = (child(self.module, name), attributes(item));
        if !self.names.exports.contains_key(&name) || !is_public(visibility, &attributes) {
            return;
        }
        let (marks, head) = (marks(&attributes), head(item));
        let mut declaration = vec![self.line(quote!(#marks #head))];
        declaration.extend(self.contents(item));
        let entry = self.entries.entry(name).or_default();
        entry.declaration.extend(declaration);
        let derived = derives(&attributes);
        entry
            .traits
            .extend(derived.iter().filter_map(|path| segments(path).pop()));
    }

    /// The variants of an enum, or the members of a trait.
    fn contents(&self, item: &Item) -> Vec<String> {
        match item {
            Item::Enum(item) => {
                let variants = item
                    .variants
                    .iter()
                    .filter(|variant| !has(&variant.attrs, "doc(hidden)"));
                let lines = variants.map(|variant| {
                    let (marks, name) = (marks(&variant.attrs), &variant.ident);
                    let fields = fields(&variant.fields, true);
                    let value = variant
                        .discriminant
                        .as_ref()
                        .map(|(_, value)| quote!(= #value));
                    self.inside(quote!(enum E), quote!(#marks #name #fields #value))
                });
                lines.collect()
            }
            Item::Trait(item) => {
                let members = item.items.iter().filter_map(trait_member);
                let lines = members.map(|member| self.inside(quote!(trait T), member));
                Vec::from_iter(lines.collect::<BTreeSet<_>>())
            }
            _ => Vec::new(),
        }
    }

    fn impl_block(&mut self, block: &ItemImpl) {
        let ItemImpl {
            generics, self_ty, ..
        } = block;
        let (marks, bounds) = (marks(&block.attrs), &generics.where_clause);
        let owner = self.names.item(self.module, self_ty);
        let bound = block.trait_.as_ref().map(|(path, _)| path);
        let bound_name = bound.map(|path| self.names.scopes.resolve(self.module, &segments(path)));
        let mut named = owner.iter().chain(&bound_name);
        if has(&block.attrs, "doc(hidden)") || !named.all(|name| self.names.is_reachable(name)) {
            return;
        }
        let is_ours = |name: &&Name| name[0] == self.module[0];
        let home = owner.iter().chain(&bound_name).find(is_ours);
        let is_plain = marks.is_empty()
            && generics.type_params().next().is_none()
            && home == owner.as_ref()
            && matches!(&**self_ty, Type::Path(_));
        let members = block
            .items
            .iter()
            .filter_map(|member| impl_member(member, bound.is_some()));
        let members: Vec<_> = members.collect();
        let head = match bound {
            Some(bound) => quote!(#marks impl #generics #bound for #self_ty #bounds),
            None => quote!(#marks impl #generics #self_ty #bounds),
        };
        let mut entry = self
            .entries
            .remove(home.unwrap_or(&Name::new()))
            .unwrap_or_default();
        if bound.is_none() {
            let condition = match is_plain {
                true => String::new(),
                false => self.line(quote!(#head {})).replace(" {}", ": "),
            };
            let lines = members
                .into_iter()
                .map(|member| self.inside(quote!(trait T), member));
            entry
                .members
                .extend(lines.map(|line| condition.clone() + &line));
        } else {
            let line = self.line(quote!(#head { #(#members)* }));
            match bound.and_then(|path| path.segments.last()) {
                // Such as `impl From<Private> for Public`.
                _ if line.split('{').next().unwrap().contains("unnameable::") => {}
                Some(last) if is_plain && members.is_empty() && last.arguments.is_none() => {
                    entry.traits.insert(last.ident.to_string());
                }
                _ => _ = entry.members.insert(line),
            }
        }
        self.entries
            .insert(home.cloned().unwrap_or_default(), entry);
    }
}

/// An item without its body, its value or its members.
fn head(item: &Item) -> TokenStream {
    match item {
        Item::Const(syn::ItemConst { ident, ty, .. }) => quote!(const #ident: #ty = _;),
        Item::Static(syn::ItemStatic { ident, ty, .. }) => quote!(static #ident: #ty = _;),
        Item::Fn(syn::ItemFn { sig, .. }) => quote!(#sig {}),
        Item::Mod(syn::ItemMod { ident, .. }) => quote!(mod #ident;),
        Item::Type(syn::ItemType {
            ident,
            generics,
            ty,
            ..
        }) => quote!(type #ident #generics = #ty;),
        Item::Enum(syn::ItemEnum {
            ident, generics, ..
        }) => {
            let bounds = &generics.where_clause;
            quote!(enum #ident #generics #bounds {})
        }
        Item::Struct(item) => {
            let (name, generics, fields) =
                (&item.ident, &item.generics, fields(&item.fields, false));
            let bounds = &generics.where_clause;
            match fields.to_string().starts_with('{') {
                true => quote!(struct #name #generics #bounds #fields),
                false => quote!(struct #name #generics #fields #bounds;),
            }
        }
        Item::Trait(item) => {
            let mut item = item.clone();
            (item.attrs, item.vis, item.items) =
                (Vec::new(), syn::Visibility::Inherited, Vec::new());
            quote!(#item)
        }
        _ => panic!("cannot list `{}`", quote!(#item)),
    }
}

/// A provided method keeps an empty body, and a provided constant a `_`.
fn trait_member(member: &TraitItem) -> Option<TokenStream> {
    let attributes = attributes(member);
    let declaration = match member {
        _ if has(&attributes, "doc(hidden)") => return None,
        TraitItem::Fn(syn::TraitItemFn {
            sig, default: None, ..
        }) => quote!(#sig;),
        TraitItem::Fn(syn::TraitItemFn { sig, .. }) => quote!(#sig {}),
        TraitItem::Const(syn::TraitItemConst {
            ident, ty, default, ..
        }) => {
            let value = default.as_ref().map(|_| quote!(= _));
            quote!(const #ident: #ty #value;)
        }
        TraitItem::Type(member) => {
            let mut member = member.clone();
            member.attrs.clear();
            quote!(#member)
        }
        _ => panic!("cannot list `{}`", quote!(#member)),
    };
    let marks = marks(&attributes);
    Some(quote!(#marks #declaration))
}

/// Of a trait's impl only the types are listed, since the trait gives the rest.
fn impl_member(member: &ImplItem, of_trait: bool) -> Option<TokenStream> {
    let attributes = attributes(member);
    let declaration = match member {
        _ if has(&attributes, "cfg(test)") => return None,
        ImplItem::Type(syn::ImplItemType {
            ident,
            generics,
            ty,
            ..
        }) => quote!(type #ident #generics = #ty;),
        _ if of_trait => return None,
        ImplItem::Fn(syn::ImplItemFn { vis, sig, .. }) if is_public(vis, &attributes) => {
            quote!(#sig;)
        }
        ImplItem::Const(syn::ImplItemConst { vis, ident, ty, .. })
            if is_public(vis, &attributes) =>
        {
            quote!(const #ident: #ty;)
        }
        _ => return None,
    };
    let marks = marks(&attributes);
    Some(quote!(#marks #declaration))
}
