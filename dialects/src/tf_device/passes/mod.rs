//! The passes that lower `tf_device`'s regions to calls, to islands and to attributes.

mod branches;
mod device_name;
mod launch_to_attribute;
mod outlining;
mod parallel_execute;
mod replicate;
mod split;

use ods_ir::pass::PassOption;

pub use launch_to_attribute::LaunchToDeviceAttribute;
pub use outlining::{ClusterOutlining, LaunchOutlining};
pub use parallel_execute::ParallelExecuteToIslands;
pub use replicate::ReplicateToIsland;

/// The attribute that says which branches an op is in, outermost first: `"r0:1,p0:0"`.
const BRANCH_IDS: &str = "_parallel_execution_ids";

fn legacy_option(field: &mut bool) -> PassOption<'_> {
    let description = "Keep islands whole, as TensorFlow's older graph export expects";
    PassOption::new("legacy-graph-export", description, field)
}
