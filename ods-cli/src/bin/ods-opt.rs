//! `ods-opt`: reads, verifies, transforms and prints MLIR text, with the shipped dialects.

use std::process::ExitCode;

use ods_dialects::{arith, cf, func, scf, shape, tf_device, tf_executor, tf_type, tfr};
use ods_ir::opt::Tool;

fn main() -> ExitCode {
    Tool::new("ods-opt")
        .version(env!("CARGO_PKG_VERSION"))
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
        // Every TensorFlow graph has ops of `tf`.
        .allow_unregistered_dialect("tf")
        .main()
}
