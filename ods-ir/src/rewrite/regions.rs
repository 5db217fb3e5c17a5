//! Removes unreachable blocks, and ops and block arguments that nothing live depends on.
//!
//! Invariant: everything is taken for dead until it is proved live, so dead cycles go too.

use std::ops::Range;

use hashbrown::{HashMap, HashSet};

use crate::support::window::WindowTable;
use crate::{BlockId, Diagnostic, Ir, OpId, Order, RegionId, Use, Value};

/// Erases the blocks in `scope`, at any depth, that no path reaches. Says whether there were any.
pub(super) fn erase_unreachable_blocks(ir: &mut Ir, scope: RegionId) -> Result<bool, Diagnostic> {
    let (mut regions, mut unreachable) = (vec![scope], Vec::new());
    while let Some(region) = regions.pop() {
        let reachable = ir
            .only_block(region)
            .is_none()
            .then(|| reachable_blocks(ir, region));
        for block in ir.blocks(region) {
            if reachable
                .as_ref()
                .is_none_or(|reachable| reachable.contains(&block))
            {
                for op in ir.ops(block).filter(|&op| !ir.is_flat(op)) {
                    regions.extend_from_slice(ir.regions(op));
                }
            } else {
                unreachable.push(block);
            }
        }
    }
    ir.try_erase(&[], &unreachable)?;
    Ok(!unreachable.is_empty())
}

fn reachable_blocks(ir: &Ir, region: RegionId) -> HashSet<BlockId> {
    let mut reachable = HashSet::new();
    let mut pending = Vec::from_iter(ir.entry_block(region));
    while let Some(block) = pending.pop() {
        if reachable.insert(block) {
            pending.extend_from_slice(ir.block_successors(block));
        }
    }
    reachable
}

/// Erases the dead ops and block arguments in `scope`. Says whether there were any.
pub(crate) fn erase_dead_code(ir: &mut Ir, scope: RegionId) -> Result<bool, Diagnostic> {
    erase_dead_among(ir, scope, &ir.ops_in(scope, Order::Pre))
}

/// [`erase_dead_code`], given the `ops` of `scope` in pre-order.
pub(super) fn erase_dead_among(
    ir: &mut Ir,
    scope: RegionId,
    ops: &[OpId],
) -> Result<bool, Diagnostic> {
    // Where every use comes after its definition, the last of any dead ops has no uses at all.
    let is_suspect = |&op: &OpId| ir.is_dead(op) || !ir.has_earlier_operands(op);
    if !has_branches(ir, scope, ops) && !ops.iter().any(is_suspect) {
        return Ok(false);
    }
    let nested = ops.iter().flat_map(|&op| ir.regions(op));
    // The arguments of an entry block belong to the op that holds it.
    let blocks = nested
        .chain([&scope])
        .flat_map(|&region| ir.blocks(region).skip(1));
    let blocks: Vec<BlockId> = blocks
        .filter(|&block| !ir.arguments(block).is_empty())
        .collect();

    let Liveness {
        is_dead,
        dead_arguments,
        ..
    } = Liveness::of(ir, ops, &blocks);
    if !ops.iter().any(|op| is_dead[op.index()]) && dead_arguments.is_empty() {
        return Ok(false);
    }
    for &op in ops.iter().filter(|_| !dead_arguments.is_empty()) {
        let mut dropped = HashSet::new();
        let forwarded = ir.successor_operands(op).unwrap_or_default();
        for (&block, forwarded) in ir.successors(op).iter().zip(forwarded) {
            let pairs = forwarded.zip(ir.arguments(block));
            let dead = pairs.filter(|(_, argument)| dead_arguments.contains(*argument));
            dropped.extend(dead.map(|(index, _)| index));
        }
        if !dropped.is_empty() {
            ir.retain_operands(op, |index, _| !dropped.contains(&index));
        }
    }
    let is_outermost = |op| {
        !ir.parent_op(op)
            .is_some_and(|parent| is_dead[parent.index()])
    };
    let erased = ops
        .iter()
        .copied()
        .filter(|&op| is_dead[op.index()] && is_outermost(op));
    let erased: Vec<OpId> = erased.collect();
    // A block within a dead op goes with it.
    let holders: Vec<_> = blocks
        .iter()
        .map(|&block| ir.block_parent_op(block))
        .collect();
    ir.try_erase(&erased, &[])?;
    for (block, holder) in blocks.into_iter().zip(holders) {
        if !holder.is_some_and(|holder| ir.is_erased(holder)) {
            ir.retain_arguments(block, |_, argument| !dead_arguments.contains(&argument));
        }
    }
    Ok(true)
}

