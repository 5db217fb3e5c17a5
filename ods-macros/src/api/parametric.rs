//! Emits a dialect's type or attribute: its handle, constructor and getters.

use ods_spec::model::Parametric;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::accessors::field_doc;
use super::docs::doc;
use super::op::handle_traits;
use crate::emitter::{Code, Emitter, ident, local};
use crate::program::form_name;

/// Which of the two an item is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sort {
    Type,
    Attribute,
}

impl Emitter<'_> {
    pub(crate) fn parametric(&self, item: &Parametric, sort: Sort) -> Code {
        let (handle, visibility, runtime) =
            (ident(&item.item.rust_name), self.visibility, self.runtime);
        let (context, value, form) = (local("context"), local("value"), form_name(item));
        let (erased, noun, sigil) = match sort {
            Sort::Type => (quote!(Type), "type", '!'),
            Sort::Attribute => (quote!(Attribute), "attribute", '#'),
        };
        let full_name = format!("{sigil}{}.{}", self.dialect.name, item.mnemonic);
        let doc = doc(&item.doc, || format!("The {noun} `{full_name}`."));
        let cast_doc = format!("The {noun} as a `{full_name}`, if it is one.");
        let parameters = format_ident!("{noun}_parameters");
        let getters = item.parameters.iter().enumerate().map(|(at, parameter)| {
            let stored = quote!(#form.#parameters(#context, self.0).and_then(|#value| #value[#at]));
            let read = self.read_field(parameter, &context, &stored);
            let (name, ty) = (ident(&parameter.name.rust), self.output_type(parameter));
            let doc = field_doc(&parameter.name, "parameter");
            quote!(#doc #[must_use] pub fn #name(self, #context: &rt::Context) -> #ty { #read })
        });
        let constructor = self.constructor(item, noun);
        let stored = (sort == Sort::Attribute).then(|| {
            quote! {
                impl rt::AttributeHandle for #handle {
                    fn from_stored(#value: rt::Attribute) -> Self { Self(#value) }
                }
            }
        });
        let definition = self.parametric_definition(item, &handle, noun);
        let (handle_traits, export) = (
            handle_traits(&handle),
            self.export_item(&item.item, &handle),
        );
        Code {
            declarations: quote! {
                #doc
                #[allow(clippy::all, clippy::pedantic, rustdoc::all)]
                #visibility struct #handle(#runtime::#erased);
            },
            hidden: quote! {
                static #form: rt::Form = #definition;
                #handle_traits
                #export
                #stored
                impl rt::ParametricHandle for #handle {
                    fn form() -> &'static rt::Form { &#form }
                }
                impl rt::From<#handle> for rt::#erased {
                    fn from(#value: #handle) -> Self { #value.0 }
                }
                impl #handle {
                    #constructor
                    #[doc = #cast_doc]
                    #[must_use]
                    pub fn cast(#context: &rt::Context, #value: rt::#erased) -> rt::Option<Self> {
                        #form.#parameters(#context, #value).map(|_| Self(#value))
                    }
                    #(#getters)*
                }
            },
        }
    }

    fn constructor(&self, item: &Parametric, noun: &str) -> TokenStream {
        let (context, form) = (local("context"), form_name(item));
        let (intern, doc) = (
            format_ident!("intern_{noun}"),
            format!("Creates the {noun}."),
        );
        if item.parameters.is_empty() {
            return quote! {
                #[doc = #doc]
                #[must_use]
                pub fn new(#context: &rt::Context) -> Self { Self(#form.#intern(#context, &[])) }
            };
        }
        let names: Vec<_> = item
            .parameters
            .iter()
            .map(|p| ident(&p.name.rust))
            .collect();
        let types = item.parameters.iter().map(|p| self.input_type(p));
        let values = item.parameters.iter().zip(&names);
        let values = values.map(|(parameter, name)| self.write_field(parameter, &context, name));
        let parameters = local("parameters");
        quote! {
            #[doc = #doc]
            ///
            /// # Errors
            ///
            /// If the parameters break a constraint or the verify hook, or the format cannot write them.
            pub fn new(
                #context: &rt::Context,
                #(#names: #types),*
            ) -> rt::Result<Self, rt::InvalidParameters> {
                let #parameters = &mut [#(#values),*];
                #form.validate(#context, #parameters)?;
                rt::Ok(Self(#form.#intern(#context, #parameters)))
            }
        }
    }
}
