//! The auto traits that programs rely on, which the snapshots of the API do not show.

use std::error::Error;
use std::thread;

use ods_ir::pass::{PassManager, PassRegistry, PipelineError};
use ods_ir::rewrite::GreedyDriver;
use ods_ir::syntax::ParseError;
use ods_ir::{
    Context, Diagnostic, Diagnostics, Dominance, InvalidParameters, Ir, Mapping, PrintOptions,
    Source, SymbolTables,
};

const fn sent<T: Send>() {}
const fn shared<T: Send + Sync>() {}
const fn boxed<T: Error + Send + Sync + 'static>() {}

const _: () = {
    sent::<PassManager>();
    shared::<(
        Context,
        Ir,
        Source,
        PrintOptions,
        PassRegistry,
        GreedyDriver<'_>,
    )>();
    shared::<(Dominance, SymbolTables, Mapping)>();
    boxed::<Diagnostic>();
    boxed::<Diagnostics>();
    boxed::<InvalidParameters>();
    boxed::<ParseError>();
    boxed::<PipelineError>();
};

#[test]
fn ir_that_one_thread_has_read_prints_on_another() {
    let source = Source::new("in.mlir", "module @shared {}");
    let reader = thread::spawn(|| Ir::parse(Context::new().into(), source));
    let (ir, module) = reader.join().unwrap().unwrap();
    assert_eq!(ir.display(module).to_string(), "module @shared {\n}\n");
}
