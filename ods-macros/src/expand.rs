//! The steps of a derive: read the spec, collect the specs that it uses, check, emit.

use ods_spec::{InlineOp, InlineOpError, Source};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{LitStr, Path};

use crate::api::stubs;
use crate::handover::{self, Job};
use crate::options::{Derive, Options};
use crate::{output, spec_file};

pub(crate) fn start(derive: Derive, input: TokenStream) -> syn::Result<TokenStream> {
    let options = Options::read(derive, input.clone())?;
    let mut own = Source {
        name: format!("inline spec of {}", options.name),
        text: String::new(),
        uses: Vec::new(),
    };
    let mut tracking = TokenStream::new();
    match (&options.spec, &options.inline) {
        (Some(written), None) => {
            let file = spec_file::read(written)?;
            let path = file.absolute;
            tracking = quote!(
                const _: &[::core::primitive::u8] = ::core::include_bytes!(#path);
            );
            (own.name, own.text) = (file.name, file.text);
        }
        (None, Some(inline)) => own.text = inline.value(),
        (None, None) if derive == Derive::Op => {}
        _ => {
            let message = "give either `#[ods(spec = \"FILE.ods\")]` or `#[ods(inline = \"...\")]`";
            return Err(syn::Error::new(options.spec_span(), message));
        }
    }
    let job = Job {
        derive,
        input,
        own,
        received: Vec::new(),
    };
    let rest = advance(&job).unwrap_or_else(syn::Error::into_compile_error);
    Ok(quote!(#tracking #rest))
}

/// Asks for the next spec that the job needs, or emits its code if it has them all.
pub(crate) fn advance(job: &Job) -> syn::Result<TokenStream> {
    let options = Options::read(job.derive, job.input.clone())?;
    match job.derive {
        Derive::Dialect => advance_dialect(job, &options),
        Derive::Op => advance_op(job, &options),
    }
}

fn advance_dialect(job: &Job, options: &Options) -> syn::Result<TokenStream> {
    let written = ods_spec::used_paths(&job.own.text);
    let paths = written
        .iter()
        .map(|path| LitStr::new(path, options.spec_span()).parse())
        .collect::<syn::Result<Vec<Path>>>()?;
    if let Some(next) = paths.get(job.received.len()) {
        return Ok(job.ask(next, &options.runtime));
    }
    let source = Source {
        uses: written
            .into_iter()
            .zip(job.received.iter().cloned().map(Into::into))
            .collect(),
        ..job.own.clone()
    };
    let code = match ods_spec::check(&source) {
        Ok(dialect) => output::dialect(options, &dialect, &paths, &source.text),
        Err(errors) => stubs::dialect_stubs(options, &source, &errors),
    };
    let export = handover::export(options, &source);
    Ok(quote!(#export #code))
}

fn advance_op(job: &Job, options: &Options) -> syn::Result<TokenStream> {
    let Some(dialect) = &options.dialect else {
        let message = "say which dialect this op belongs to: `#[ods(dialect = MyDialect)]`";
        return Err(syn::Error::new(options.name.span(), message));
    };
    let Some(source) = job.received.first() else {
        return Ok(job.ask(dialect, &options.runtime));
    };
    let inline = InlineOp {
        name: options.name.to_string(),
        mnemonic: options.mnemonic.as_ref().map(LitStr::value),
        doc: options.doc.clone(),
        traits: options.traits.to_token_stream().to_string(),
        body: job.own.text.clone(),
    };
    Ok(match ods_spec::check_op(source, &inline) {
        Ok(model) => output::single_op(options, dialect, &model),
        Err(InlineOpError::Op(errors)) => stubs::op_stubs(options, Some(&errors)),
        // The dialect's own derive reports the mistakes in its spec.
        Err(InlineOpError::Dialect) => stubs::op_stubs(options, None),
    })
}
