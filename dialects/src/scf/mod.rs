//! The `scf` dialect: conditionals and loops that hold their bodies as regions.
//!
//! The hooks here check what `flow` cannot say.

mod control;
mod parallel;
mod simplify;
mod switch;
mod to_cf;

use ods_ir::hooks::{Verify, VerifyRegions};
use ods_ir::{Builder, Diagnostic, Ir, Op, OpId, RegionId, Value};
pub use to_cf::ConvertScfToCf;

/// The `scf` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/scf/scf.ods", local_hooks)]
pub struct Scf;

fn last_op(ir: &Ir, region: RegionId) -> Option<OpId> {
    ir.last_op(ir.entry_block(region)?)
}

fn terminator<T: Op>(ir: &Ir, region: RegionId) -> Option<T> {
    ir.cast(last_op(ir, region)?)
}

impl Verify for IfOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        if !self.results(ir).is_empty() && ir.entry_block(self.else_region(ir)).is_none() {
            return Err(ir.op_error(self.id(), "must have an else block if defining values"));
        }
        Ok(())
    }
}

impl ForOp {
    /// Builds a whole loop, where [`ForOp::new`] leaves the body empty.
    ///
    /// `turn` fills the body. It is given the counter and the carried values, which start as
    /// `inits`, and returns those for the next turn.
    pub fn with_body(
        builder: &mut Builder<'_>,
        lower_bound: Value,
        upper_bound: Value,
        step: Value,
        inits: &[Value],
        turn: impl FnOnce(&mut Builder<'_>, Value, &[Value]) -> Vec<Value>,
    ) -> Self {
        let (types, location) = (builder.types_of(inits), builder.current_location());
        let op = Self::new(builder, lower_bound, upper_bound, step, inits, &types);
        let body = builder
            .entry_block(op.region(builder))
            .expect("`new` makes one");
        let counter_type = builder.type_of(step);
        let mut argument = |ty| builder.add_argument(body, ty, location);
        let counter = argument(counter_type);
        let carried: Vec<_> = types.into_iter().map(argument).collect();
        builder.within(body, |builder| {
            let next = turn(builder, counter, &carried);
            YieldOp::new(builder, &next);
        });
        op
    }
}

impl Verify for ForOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        if self.init_args(ir).len() != self.results(ir).len() {
            return Err(ir.op_error(
                self.id(),
                "mismatch in number of loop-carried values and defined values",
            ));
        }
        if self.induction_var(ir).is_none() {
            let message = "expected an induction variable as the first argument of the body";
            return Err(ir.op_error(self.id(), message));
        }
        Ok(())
    }
}

impl VerifyRegions for ForOp {
    fn verify_regions(self, ir: &Ir) -> Result<(), Diagnostic> {
        if self.induction_var(ir).map(|counter| ir.type_of(counter))
            != Some(ir.type_of(self.step(ir)))
        {
            let message = "expected induction variable to be same type as bounds and step";
            return Err(ir.op_error(self.id(), message));
        }
        Ok(())
    }
}

impl WhileOp {
    fn verify_end<T: Op>(self, ir: &Ir, name: &str, region: RegionId) -> Result<(), Diagnostic> {
        let Some(end) = last_op(ir, region).filter(|&end| !ir.is::<T>(end)) else {
            return Ok(());
        };
        let message = format!(
            "expects the '{name}' region to terminate with '{}'",
            T::NAME
        );
        Err(ir
            .op_error(self.id(), message)
            .with_note(ir.location(end), "terminator here"))
    }
}

impl Verify for WhileOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        self.verify_end::<ConditionOp>(ir, "before", self.before(ir))?;
        self.verify_end::<YieldOp>(ir, "after", self.after(ir))
    }
}
