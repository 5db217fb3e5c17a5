//! The one list of every shipped dialect and pass.

use ods_ir::opt::Tool;

use crate::{
    affine, arith, cf, chlo, func, index, math, memref, quant, scf, shape, stablehlo, tensor,
    tf_device, tf_executor, tf_type, tfr, ub, vector,
};

/// A tool called `name` that knows what `ods-opt` does. Add your own dialects and passes to it.
///
/// ```
/// let context = ods_dialects::tool("my-opt").context();
/// assert!(context.dialects().any(|name| name == "tf_executor"));
/// ```
#[must_use]
pub fn tool(name: impl Into<String>) -> Tool {
    Tool::new(name)
        .dialect::<affine::Affine>()
        .dialect::<arith::Arith>()
        .dialect::<cf::Cf>()
        .dialect::<chlo::Chlo>()
        .dialect::<func::Func>()
        .dialect::<index::Index>()
        .dialect::<math::Math>()
        .dialect::<memref::MemRef>()
        .dialect::<quant::Quant>()
        .dialect::<scf::Scf>()
        .dialect::<shape::Shape>()
        .dialect::<stablehlo::Stablehlo>()
        .dialect::<tensor::Tensor>()
        .dialect::<tf_device::TfDevice>()
        .dialect::<tf_executor::TfExecutor>()
        .dialect::<tf_type::TfType>()
        .dialect::<tfr::Tfr>()
        .dialect::<ub::Ub>()
        .dialect::<vector::Vector>()
        .pass(affine::LowerAffine::default())
        .pass(scf::ConvertScfToCf::default())
        .pass(tf_device::passes::ClusterOutlining::default())
        .pass(tf_device::passes::LaunchOutlining::default())
        .pass(tf_device::passes::LaunchToDeviceAttribute::default())
        .pass(tf_device::passes::ParallelExecuteToIslands::default())
        .pass(tf_device::passes::ReplicateToIsland::default())
        .pass(tf_executor::passes::ExecutorToFunctional::default())
        .pass(tf_executor::passes::FunctionalToExecutor::default())
        .pass(tf_executor::passes::IslandCoarsening::default())
        .pass(tfr::passes::Decompose::default())
        .pass(tfr::passes::RaiseToTf::default())
        // Every TensorFlow graph has ops of `tf`.
        .allow_unregistered_dialect("tf")
}
