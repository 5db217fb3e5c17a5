//! Shape inference.

use ods_ir::pass::Pass;
use ods_ir::{Diagnostics, Ir, OpId, Order};

/// Gives each matrix the shape that the spec derives for it. Calls must have been inlined.
#[derive(Clone)]
pub struct InferShapes;

impl Pass for InferShapes {
    fn name(&self) -> &'static str {
        "tile-infer-shapes"
    }

    fn description(&self) -> &'static str {
        "Work out the shape of each matrix"
    }

    fn run(&mut self, ir: &mut Ir, root: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        ir.walk_mut(root, Order::Pre, |ir, op| _ = ir.infer_result_types(op));
        Ok(())
    }
}
