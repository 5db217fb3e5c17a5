//! Turns a checked model into Rust.
//!
//! Invariant: emitting cannot fail, and the code assumes that the author has shadowed every name.
//! Only structs and enums land in the author's module. The rest is in an unnamed `const`, where `rt`
//! is `ods_ir::__private`.

mod accessors;
mod builder;
mod conditions;
mod declared;
mod dialect;
mod directives;
mod docs;
mod enums;
mod layout;
mod op;
mod parametric;
mod parser;
mod printer;
mod repr;
mod stubs;
mod tables;
mod verifier;

pub(crate) use dialect::{dialect, single_op};
pub(crate) use stubs::{dialect_stubs, op_stubs};

use ods_spec::model::ItemRef;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Path, Visibility};

/// What every part of one derive's output needs to know.
struct Emitter<'a> {
    /// The dialect's namespace.
    namespace: &'a str,
    /// The dialect's struct.
    root: TokenStream,
    /// Whether the dialect's own items are in scope by name, as they are not for `#[derive(Op)]`.
    beside_items: bool,
    visibility: &'a Visibility,
    /// The path of `ods-ir`.
    runtime: &'a Path,
}

/// An item's code.
#[derive(Default)]
struct Code {
    /// What goes in the author's module.
    declarations: TokenStream,
    /// What goes in the unnamed `const`.
    hidden: TokenStream,
}

impl Code {
    fn append(&mut self, other: Self) {
        self.declarations.extend(other.declarations);
        self.hidden.extend(other.hidden);
    }
}

impl Emitter<'_> {
    /// The Rust type of an item. One of another dialect is reached through the dialects' structs,
    /// since a path written in another crate means nothing here.
    fn item(&self, item: &ItemRef) -> TokenStream {
        if item.route.is_empty() && self.beside_items {
            return ident(&item.rust_name).into_token_stream();
        }
        let dialect = item.route.iter().fold(self.root.clone(), |from, &step| {
            let step = index(step);
            quote!(<#from as rt::Used<#step>>::Dialect)
        });
        let number = index(item.number);
        quote!(<#dialect as rt::Item<#number>>::Type)
    }

    /// Lets other dialects reach `item`, whose type is `target`.
    fn export_item(&self, item: &ItemRef, target: &dyn ToTokens) -> TokenStream {
        let (root, number) = (&self.root, index(item.number));
        quote!(impl rt::Item<#number> for #root { type Type = #target; })
    }

    fn wrap(&self, code: Code) -> TokenStream {
        let Code {
            declarations,
            hidden,
        } = code;
        let runtime = self.runtime;
        quote! {
            #declarations
            #[allow(
                dead_code, non_upper_case_globals, unused_qualifications, unused_variables,
                clippy::all, clippy::pedantic, clippy::nursery,
                rustdoc::all
            )]
            const _: () = {
                use #runtime::__private as rt;
                #hidden
            };
        }
    }
}

/// A name from the spec, made raw if it is a keyword.
fn ident(name: &str) -> Ident {
    // `gen` is reserved from edition 2024 on, which syn does not assume.
    if name == "gen" || syn::parse_str::<Ident>(name).is_err() {
        Ident::new_raw(name, Span::call_site())
    } else {
        Ident::new(name, Span::call_site())
    }
}

/// A variable of ours, which a field of the same name cannot capture.
fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// The name of a variant that the model and the runtime share.
fn variant(value: impl std::fmt::Debug) -> Ident {
    Ident::new(&format!("{value:?}"), Span::call_site())
}

fn index(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(rt::Some(#value)),
        None => quote!(rt::None),
    }
}

fn slice<T: ToTokens>(members: impl IntoIterator<Item = T>) -> TokenStream {
    let members = members.into_iter();
    quote!(&[#(#members),*])
}
