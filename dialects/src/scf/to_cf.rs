//! The pass `convert-scf-to-cf`.
//!
//! Invariant: an op is lowered before those in it, so its regions still have one block each. Only the
//! loops that a parallel loop first becomes may be lowered in any order.

use ods_ir::pass::Pass;
use ods_ir::rewrite::{Conversion, Converter};
use ods_ir::{
    Attribute, BlockId, Builder, Context, DYNAMIC, DenseElements, Diagnostics, Ir, OpId, Order,
    RegionId, Traits, Type, Value,
};

use super::*;
use crate::arith::{self, CmpIPredicate};
use crate::cf;
use crate::support::{Verdict, ensure};

/// Lowers `scf` to branches of `cf`. Parallel loops run their turns in order.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ConvertScfToCf;

impl Pass for ConvertScfToCf {
    fn name(&self) -> &'static str {
        "convert-scf-to-cf"
    }

    fn description(&self) -> &'static str {
        "Turn structured control flow into blocks and branches"
    }

    fn register_dialects(&self, context: &mut Context) {
        context.register::<arith::Arith>();
        context.register::<cf::Cf>();
    }

    fn fork(&self) -> Option<Box<dyn Pass>> {
        Some(Box::new(self.clone()))
    }

    fn run(&mut self, ir: &mut Ir, root: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        ir.walk(root, Order::Pre).try_for_each(|op| check(ir, op))?;
        Conversion::new()
            .illegal_dialect("scf")
            .pattern(|c, op| condition(c, op).is_some())
            .pattern(|c, op| execute_region(c, op).is_some())
            .pattern(|c, op| index_switch(c, op).is_some())
            .pattern(|c, op| for_loop(c, op).is_some())
            .pattern(|c, op| while_loop(c, op).is_some())
            .pattern(|c, op| parallel(c, op).is_some())
            .pattern(|c, op| forall(c, op).is_some())
            .run(ir, root)
    }
}

/// Refuses what cannot be lowered, before anything has changed.
fn check(ir: &Ir, op: OpId) -> Verdict {
    let is_own = |op| ir.name(op).starts_with("scf.");
    if is_own(op)
        && let Some(parent) = ir.parent_op(op).filter(|&parent| !is_own(parent))
    {
        let is_confined = ir.has_traits(parent, Traits::SINGLE_BLOCK);
        ensure!(
            ir,
            op,
            !is_confined,
            "cannot become branches in a '{}', which holds only one block",
            ir.name(parent)
        );
    }
    if let Some(op) = ir.cast::<ForallOp>(op) {
        ensure!(
            ir,
            op,
            op.outputs(ir).is_empty(),
            "cannot become branches until its shared tensors are buffers"
        );
    } else if let Some(op) = ir.cast::<ParallelOp>(op) {
        let counts = [op.lower_bound(ir).len(), op.upper_bound(ir).len()];
        ensure!(
            ir,
            op,
            counts == [op.step(ir).len(); 2],
            "needs two bounds for each step"
        );
    }
    Ok(())
}

/// Moves what follows `op` to a new block, and gives that.
fn split_after(ir: &mut Ir, op: OpId) -> Option<BlockId> {
    Some(ir.split_block(ir.next_op(op)?))
}

/// The same, with an argument in the new block for each of the op's results.
fn join_after(ir: &mut Ir, op: OpId) -> Option<(BlockId, Vec<Value>)> {
    let (join, location) = (split_after(ir, op)?, ir.location(op));
    let types = ir.types_of(ir.results(op)).into_iter();
    Some((
        join,
        types
            .map(|ty| ir.add_argument(join, ty, location))
            .collect(),
    ))
}

