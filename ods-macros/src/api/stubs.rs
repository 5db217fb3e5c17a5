//! Emits the errors of a spec, with stand-ins for its items, so that one typo is one error.

use ods_spec::{Diagnostics, Source};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;

use super::op::handle_traits;
use crate::emitter::ident;
use crate::options::Options;

fn compile_errors(options: &Options, errors: &Diagnostics) -> TokenStream {
    let reports = errors.iter().map(|error| {
        let report = error.to_string();
        // rustc writes `error: ` itself.
        let report = report.trim_start_matches("error: ").trim_end();
        quote_spanned!(options.spec_span()=> ::core::compile_error!(#report);)
    });
    reports.collect()
}

/// Every item is imported from a module that failed to expand, about which rustc says no more.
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
    let failed = format_ident!("__ods_failed_{}", name.unraw().to_string().to_lowercase());
    let errors = compile_errors(options, errors);
    let items = ods_spec::outline(source).into_iter();
    let items = items.map(|item| ident(&item));
    quote! {
        mod #failed { #errors }
        #[allow(unused_imports)]
        #visibility use #failed::{#(#items),*};
        impl #runtime::Dialect for #name {
            const NAME: &'static ::core::primitive::str = "";
            fn definition() -> &'static #runtime::__private::DialectDefinition {
                &#runtime::__private::NO_DIALECT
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
    let errors = errors.map(|errors| compile_errors(options, errors));
    let handle_traits = handle_traits(name);
    quote! {
        #errors
        const _: () = {
            use #runtime::__private as rt;
            #handle_traits
            impl rt::Op for #name {
                const NAME: &'static rt::str = "";
                fn id(self) -> rt::OpId { self.0 }
                fn definition() -> &'static rt::OpDefinition { &rt::NO_OP }
                fn from_id(op: rt::OpId) -> Self { Self(op) }
            }
            impl rt::OpOf<#dialect> for #name {
                const DEFINITION: &'static rt::OpDefinition = &rt::NO_OP;
            }
        };
    }
}
