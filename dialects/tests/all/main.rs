//! The tests of every shipped dialect, in one binary so that they link once.

mod examples;
mod folders;
mod folding;
mod random;
mod tensorflow;

use std::sync::Arc;

use ods_dialects::{arith, cf, func, scf, shape, tf_device, tf_executor, tf_type, tfr};
use ods_ir::opt::Tool;
use ods_ir::{Context, Ir, OpId, Source};

/// A tool like `ods-opt`.
fn tool() -> Tool {
    Tool::new("ods-opt")
        .dialect::<arith::Arith>()
        .dialect::<cf::Cf>()
        .dialect::<func::Func>()
        .dialect::<scf::Scf>()
        .dialect::<shape::Shape>()
        .dialect::<tf_device::TfDevice>()
        .dialect::<tf_executor::TfExecutor>()
        .dialect::<tf_type::TfType>()
        .dialect::<tfr::Tfr>()
        .pass(tf_device::passes::ClusterOutlining::default())
        .pass(tf_device::passes::LaunchOutlining::default())
        .pass(tf_device::passes::LaunchToDeviceAttribute::default())
        .pass(tf_device::passes::ParallelExecuteToIslands::default())
        .pass(tf_device::passes::ReplicateToIsland::default())
        .pass(tf_executor::passes::ExecutorToFunctional::default())
        .pass(tf_executor::passes::FunctionalToExecutor::default())
        .pass(tf_executor::passes::IslandCoarsening::default())
        .allow_unregistered_dialect("tf")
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
