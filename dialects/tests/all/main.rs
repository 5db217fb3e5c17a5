//! The tests of every shipped dialect, in one binary so that they link once.

mod bytecode;
mod examples;
mod folders;
mod folding;
mod random;
mod stablehlo;
mod tensorflow;

use std::sync::Arc;

use ods_ir::opt::Tool;
use ods_ir::{Context, Ir, OpId, Source};

/// A tool like `ods-opt`.
fn tool() -> Tool {
    ods_dialects::tool("ods-opt")
}

/// A context with the same dialects.
fn context() -> Arc<Context> {
    Arc::new(tool().context())
}

/// Parses and verifies `text`, which must be valid.
#[track_caller]
fn parse(context: &Arc<Context>, text: &str) -> (Ir, OpId) {
    let parsed = Ir::parse(context.clone(), Source::new("test.mlir", text));
    let verified = parsed.and_then(|(ir, module)| ir.verify(module).map(|()| (ir, module)));
    verified.unwrap_or_else(|errors| panic!("{errors}\nin\n{text}"))
}
