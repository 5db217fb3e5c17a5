//! The derive macros of ods, which turn a checked spec into Rust.
//!
//! Depend on `ods-ir`, which re-exports them and documents their attributes. This crate is
//! internal, and may change in any release.
//!
//! ```
//! #[derive(ods_ir::Dialect)]
//! #[ods(inline = "dialect toy; op Halt: Terminator { format attr-dict; }")]
//! pub struct Toy;
//!
//! assert_eq!(<HaltOp as ods_ir::Op>::NAME, "toy.halt");
//! ```

mod api;
mod emitter;
mod expand;
mod handover;
mod options;
mod output;
mod program;
mod spec_file;

use options::Derive;
use proc_macro::TokenStream;

/// Generates a dialect from its spec.
#[proc_macro_derive(Dialect, attributes(ods))]
pub fn derive_dialect(input: TokenStream) -> TokenStream {
    finish(expand::start(Derive::Dialect, input.into()))
}

/// Defines one op on the struct that it is applied to.
#[proc_macro_derive(Op, attributes(ods))]
pub fn derive_op(input: TokenStream) -> TokenStream {
    finish(expand::start(Derive::Op, input.into()))
}

/// Continues a derive once another dialect has handed over its spec.
#[doc(hidden)]
#[proc_macro]
pub fn resume(input: TokenStream) -> TokenStream {
    finish(syn::parse(input).and_then(|job| expand::advance(&job)))
}

fn finish(expansion: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    expansion
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
