//! What every part of one derive's output needs to know, and small pieces of Rust.
//!
//! Invariant: emitting cannot fail, and the code assumes that the author has shadowed every name.
//! Only structs and enums land in the author's module. The rest is in an unnamed `const`, where `rt`
//! is `ods_ir::__private` and `__ods` is `ods_program`.

use std::cell::RefCell;
use std::collections::HashSet;

use ods_spec::model::{Dialect, ItemRef, Link};
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Path, Visibility};

/// What every part of one derive's output needs to know.
pub(crate) struct Emitter<'a> {
    pub dialect: &'a Dialect,
    /// The dialect's struct.
    pub root: TokenStream,
    /// Whether the dialect's own items are in scope by name, as they are not for `#[derive(Op)]`.
    pub beside_items: bool,
    pub visibility: &'a Visibility,
    /// The path of `ods-ir`.
    pub runtime: &'a Path,
    /// Each link that has been written, with the type that holds it. Only hooks that are used need
    /// to be implemented.
    pub used: RefCell<HashSet<(&'static str, Link)>>,
}

/// An item's code.
#[derive(Default)]
pub(crate) struct Code {
    /// What goes in the author's module.
    pub declarations: TokenStream,
    /// What goes in the unnamed `const`.
    pub hidden: TokenStream,
}

impl Code {
    pub(crate) fn append(&mut self, other: Self) {
        self.declarations.extend(other.declarations);
        self.hidden.extend(other.hidden);
    }
}

impl Emitter<'_> {
    /// The Rust type of an item. One of another dialect is reached through the dialects' structs,
    /// since a path written in another crate means nothing here.
    pub(crate) fn item(&self, item: &ItemRef) -> TokenStream {
        if item.route.is_empty() && self.beside_items {
            return ident(&item.rust_name).into_token_stream();
        }
        let dialect = item.route.iter().fold(self.root.clone(), |from, &step| {
            let step = index(step);
            quote!(<#from as rt::Used<#step>>::Dialect)
        });
        let number = index(item.number);
        quote!(<#dialect as rt::Export<#number>>::Type)
    }

    /// Lets other dialects reach `item`, whose type is `target`.
    pub(crate) fn export_item(&self, item: &ItemRef, target: &dyn ToTokens) -> TokenStream {
        let (root, number) = (&self.root, index(item.number));
        quote!(impl rt::Export<#number> for #root { type Type = #target; })
    }

    pub(crate) fn wrap(&self, code: Code) -> TokenStream {
        let Code {
            declarations,
            hidden,
        } = code;
        let runtime = self.runtime;
        quote! {
            #declarations
            #[allow(
                dead_code, non_upper_case_globals, unused_imports, unused_qualifications, unused_variables,
                clippy::all, clippy::pedantic, clippy::nursery,
                rustdoc::all
            )]
            const _: () = {
                use #runtime::__private::{self as rt, program as __ods};
                #hidden
            };
        }
    }
}

/// A name from the spec, made raw if it is a keyword.
pub(crate) fn ident(name: &str) -> Ident {
    // `gen` is reserved from edition 2024 on, which syn does not assume.
    if name == "gen" || syn::parse_str::<Ident>(name).is_err() {
        Ident::new_raw(name, Span::call_site())
    } else {
        Ident::new(name, Span::call_site())
    }
}

/// A variable of ours, which a field of the same name cannot capture.
pub(crate) fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

pub(crate) fn index(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

pub(crate) fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(rt::Some(#value)),
        None => quote!(rt::None),
    }
}
