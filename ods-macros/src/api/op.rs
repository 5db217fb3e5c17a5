//! Emits an op's handle.

use ods_spec::model::Op;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::docs::doc;
use crate::emitter::{Code, Emitter, ident, local};
use crate::program::definition_name;

/// What makes `handle` a `Copy` wrapper around one id.
pub(super) fn handle_traits(handle: &Ident) -> TokenStream {
    let name = handle.to_string();
    let (other, state, out) = (local("other"), local("state"), local("formatter"));
    quote! {
        impl rt::Copy for #handle {}
        impl rt::Clone for #handle {
            #[inline]
            fn clone(&self) -> Self { *self }
        }
        impl rt::Eq for #handle {}
        impl rt::PartialEq for #handle {
            #[inline]
            fn eq(&self, #other: &Self) -> rt::bool { self.0 == #other.0 }
        }
        impl rt::Hash for #handle {
            fn hash<H: rt::Hasher>(&self, #state: &mut H) { rt::Hash::hash(&self.0, #state) }
        }
        impl rt::fmt::Debug for #handle {
            #[inline]
            fn fmt(&self, #out: &mut rt::fmt::Formatter<'_>) -> rt::fmt::Result {
                rt::debug_handle(#out, #name, &self.0)
            }
        }
    }
}

impl Emitter<'_> {
    pub(crate) fn op(&self, op: &Op) -> Code {
        let (handle, visibility, runtime) = (ident(&op.rust_name), self.visibility, self.runtime);
        let doc = doc(&op.doc, || {
            format!("The op `{}.{}`.", self.dialect.name, op.mnemonic)
        });
        Code {
            declarations: quote! {
                #doc
                #[allow(clippy::all, clippy::pedantic, rustdoc::all)]
                #visibility struct #handle(#runtime::OpId);
            },
            hidden: self.op_on(op, &handle),
        }
    }

    /// Everything but the struct.
    pub(crate) fn op_on(&self, op: &Op, handle: &Ident) -> TokenStream {
        let (definition, id) = (definition_name(op), local("op"));
        let name = format!("{}.{}", self.dialect.name, op.mnemonic);
        let value = self.op_definition(op, handle);
        let (builder, accessors) = (self.builder(op, &definition), self.accessors(op));
        let handle_traits = handle_traits(handle);
        quote! {
            static #definition: rt::OpDefinition = #value;
            #handle_traits
            impl rt::Op for #handle {
                const NAME: &'static rt::str = #name;
                #[inline]
                fn id(self) -> rt::OpId { self.0 }
                #[inline]
                fn definition() -> &'static rt::OpDefinition { &#definition }
                #[inline]
                fn from_id(#id: rt::OpId) -> Self { Self(#id) }
            }
            impl #handle {
                #builder
                /// The op behind this handle.
                #[inline]
                #[must_use]
                pub fn id(self) -> rt::OpId { self.0 }
                #accessors
            }
        }
    }
}
