//! Emits the errors of a spec, with stand-ins for its items, so that one typo is one error.

use ods_spec::{Diagnostics, Source};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};

use super::ident;
use super::op::handle_traits;
use crate::options::Options;

fn compile_error(options: &Options, errors: &Diagnostics) -> TokenStream {
    let report = errors.to_string();
    // rustc writes the first `error: ` itself.
    let report = report.trim_start_matches("error: ").trim_end();
    quote_spanned!(options.spec_span()=> ::core::compile_error!(#report))
}

/// Every item becomes an alias of a type that failed to expand, about which rustc says no more.
pub(crate) fn dialect_stubs(
    options: &Options,
    source: &Source,
    errors: &Diagnostics,
) -> TokenStream {
    let Options {
        name,
        visibility,
        runtime,
        ..
    } = options;
    let (failed, error) = (
        format_ident!("__OdsFailed{name}"),
        compile_error(options, errors),
    );
    let items = ods_spec::outline(source).into_iter();
    let items = items.map(|(_, item)| ident(&item));
    quote! {
        #[doc(hidden)]
        #visibility type #failed = #error;
        #(#[allow(missing_docs)] #visibility type #items = #failed;)*
        impl #runtime::Dialect for #name {
            const NAME: &'static ::core::primitive::str = "";
            const SPEC: &'static ::core::primitive::str = "";
            fn definition() -> &'static #runtime::__private::DialectDefinition {
                ::core::unreachable!()
            }
        }
    }
}

/// `errors` is `None` when the mistake is in the dialect's spec, which reports it.
pub(crate) fn op_stubs(options: &Options, errors: Option<&Diagnostics>) -> TokenStream {
    let Options {
        name,
        runtime,
        dialect,
        ..
    } = options;
    let error = errors.map(|errors| compile_error(options, errors));
    let (error, handle_traits) = (error.iter(), handle_traits(name));
    quote! {
        #(#error;)*
        const _: () = {
            use #runtime::__private as rt;
            #handle_traits
            impl rt::Op for #name {
                const NAME: &'static rt::str = "";
                fn id(self) -> rt::OpId { self.0 }
                fn definition() -> &'static rt::OpDefinition { &rt::GENERATED_OP }
                fn from_id(op: rt::OpId) -> Self { Self(op) }
            }
            impl rt::OpOf<#dialect> for #name {
                const DEFINITION: &'static rt::OpDefinition = &rt::GENERATED_OP;
            }
        };
    }
}