/// Moves a region's blocks before `next`, with each `scf.yield` as a branch to `target`. Gives the
/// block that runs in its place, which is `target` if it has none.
fn inline(ir: &mut Ir, region: RegionId, next: BlockId, target: BlockId) -> BlockId {
    let ends = Vec::from_iter(
        ir.blocks(region)
            .filter_map(|block| ir.cast::<YieldOp>(ir.last_op(block)?)),
    );
    for end in ends {
        let values = end.results(ir).to_vec();
        cf::BranchOp::new(&mut Builder::before(ir, end.id()), target, &values);
        ir.erase_op(end.id());
    }
    let entry = ir.entry_block(region);
    ir.inline_region_before(region, next);
    entry.unwrap_or(target)
}

/// Gives the op's discardable attributes to the branch that decides in its place, and erases it.
fn finish(
    c: &mut Converter<'_>,
    op: impl Into<OpId>,
    branch: impl Into<OpId>,
    results: &[Value],
) -> Option<()> {
    let notes = c.discardable_attributes(op.into());
    c.set_discardable_attributes(branch.into(), notes);
    c.replace(results);
    Some(())
}

fn condition(c: &mut Converter<'_>, op: IfOp) -> Option<()> {
    let ((join, results), test) = (join_after(c, op.id())?, op.condition(c));
    let [then, otherwise] =
        [op.then_region(c), op.else_region(c)].map(|region| inline(c, region, join, join));
    let branch = cf::CondBranchOp::new(c, test, then, &[], otherwise, &[]);
    finish(c, op, branch, &results)
}

fn execute_region(c: &mut Converter<'_>, op: ExecuteRegionOp) -> Option<()> {
    let ((join, results), region) = (join_after(c, op.id())?, op.region(c));
    let entry = inline(c, region, join, join);
    let branch = cf::BranchOp::new(c, entry, &[]);
    finish(c, op, branch, &results)
}

fn index_switch(c: &mut Converter<'_>, op: IndexSwitchOp) -> Option<()> {
    let ((join, results), index) = (join_after(c, op.id())?, op.arg(c));
    let (regions, default) = (op.case_regions(c).to_vec(), op.default_region(c));
    let cases = Vec::from_iter(
        regions
            .into_iter()
            .map(|region| inline(c, region, join, join)),
    );
    let default = inline(c, default, join, join);
    // A narrower flag would take an index for a case that it only ends like.
    let flag = arith::IndexCastOp::new(c, index, Type::I64).out(c);
    let values = Vec::from_iter(
        op.cases(c)
            .iter()
            .map(|&case| Attribute::integer(c, Type::I64, case)),
    );
    let branch = cf::SwitchOp::new(c, flag, default, &[], &cases, &vec![&[][..]; cases.len()]);
    if !cases.is_empty() {
        let ty = Type::vector(c, &[cases.len() as i64], Type::I64);
        let values = Attribute::dense(c, DenseElements::new(c, ty, &values)?);
        branch.set_case_values(c, Some(values));
    }
    finish(c, op, branch, &results)
}

fn for_loop(c: &mut Converter<'_>, op: ForOp) -> Option<()> {
    let (region, [lower, upper, step]) = (
        op.region(c),
        [op.lower_bound(c), op.upper_bound(c), op.step(c)],
    );
    let header = c.entry_block(region)?;
    let end = c.last_op(c.blocks(region).next_back()?)?;
    let (exit, arguments) = (split_after(c, op.id())?, c.arguments(header).to_vec());
    let first = c.first_op(header)?;
    let (body, counter) = (c.split_block(first), arguments[0]);

    let location = c.current_location();
    let latch = &mut Builder::before(c, end).with_location(location);
    let next = arith::AddIOp::new(latch, counter, step).result(latch);
    let again = [&[next], latch.operands(end)].concat();
    latch.set_operands(end, &again);
    inline(c, region, exit, header);

    let less = if op.unsigned_cmp(c) {
        CmpIPredicate::Ult
    } else {
        CmpIPredicate::Slt
    };
    let branch = c.within(header, |b| {
        let goes_on = arith::CmpIOp::new(b, less, counter, upper).result(b);
        cf::CondBranchOp::new(b, goes_on, body, &[], exit, &[])
    });
    let start = [&[lower], op.init_args(c)].concat();
    cf::BranchOp::new(c, header, &start);
    finish(c, op, branch, &arguments[1..])
}

