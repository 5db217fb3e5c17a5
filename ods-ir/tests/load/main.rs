//! Dialects that are loaded from their specs, and what is quickest to test with one.

mod examples;
mod formats;
mod hooks;
mod items;
mod misread;
mod repeats;
mod rules;
mod uses;

use std::sync::Arc;

use ods_ir::load::Spec;
use ods_ir::{Context, Ir, PrintOptions, Source};

/// A context with the dialect `d`, which has these items.
fn dialect(items: &str) -> Result<Arc<Context>, String> {
    let mut context = Context::new();
    context.allow_unregistered_dialect("t");
    let loaded = context.load([Spec::new("d.ods", format!("dialect d;\n{items}"))]);
    loaded
        .map(|_| context.into())
        .map_err(|error| error.to_string())
}

/// The ops of `text` as they print, after it is verified and found to read back.
#[track_caller]
fn reprint(context: &Arc<Context>, text: &str) -> Result<String, String> {
    let read = |text: &str| {
        let (ir, module) = Ir::parse(Arc::clone(context), Source::new("in.mlir", text))?;
        ir.verify(module)?;
        let mut generic = Vec::new();
        ir.print(module, &PrintOptions::new().generic(true), &mut generic)
            .unwrap();
        let mut custom = Vec::new();
        ir.print(module, &PrintOptions::new(), &mut custom).unwrap();
        Ok::<_, ods_ir::Diagnostics>([custom, generic].map(|text| String::from_utf8(text).unwrap()))
    };
    let printed =
        read(text).map_err(|errors| errors.iter().next().unwrap().message().to_owned())?;
    assert_eq!(read(&printed[0]).unwrap(), printed);
    let inner = printed[0]
        .lines()
        .filter_map(|line| line.strip_prefix("  "));
    Ok(inner.collect::<Vec<_>>().join("\n"))
}
