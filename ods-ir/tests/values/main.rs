//! Types, attributes and the numbers in them, through the public API.

mod arithmetic;
mod bodies;
mod built;
mod errors;
mod files;
#[cfg(debug_assertions)]
mod foreign_ids;
mod invalid;
mod library;
mod limits;
mod properties;
mod sharing;
mod spelling;

use std::sync::Arc;

use ods_ir::{Context, Ir, PrintOptions, Source};

/// A context that accepts any dialect.
fn context() -> Context {
    let mut ctx = Context::new();
    ctx.allow_unregistered_dialects(true);
    ctx
}

/// Reads a file and prints it, or gives its first error's message.
fn reprint(text: &str, options: &PrintOptions) -> Result<String, String> {
    let (ir, module) = Ir::parse(Arc::new(context()), Source::new("in.mlir", text))
        .map_err(|errors| errors[0].message().to_owned())?;
    let mut output = Vec::new();
    ir.print(module, options, &mut output).unwrap();
    Ok(String::from_utf8(output).unwrap())
}

/// An op that holds `attribute`.
fn holding(attribute: &str) -> String {
    format!("\"t.op\"() {{a = {attribute}}} : () -> ()\n")
}
