//! Carries specs from one derive to another.
//!
//! A macro cannot read another crate, so each dialect exports a `macro_rules!` under its struct's
//! name. Called with a [`Job`], it appends its spec, with the specs that it uses, and calls us back.

use std::hash::{DefaultHasher, Hash, Hasher};

use ods_spec::Source;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{LitStr, Path};

use crate::options::{Derive, Options};

/// A derive that may still be waiting for other dialects' specs.
pub(crate) struct Job {
    pub(crate) derive: Derive,
    /// The struct, as the derive received it.
    pub(crate) input: TokenStream,
    /// The derive's own text, with no uses filled in.
    pub(crate) own: Source,
    /// The specs handed over so far.
    pub(crate) received: Vec<Source>,
}

impl Job {
    /// Asks the dialect at `path` for its spec.
    pub(crate) fn ask(&self, path: &Path, runtime: &Path) -> TokenStream {
        let derive = format_ident!("{}", format!("{:?}", self.derive));
        let input = &self.input;
        let sources = [&self.own].into_iter().chain(&self.received).map(encode);
        quote!(#path! { #runtime::__private::resume, #derive { #input } #(#sources)* })
    }
}

impl Parse for Job {
    fn parse(tokens: ParseStream<'_>) -> syn::Result<Self> {
        let is_op = tokens.parse::<Ident>()? == "Op";
        let input;
        syn::braced!(input in tokens);
        let mut job = Self {
            derive: if is_op { Derive::Op } else { Derive::Dialect },
            input: input.parse()?,
            own: decode(tokens)?,
            received: Vec::new(),
        };
        while !tokens.is_empty() {
            job.received.push(decode(tokens)?);
        }
        Ok(job)
    }
}

/// The macro through which other derives get `source`.
pub(crate) fn export(options: &Options, source: &Source) -> TokenStream {
    let Options {
        name, visibility, ..
    } = options;
    // Exported macros share the crate's root, so equal specs in two modules need different names.
    let mut hasher = DefaultHasher::new();
    // Only the debug text of a span tells two expansions of one `macro_rules!` apart.
    let expansion = format!("{:?}", Span::call_site());
    let place = name.span().unwrap();
    (
        &source.text,
        place.file(),
        place.line(),
        place.column(),
        expansion,
    )
        .hash(&mut hasher);
    let exported = format_ident!("__ods_{}_{:016x}", name, hasher.finish());
    let source = encode(source);
    quote! {
        #[doc(hidden)]
        #[macro_export]
        #[allow(non_local_definitions)]
        macro_rules! #exported {
            ($resume:path, $($job:tt)*) => { $resume! { $($job)* #source } };
        }
        #[doc(hidden)]
        #[allow(unused_imports)]
        #visibility use #exported as #name;
    }
}

fn encode(source: &Source) -> TokenStream {
    let Source { name, text, uses } = source;
    let paths = uses.iter().map(|(path, _)| path);
    let used = uses.iter().map(|(_, used)| encode(used));
    quote!([#name #text #(#paths #used)*])
}

fn decode(tokens: ParseStream<'_>) -> syn::Result<Source> {
    let fields;
    syn::bracketed!(fields in tokens);
    let string = || fields.parse().map(|literal: LitStr| literal.value());
    let mut source = Source {
        name: string()?,
        text: string()?,
        uses: Vec::new(),
    };
    while !fields.is_empty() {
        source.uses.push((string()?, decode(&fields)?.into()));
    }
    Ok(source)
}