fn while_loop(c: &mut Converter<'_>, op: WhileOp) -> Option<()> {
    let (before, after, inits) = (op.before(c), op.after(c), op.inits(c).to_vec());
    let header = c.entry_block(before)?;
    let end: ConditionOp = c.cast(c.last_op(header)?)?;
    let (exit, goes_on, values) = (
        split_after(c, op.id())?,
        end.condition(c),
        end.args(c).to_vec(),
    );
    c.inline_region_before(before, exit);
    let body = inline(c, after, exit, header);
    let branch = cf::CondBranchOp::new(
        &mut Builder::before(c, end.id()),
        goes_on,
        body,
        &values,
        exit,
        &[],
    );
    c.erase_op(end.id());
    cf::BranchOp::new(c, header, &inits);
    finish(c, op, branch, &values)
}

/// Replaces the matched op by a nest of loops around its body. Gives the values that the innermost
/// carries, and the `scf.yield` that follows the body there and passes them on unchanged.
fn nest(
    c: &mut Converter<'_>,
    body: BlockId,
    [lower, upper, steps]: &[Vec<Value>; 3],
    inits: &[Value],
) -> Option<(Vec<Value>, Option<OpId>)> {
    let (mut carried, mut counters, mut results) = (inits.to_vec(), Vec::new(), inits.to_vec());
    let mut end: Option<OpId> = None;
    for at in 0..steps.len() {
        let turn = ForOp::with_body(
            c,
            lower[at],
            upper[at],
            steps[at],
            &carried,
            |_, _, carried| carried.to_vec(),
        );
        let own = turn.results(c).to_vec();
        match end {
            Some(end) => c.set_operands(end, &own),
            None => results = own,
        }
        counters.push(turn.induction_var(c)?);
        carried = turn.region_iter_args(c).to_vec();
        end = c.last_op(c.entry_block(turn.region(c))?);
        c.set_point_before(end?);
    }
    let anchor = end.or(c.block_parent_op(body))?;
    c.inline_block_before(body, anchor, &counters);
    c.replace(&results);
    Some((carried, end))
}

fn parallel(c: &mut Converter<'_>, op: ParallelOp) -> Option<()> {
    let ranges = [op.lower_bound(c), op.upper_bound(c), op.step(c)].map(<[_]>::to_vec);

    let (body, inits) = (c.entry_block(op.region(c))?, op.init_vals(c).to_vec());
    let reduce: ReduceOp = c.cast(c.last_op(body)?)?;
    let (carried, end) = nest(c, body, &ranges, &inits)?;
    let mut combined = Vec::new();
    for (at, region) in reduce.reductions(c).to_vec().into_iter().enumerate() {
        let (block, value) = (c.entry_block(region)?, reduce.operands(c)[at]);
        let last = c.last_op(block)?;
        c.inline_block_before(block, reduce.id(), &[carried[at], value]);
        combined.push(c.operands(last)[0]);
        c.erase_op(last);
    }
    c.erase_op(reduce.id());
    c.set_operands(end?, &combined);
    Some(())
}

fn forall(c: &mut Converter<'_>, op: ForallOp) -> Option<()> {
    let ranges = op
        .ranges(c)
        .map(|(numbers, values)| (numbers.to_vec(), values.to_vec()));
    let ranges = ranges.map(|(numbers, values)| {
        let mut values = values.into_iter();
        let value = |number| match number {
            DYNAMIC => values.next(),
            _ => {
                let number = Attribute::integer(c, Type::INDEX, number);
                Some(arith::ConstantOp::new(c, number).result(c))
            }
        };
        Vec::from_iter(numbers.into_iter().filter_map(value))
    });
    let body = c.entry_block(op.region(c))?;
    let end = c.last_op(body)?;
    c.erase_op(end);
    nest(c, body, &ranges, &[]).map(drop)
}
