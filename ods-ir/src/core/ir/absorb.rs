//! Moves all that one arena holds into another.
//!
//! Invariant: everything gets the id that it would have had if it had been created here.

use super::use_pool::Slot;
use super::{ArgumentData, BlockData, OpData, Owner, RegionData, Span, Structure, ValueData};
use crate::support::stamp::Stamp;
use crate::{BlockId, Ir, OpId, RegionId, Value};

/// Translates the ids of an absorbed arena.
#[derive(Clone, Copy)]
pub(crate) struct Shift {
    /// The block that takes the place of the arena's first.
    target: BlockId,
    stamp: Stamp,
    ops: usize,
    blocks: usize,
    regions: usize,
    values: usize,
}

impl Shift {
    #[inline]
    pub(crate) fn op(self, op: OpId) -> OpId {
        OpId::new(op.index() + self.ops, self.stamp)
    }

    #[inline]
    pub(crate) fn value(self, value: Value) -> Value {
        Value::new(value.index() + self.values, self.stamp)
    }

    #[inline]
    fn block(self, block: BlockId) -> BlockId {
        match block.index().checked_sub(1) {
            Some(index) => BlockId::new(index + self.blocks, self.stamp),
            None => self.target,
        }
    }

    #[inline]
    fn region(self, region: RegionId) -> RegionId {
        RegionId::new(region.index() + self.regions, self.stamp)
    }
}

impl Span {
    #[inline]
    fn shifted(self, by: usize) -> Self {
        Self::new(self.start as usize + by, self.len as usize)
    }
}

impl Ir {
    /// Appends the ops of `piece`'s first block to `target`, and leaves `piece` empty.
    ///
    /// That block must have no region, arguments or uses, and no operand list may have grown.
    pub(crate) fn absorb(&mut self, piece: &mut Ir, target: BlockId) -> Shift {
        debug_assert!(piece.operand_limits.is_empty());
        let shift = Shift {
            target,
            stamp: self.stamp.0,
            ops: self.ops.len(),
            blocks: self.blocks.len(),
            regions: self.regions.len(),
            values: self.values.len(),
        };
        let first = piece.blocks[0].first.map(|op| shift.op(op));
        let last = piece.blocks[0].last.map(|op| shift.op(op));
        // Each table is moved before those that its entries point into.
        self.absorb_ops(piece, shift);
        self.absorb_values(piece, shift);
        self.absorb_blocks(piece, shift);
        self.absorb_pools(piece, shift);
        if let Some(first) = first {
            let previous = std::mem::replace(&mut self.block_mut(target).last, last);
            self.op_mut(first).previous = previous;
            match previous {
                Some(previous) => self.op_mut(previous).next = Some(first),
                None => self.block_mut(target).first = Some(first),
            }
        }
        shift
    }

    fn absorb_ops(&mut self, piece: &mut Ir, shift: Shift) {
        let last = self.last_op(shift.target);
        let floor = last.map_or(0, |last| self.op(last).order);
        let (operands, properties) = (self.operands.targets.len(), self.properties.len());
        let structures = self.structures.len() as u32 - 1;
        self.ops.extend(piece.ops.drain(..).map(|op| {
            let parent = op.parent.map(|block| shift.block(block));
            let is_top = parent == Some(shift.target);
            OpData {
                stamp: shift.stamp,
                parent,
                previous: op.previous.map(|op| shift.op(op)),
                next: op.next.map(|op| shift.op(op)),
                order: op.order + if is_top { floor } else { 0 },
                operands: op.operands.shifted(operands),
                results: op.results.shifted(shift.values),
                properties: op.properties.shifted(properties),
                structure: op.structure + if op.structure == 0 { 0 } else { structures },
                ..op
            }
        }));
    }

    fn absorb_values(&mut self, piece: &mut Ir, shift: Shift) {
        let (operands, arguments) = (self.operands.targets.len(), self.arguments.len());
        let owner = |owner: Owner| match owner.argument() {
            Some(_) => Owner(owner.0 + arguments as u32),
            None if owner == Owner::PLACEHOLDER => owner,
            None => Owner(owner.0 + shift.ops as u32),
        };
        self.values
            .extend(piece.values.drain(..).map(|value| ValueData {
                stamp: shift.stamp,
                ty: value.ty,
                first_use: Slot::shifted(value.first_use, operands),
                owner: owner(value.owner),
            }));
        self.value_ids
            .extend(piece.value_ids.drain(..).map(|value| shift.value(value)));
        self.arguments
            .extend(piece.arguments.drain(..).map(|argument| ArgumentData {
                block: shift.block(argument.block),
                ..argument
            }));
    }

    fn absorb_blocks(&mut self, piece: &mut Ir, shift: Shift) {
        let successors = self.successors.targets.len();
        self.blocks
            .extend(piece.blocks.drain(..).skip(1).map(|mut block| {
                for argument in block.arguments.iter_mut().flat_map(|all| all.iter_mut()) {
                    *argument = shift.value(*argument);
                }
                BlockData {
                    stamp: shift.stamp,
                    parent: block.parent.map(|region| shift.region(region)),
                    previous: block.previous.map(|block| shift.block(block)),
                    next: block.next.map(|block| shift.block(block)),
                    first: block.first.map(|op| shift.op(op)),
                    last: block.last.map(|op| shift.op(op)),
                    first_use: Slot::shifted(block.first_use, successors),
                    ..block
                }
            }));
        self.regions
            .extend(piece.regions.drain(..).map(|region| RegionData {
                stamp: shift.stamp,
                parent: region.parent.map(|op| shift.op(op)),
                first: region.first.map(|block| shift.block(block)),
                last: region.last.map(|block| shift.block(block)),
                ..region
            }));
    }

    fn absorb_pools(&mut self, piece: &mut Ir, shift: Shift) {
        let (regions, successors) = (self.region_lists.len(), self.successors.targets.len());
        self.structures
            .extend(piece.structures.drain(1..).map(|structure| Structure {
                regions: structure.regions.shifted(regions),
                successors: structure.successors.shifted(successors),
            }));
        let lists = piece.region_lists.drain(..);
        self.region_lists
            .extend(lists.map(|region| shift.region(region)));
        self.operands
            .absorb(&mut piece.operands, shift, Shift::value);
        self.successors
            .absorb(&mut piece.successors, shift, Shift::block);
        self.properties.append(&mut piece.properties);
    }
}
