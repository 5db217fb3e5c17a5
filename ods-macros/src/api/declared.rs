//! Emits the structs on which an author implements the hooks of traits, constraints and directives.

use ods_spec::model::{NamedConstraint, Trait, TraitKind, TraitParameter};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::docs::doc;
use crate::emitter::{Code, Emitter, ident};

impl Emitter<'_> {
    pub(crate) fn declared_trait(&self, declared: &Trait) -> Code {
        let (name, runtime) = (ident(&declared.item.rust_name), self.runtime);
        let full_name = &declared.full_name;
        let full_name = quote!(const FULL_NAME: &'static rt::str = #full_name;);
        if declared.kind == TraitKind::Interface {
            let export = self.export_item(&declared.item, &quote!(dyn #name));
            return Code {
                declarations: TokenStream::new(),
                hidden: quote!(#export impl rt::Interface for dyn #name { #full_name }),
            };
        }
        let fields = declared.parameters.iter().map(|(parameter, kind)| {
            let ty = match kind {
                TraitParameter::Value => quote!(#runtime::Value),
                TraitParameter::String => quote!(&'static ::core::primitive::str),
                TraitParameter::Integer => quote!(::core::primitive::i64),
            };
            let (doc, parameter) = (
                format!("The op's argument for `{parameter}`."),
                ident(parameter),
            );
            quote!(#[doc = #doc] pub #parameter: #ty)
        });
        let body = match declared.parameters[..] {
            [] => quote!(;),
            _ => quote!({ #(#fields),* }),
        };
        let doc = doc(&declared.doc, || format!("The trait `{name}`."));
        let export = self.export_item(&declared.item, &name);
        Code {
            declarations: self.hook_struct(&doc, &name, &body),
            hidden: quote!(#export impl rt::DeclaredTrait for #name { #full_name }),
        }
    }

    pub(crate) fn constraint(&self, constraint: &NamedConstraint) -> Code {
        let Some(item) = &constraint.hook else {
            return Code::default();
        };
        let name = ident(&item.rust_name);
        let doc = doc(&constraint.doc, || format!("The constraint `{name}`."));
        Code {
            declarations: self.hook_struct(&doc, &name, &quote!(;)),
            hidden: self.export_item(item, &name),
        }
    }

    pub(crate) fn custom_directive(&self, name: &str) -> Code {
        let doc = format!("The directive `custom<{name}>`.");
        Code {
            declarations: self.hook_struct(&quote!(#[doc = #doc]), &ident(name), &quote!(;)),
            hidden: TokenStream::new(),
        }
    }

    fn hook_struct(&self, doc: &TokenStream, name: &Ident, body: &TokenStream) -> TokenStream {
        let visibility = self.visibility;
        quote! {
            #doc
            #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
            #[allow(dead_code, clippy::all, clippy::pedantic, rustdoc::all)]
            #visibility struct #name #body
        }
    }
}
