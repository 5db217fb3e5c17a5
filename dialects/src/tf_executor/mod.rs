//! TensorFlow's dataflow graphs, and the passes that build, coarsen and dissolve them.

mod canonicalize;
pub(crate) mod edit;
pub mod passes;
mod structure;
mod verify;

/// The `tf_executor` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/tf_executor/tf_executor.ods", local_hooks)]
pub struct TfExecutor;
