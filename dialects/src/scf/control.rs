//! Says where control goes when operands are constants, and which loops are sure to end.

use ods_ir::hooks::{Choose, Speculate};
use ods_ir::meaning::Destination;
use ods_ir::{Ir, Value};

use super::{ConditionOp, ForOp, IfOp, WhileOp};

fn truth(ir: &Ir, condition: Value) -> Option<bool> {
    ir.constant(condition)?.as_bool(ir)
}

impl Choose for IfOp {
    fn choose(self, ir: &Ir) -> Option<Destination> {
        Some(Destination::Region(match truth(ir, self.condition(ir))? {
            true => self.then_region(ir),
            false => self.else_region(ir),
        }))
    }
}

impl Choose for ForOp {
    fn choose(self, ir: &Ir) -> Option<Destination> {
        let (lower, upper) = (self.lower_bound(ir), self.upper_bound(ir));
        if lower == upper {
            return Some(Destination::Results);
        }
        let (lower, upper) = (
            ir.constant(lower)?.as_integer(ir)?,
            ir.constant(upper)?.as_integer(ir)?,
        );
        let order = match self.unsigned_cmp(ir) {
            true => lower.unsigned_cmp(upper),
            false => lower.signed_cmp(upper),
        };
        Some(match order.is_lt() {
            true => Destination::Region(self.region(ir)),
            false => Destination::Results,
        })
    }
}

impl Speculate for ForOp {
    /// With a step of one, the counter cannot pass the upper bound and wrap around.
    fn is_speculatable(self, ir: &Ir) -> bool {
        let step = ir
            .constant(self.step(ir))
            .and_then(|step| step.as_integer(ir));
        step.is_some_and(|step| step.is_one())
    }
}

impl Choose for ConditionOp {
    fn choose(self, ir: &Ir) -> Option<Destination> {
        let holder: WhileOp = ir.cast(ir.parent_op(self.id())?)?;
        Some(match truth(ir, self.condition(ir))? {
            true => Destination::Region(holder.after(ir)),
            false => Destination::Results,
        })
    }
}
