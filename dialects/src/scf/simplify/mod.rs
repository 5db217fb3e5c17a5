//! Removes control flow that decides nothing, and values that only pass through it.
//!
//! Invariant: no op runs that did not run before, and no condition is read that was not.

mod conditionals;
mod loops;

use ods_ir::hooks::Canonicalize;
use ods_ir::meaning::Destination;
use ods_ir::rewrite::Rewriter;
use ods_ir::{Builder, Ir, NewOp, OpId, RegionId, Type, Value};

use super::{ExecuteRegionOp, IndexSwitchOp, YieldOp, last_op, terminator};

/// What a region yields, which is nothing if it is empty.
fn yielded(ir: &Ir, region: RegionId) -> &[Value] {
    last_op(ir, region).map_or(&[], |end| ir.operands(end))
}

/// Whether the op uses its own results, as it can in a graph region. Nothing else could replace those.
fn feeds_itself(ir: &Ir, op: OpId) -> bool {
    let is_own = |value: &Value| ir.defining_op(*value) == Some(op);
    ir.operands(op).iter().any(is_own)
        || ir
            .regions(op)
            .iter()
            .any(|&region| yielded(ir, region).iter().any(is_own))
}

/// Replaces `op` by the one block of `region`, if it has any. The results are what its last op hands
/// on, without the first `skipped`.
fn run_once(
    rewriter: &mut Rewriter<'_>,
    op: OpId,
    region: RegionId,
    arguments: &[Value],
    skipped: usize,
) {
    let end = last_op(rewriter, region);
    if let Some(block) = rewriter.entry_block(region) {
        rewriter.inline_block_before(block, op, arguments);
    }
    let values = end.map_or(Vec::new(), |end| rewriter.operands(end)[skipped..].to_vec());
    end.into_iter().for_each(|end| rewriter.erase_op(end));
    rewriter.replace_op(op, &values);
}

/// Replaces an op that picks one of its regions by that region, if constants decide which.
fn run_chosen(rewriter: &mut Rewriter<'_>, op: OpId) -> bool {
    match rewriter.chosen_destination(op) {
        Some(Destination::Region(region)) => run_once(rewriter, op, region, &[], 0),
        // It picks an empty region, so it has no results.
        Some(Destination::Results) => rewriter.erase_op(op),
        Some(Destination::Block(_)) | None => return false,
    }
    true
}

/// A new op like `op` with other operands and result types, which takes over its regions.
fn rebuild(builder: &mut Builder<'_>, op: OpId, operands: &[Value], types: &[Type]) -> OpId {
    let (name, attributes) = (builder.op_name(op), Vec::from_iter(builder.attributes(op)));
    let regions = builder.regions(op).to_vec();
    let regions: Vec<_> = regions
        .into_iter()
        .map(|region| builder.take_region(region))
        .collect();
    builder.create(
        NewOp::new(name)
            .operands(operands)
            .result_types(types)
            .attributes(&attributes)
            .regions(&regions),
    )
}

/// Keeps only the results of `op` that are marked, and what is yielded for them. The others are unused.
fn retain_results(
    rewriter: &mut Rewriter<'_>,
    op: OpId,
    operands: &[Value],
    is_kept: &[bool],
) -> OpId {
    let ends: Vec<_> = rewriter
        .regions(op)
        .iter()
        .filter_map(|&region| last_op(rewriter, region))
        .collect();
    ends.into_iter()
        .for_each(|end| rewriter.retain_operands(end, |index, _| is_kept[index]));
    keep_results(rewriter, op, operands, is_kept)
}

/// Replaces `op` by one with these operands, and only the results that are marked.
fn keep_results(
    rewriter: &mut Rewriter<'_>,
    op: OpId,
    operands: &[Value],
    is_kept: &[bool],
) -> OpId {
    let kept = rewriter
        .results(op)
        .iter()
        .zip(is_kept)
        .filter(|(_, is_kept)| **is_kept);
    let kept: Vec<_> = kept.map(|(&result, _)| result).collect();
    let types = rewriter.types_of(&kept);
    let new = rebuild(rewriter, op, operands, &types);
    for (old, new) in kept.into_iter().zip(rewriter.results(new).to_vec()) {
        rewriter.replace_all_uses(old, new);
    }
    rewriter.erase_op(op);
    new
}

fn drop_unused_results(rewriter: &mut Rewriter<'_>, op: OpId) -> bool {
    let is_used: Vec<_> = rewriter
        .results(op)
        .iter()
        .map(|&result| rewriter.is_used(result))
        .collect();
    let (has_unused, operands) = (is_used.contains(&false), rewriter.operands(op).to_vec());
    if has_unused {
        retain_results(rewriter, op, &operands, &is_used);
    }
    has_unused
}

impl Canonicalize for IndexSwitchOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        !feeds_itself(rewriter, self.id())
            && (run_chosen(rewriter, self.id()) || drop_unused_results(rewriter, self.id()))
    }
}

impl Canonicalize for ExecuteRegionOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let region = self.region(rewriter);
        let is_straight = rewriter.only_block(region).is_some()
            && terminator::<YieldOp>(rewriter, region).is_some();
        let applies =
            is_straight && !self.no_inline(rewriter) && !feeds_itself(rewriter, self.id());
        if applies {
            run_once(rewriter, self.id(), region, &[], 0);
        }
        applies
    }
}