/// Whether `scope`, or a region of one of its `ops`, has several blocks.
pub(super) fn has_branches(ir: &Ir, scope: RegionId, ops: &[OpId]) -> bool {
    let has_several = |&region: &RegionId| ir.blocks(region).nth(1).is_some();
    has_several(&scope) || ops.iter().any(|&op| ir.regions(op).iter().any(has_several))
}

struct Liveness {
    is_dead: WindowTable<bool>,
    dead_arguments: HashSet<Value>,
    /// Which operands each branch hands to each successor.
    forwarded: HashMap<OpId, Vec<Range<usize>>>,
    /// Values that are live, and whose definitions have yet to be marked.
    pending: Vec<Value>,
}

impl Liveness {
    fn of(ir: &Ir, ops: &[OpId], blocks: &[BlockId]) -> Self {
        let branches = ops.iter().filter(|&&op| !ir.successors(op).is_empty());
        let mut liveness = Self {
            is_dead: WindowTable::new(ir.window_of(ops)),
            dead_arguments: blocks
                .iter()
                .flat_map(|&block| ir.arguments(block))
                .copied()
                .collect(),
            forwarded: branches
                .filter_map(|&op| Some((op, ir.successor_operands(op)?)))
                .collect(),
            pending: Vec::with_capacity(ops.len()),
        };
        for &op in ops {
            match ir.is_erasable(op) {
                true => liveness.is_dead[op.index()] = true,
                false => liveness.need_operands(ir, op),
            }
        }
        while let Some(value) = liveness.pending.pop() {
            liveness.need_definition(ir, value);
        }
        liveness
    }

    /// An operand that is forwarded to a successor is needed only if the argument there is.
    fn need_operands(&mut self, ir: &Ir, op: OpId) {
        let (operands, successors) = (ir.operands(op), ir.successors(op));
        if successors.is_empty() {
            return operands
                .iter()
                .for_each(|&operand| self.pending.push(operand));
        }
        let mut is_needed = vec![true; operands.len()];
        match self.forwarded.get(&op) {
            Some(ranges) => {
                for range in ranges {
                    is_needed
                        .get_mut(range.clone())
                        .unwrap_or_default()
                        .fill(false);
                }
            }
            // A branch that does not say what it hands over may hand over anything.
            None => {
                self.pending
                    .extend(successors.iter().flat_map(|&block| ir.arguments(block)));
            }
        }
        let needed = operands
            .iter()
            .zip(is_needed)
            .filter(|&(_, is_needed)| is_needed);
        self.pending.extend(needed.map(|(&operand, _)| operand));
    }

    fn need_definition(&mut self, ir: &Ir, value: Value) {
        if let Some(op) = ir.defining_op(value) {
            if std::mem::take(&mut self.is_dead[op.index()]) {
                self.need_operands(ir, op);
            }
        } else if self.dead_arguments.remove(&value)
            && let Some(block) = ir.defining_block(value)
        {
            for Use { op, index } in ir.block_uses(block) {
                let forwarded = self.forwarded.get(&op).and_then(|ranges| ranges.get(index));
                let mut forwarded = forwarded.cloned().unwrap_or_default();
                let operand = forwarded.nth(ir.value_index(value));
                self.pending
                    .extend(operand.and_then(|operand| ir.operands(op).get(operand)));
            }
        }
    }
}
