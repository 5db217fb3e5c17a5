//! The `scf` dialect: `if`, `for` and `while`. MLIR's other `scf` ops are not defined.
//!
//! The hooks here check that wherever control passes, the values that it carries fit.

use ods_ir::hooks::{Canonicalize, Verify, VerifyRegions};
use ods_ir::rewrite::Rewriter;
use ods_ir::{Builder, Diagnostic, Ir, Op, OpId, RegionId, Value};

/// The `scf` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/scf/scf.ods")]
pub struct Scf;

/// Some values, and what messages call them.
type Named<'a> = (&'a str, &'a [Value]);

fn last_op(ir: &Ir, region: RegionId) -> Option<OpId> {
    ir.last_op(ir.entry_block(region)?)
}

fn terminator<T: Op>(ir: &Ir, region: RegionId) -> Option<T> {
    ir.cast(last_op(ir, region)?)
}

/// Checks the values that `from`, which is `op` itself or a terminator in it, hands to the place
/// that messages call `to`.
fn verify_edge(
    ir: &Ir,
    op: OpId,
    (from, given): (OpId, &[Value]),
    (to, wanted): Named<'_>,
) -> Result<(), Diagnostic> {
    let problem = if given.len() != wanted.len() {
        let (given, wanted) = (given.len(), wanted.len());
        format!(
            "region branch point has {given} operands, but region successor needs {wanted} inputs"
        )
    } else {
        let types = given
            .iter()
            .zip(wanted)
            .map(|(&a, &b)| (ir.type_of(a), ir.type_of(b)));
        let Some((index, (given, wanted))) = types.enumerate().find(|(_, (a, b))| a != b) else {
            return Ok(());
        };
        let (given, wanted) = (given.display(ir), wanted.display(ir));
        format!(
            "successor operand type #{index} '{given}' should match successor input type #{index} '{wanted}'"
        )
    };
    let source = if from == op {
        "parent".to_owned()
    } else {
        format!("Operation {}", ir.name(from))
    };
    let message = format!("along control flow edge from {source} to {to}: {problem}");
    Err(ir
        .op_error(op, message)
        .with_note(ir.location(from), "region branch point"))
}

impl Verify for IfOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        if !self.results(ir).is_empty() && ir.entry_block(self.else_region(ir)).is_none() {
            return Err(ir.op_error(self.id(), "must have an else block if defining values"));
        }
        Ok(())
    }
}

impl VerifyRegions for IfOp {
    fn verify_regions(self, ir: &Ir) -> Result<(), Diagnostic> {
        let regions = [self.then_region(ir), self.else_region(ir)];
        let mut ends = regions
            .into_iter()
            .filter_map(|region| terminator::<YieldOp>(ir, region));
        ends.try_for_each(|end| {
            verify_edge(
                ir,
                self.id(),
                (end.id(), end.results(ir)),
                ("parent", self.results(ir)),
            )
        })
    }
}

impl Canonicalize for IfOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let condition = rewriter.constant(self.condition(rewriter));
        let taken = match condition.and_then(|condition| condition.as_bool(rewriter)) {
            Some(true) => self.then_region(rewriter),
            Some(false) => self.else_region(rewriter),
            None => return false,
        };
        let mut values = Vec::new();
        if let (Some(block), Some(end)) = (
            rewriter.entry_block(taken),
            terminator::<YieldOp>(rewriter, taken),
        ) {
            values = end.results(rewriter).to_vec();
            // In a graph region the op may yield its own result, which nothing else could replace.
            let is_own = |&value: &Value| rewriter.defining_op(value) == Some(self.id());
            if values.iter().any(is_own) {
                return false;
            }
            rewriter.erase_op(end.id());
            rewriter.inline_block_before(block, self.id(), &[]);
        }
        rewriter.replace_op(self.id(), &values);
        true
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
        Ok(())
    }
}

impl VerifyRegions for ForOp {
    fn verify_regions(self, ir: &Ir) -> Result<(), Diagnostic> {
        let op = self.id();
        let Some(counter) = self.induction_var(ir) else {
            return Err(ir.op_error(
                op,
                "expected an induction variable as the first argument of the body",
            ));
        };
        let Some(end) = terminator::<YieldOp>(ir, self.region(ir)) else {
            return Ok(());
        };
        let inits = ("init", self.init_args(ir));
        let carried = ("region iter_arg", self.region_iter_args(ir));
        let yielded = ("yielded value", end.results(ir));
        let results = ("loop result", self.results(ir));

        // A yield of nothing is left to the check of its edge.
        let pairs = [(inits, carried), (carried, yielded)];
        let pairs = &pairs[..if yielded.1.is_empty() { 1 } else { 2 }];
        for ((first, a), (second, b)) in pairs {
            if a.len() != b.len() {
                let message = format!(
                    "different number of {first}s and {second}s: {} != {}",
                    a.len(),
                    b.len()
                );
                return Err(ir.op_error(op, message));
            }
        }
        let same_type = |index: usize, ((first, a), (second, b)): (Named<'_>, Named<'_>)| {
            let (a, b) = (ir.type_of(a[index]), ir.type_of(b[index]));
            if a == b {
                return Ok(());
            }
            let (a, b) = (a.display(ir), b.display(ir));
            let message = format!(
                "{index}-th {first} and {index}-th {second} have different type: '{a}' != '{b}'"
            );
            Err(ir.op_error(op, message))
        };
        for index in 0..inits.1.len() {
            pairs.iter().try_for_each(|&pair| same_type(index, pair))?;
        }
        (0..inits.1.len()).try_for_each(|index| same_type(index, (carried, results)))?;
        verify_edge(ir, op, (end.id(), yielded.1), ("Region #0", carried.1))?;

        if ir.type_of(counter) != ir.type_of(self.step(ir)) {
            return Err(ir.op_error(
                op,
                "expected induction variable to be same type as bounds and step",
            ));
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

impl VerifyRegions for WhileOp {
    fn verify_regions(self, ir: &Ir) -> Result<(), Diagnostic> {
        let (op, before) = (self.id(), ("Region #0", self.before_arguments(ir)));
        verify_edge(ir, op, (op, self.inits(ir)), before)?;
        if let Some(end) = terminator::<ConditionOp>(ir, self.before(ir)) {
            let from = (end.id(), end.args(ir));
            verify_edge(ir, op, from, ("parent", self.results(ir)))?;
            verify_edge(ir, op, from, ("Region #1", self.after_arguments(ir)))?;
        }
        let end = terminator::<YieldOp>(ir, self.after(ir));
        end.map_or(Ok(()), |end| {
            verify_edge(ir, op, (end.id(), end.results(ir)), before)
        })
    }
}
