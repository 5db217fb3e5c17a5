//! Turns a `launch` into a `device` attribute on each op in it.

use ods_ir::pass::{Pass, PassOption};
use ods_ir::{Attribute, Diagnostic, Diagnostics, Ir, Op, OpId, Order};

use super::split::split_islands;
use super::{BRANCH_IDS, legacy_option};
use crate::func::FuncOp;
use crate::tf_device::LaunchOp;
use crate::tf_device::structure::{block, returned};
use crate::tf_executor::IslandOp;
use crate::tf_executor::edit::{producers_first, require_inlinable};

/// `tf-launch-to-device-attribute`: replaces each `launch` by its ops, and gives those of the `tf`
/// dialect its device.
///
/// It fails if one of them already has another device.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LaunchToDeviceAttribute {
    /// If true, the default, islands stay whole. If false, each op in an island gets its own.
    pub legacy_graph_export: bool,
}

impl Default for LaunchToDeviceAttribute {
    fn default() -> Self {
        Self {
            legacy_graph_export: true,
        }
    }
}

impl Pass for LaunchToDeviceAttribute {
    fn name(&self) -> &'static str {
        "tf-launch-to-device-attribute"
    }

    fn description(&self) -> &'static str {
        "Replace each tf_device.launch by a device attribute on its ops"
    }

    fn anchor(&self) -> Option<&'static str> {
        Some(FuncOp::NAME)
    }

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![legacy_option(&mut self.legacy_graph_export)]
    }

    fn run(&mut self, ir: &mut Ir, function: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        for launch in producers_first::<LaunchOp>(ir, function) {
            place_ops(ir, launch)?;
            dissolve(ir, launch)?;
        }
        if !self.legacy_graph_export {
            let islands = ir.find_all::<IslandOp>(function, Order::Post);
            split_islands(ir, &islands);
        }
        Ok(())
    }
}

/// Gives the `tf` ops in a launch its device and its branch ids.
fn place_ops(ir: &mut Ir, launch: LaunchOp) -> Result<(), Diagnostic> {
    let device = launch.device_attr(ir);
    let ids = ir
        .attribute(launch.id(), BRANCH_IDS)
        .filter(|ids| ids.as_bytes(ir).is_some());
    let ops = ir.walk_region(launch.body(ir), Order::Post);
    for op in ops
        .filter(|&op| ir.name(op).starts_with("tf."))
        .collect::<Vec<_>>()
    {
        if let Some(ids) = ids {
            ir.set_attribute(op, BRANCH_IDS, ids);
        }
        match ir.attribute(op, "device") {
            Some(found) if found.as_bytes(ir) == device.as_bytes(ir) => {}
            Some(found) if found.as_bytes(ir) != Some(b"") => {
                return Err(conflict(ir, launch, found));
            }
            _ => ir.set_attribute(op, "device", device),
        }
    }
    Ok(())
}

fn conflict(ir: &Ir, launch: LaunchOp, found: Attribute) -> Diagnostic {
    let message = match found.as_bytes(ir).map(String::from_utf8_lossy) {
        Some(found) => format!(
            "inner op has conflicting 'device' attribute, got '{found}' but expected '{}'",
            launch.device(ir)
        ),
        None => format!(
            "inner op has bad 'device' attribute, got {}",
            found.display(ir)
        ),
    };
    ir.op_error(launch.id(), message)
}

fn dissolve(ir: &mut Ir, launch: LaunchOp) -> Result<(), Diagnostic> {
    require_inlinable(ir, launch.id())?;
    let (results, values) = (
        launch.results(ir).to_vec(),
        returned(ir, launch.body(ir)).to_vec(),
    );
    let mut unmatched = results.iter().enumerate().skip(values.len());
    if let Some((index, _)) = unmatched.find(|&(_, &result)| ir.is_used(result)) {
        return Err(ir.op_error(launch.id(), format!("returns no value for result #{index}")));
    }
    let mut ops: Vec<_> = ir.ops(block(ir, launch.body(ir))).collect();
    ops.pop();
    for op in ops {
        ir.move_op_before(op, launch.id());
    }
    for (result, value) in results.into_iter().zip(values) {
        ir.replace_all_uses(result, value);
    }
    ir.erase_op(launch.id());
    Ok(())
}
