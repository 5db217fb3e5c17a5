//! The pass `strip-debuginfo`.

use super::Pass;
use crate::{Diagnostics, Ir, Location, OpId, Order};

/// Makes the location of every op and block argument unknown.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct StripDebugInfo;

impl Pass for StripDebugInfo {
    fn name(&self) -> &'static str {
        "strip-debuginfo"
    }

    fn description(&self) -> &'static str {
        "Make every location unknown"
    }

    fn fork(&self) -> Option<Box<dyn Pass>> {
        Some(Box::new(*self))
    }

    fn run(&mut self, ir: &mut Ir, op: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        ir.walk_mut(op, Order::Pre, |ir, op| {
            ir.set_location(op, Location::UNKNOWN);
            for argument in Vec::from_iter(ir.inner_arguments(op).copied()) {
                ir.set_argument_location(argument, Location::UNKNOWN);
            }
        });
        Ok(())
    }
}
