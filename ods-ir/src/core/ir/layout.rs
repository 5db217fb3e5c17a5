//! Places ops in blocks.
//!
//! Invariant: order numbers increase along a block. They change on insertion and never
//! on reading, and an insertion renumbers O(log n) ops, amortised.

use crate::{BlockId, Ir, NewOp, OpId};

/// The gap left between the order numbers of ops that are appended.
const STRIDE: u64 = 1 << 20;

impl Ir {
    /// Whether `a` comes before `b`, in constant time.
    ///
    /// # Panics
    ///
    /// If they are not in one block.
    #[inline]
    pub fn is_before(&self, a: OpId, b: OpId) -> bool {
        let (first, second) = (self.op(a), self.op(b));
        assert!(
            first.parent.is_some() && first.parent == second.parent,
            "{a:?} and {b:?} have no order, because they are not in one block"
        );
        first.order < second.order
    }

    /// About how many ops the block has, in constant time. Edits make it less exact.
    pub(crate) fn length_hint(&self, block: BlockId) -> usize {
        self.last_op(block)
            .map_or(0, |last| (self.op(last).order / STRIDE) as usize)
    }

    /// Puts the op last in `block`, from wherever it was.
    #[inline]
    pub fn append_op(&mut self, block: BlockId, op: OpId) {
        self.place_op(op, block, None);
    }

    /// Creates an op last in `block`, which must not lie in the new op's regions.
    #[inline(always)]
    pub(crate) fn create_last_op(&mut self, block: BlockId, new: &NewOp<'_>) -> OpId {
        let op = self.create_op_from(new);
        let previous = self.block_mut(block).last.replace(op);
        let floor = match previous {
            Some(previous) => {
                let data = self.op_mut(previous);
                data.next = Some(op);
                data.order
            }
            None => {
                self.block_mut(block).first = Some(op);
                0
            }
        };
        let data = self.op_mut(op);
        (data.parent, data.previous, data.order) = (Some(block), previous, floor + STRIDE);
        self.touch(op);
        op
    }

    /// Puts the op first in `block`, from wherever it was.
    pub fn prepend_op(&mut self, block: BlockId, op: OpId) {
        self.place_op(op, block, self.first_op(block));
    }

    /// Puts the op just before `anchor`, from wherever it was.
    pub fn move_op_before(&mut self, op: OpId, anchor: OpId) {
        self.place_op(op, self.block_of_anchor(anchor), Some(anchor));
    }

    /// Puts the op just after `anchor`, from wherever it was.
    pub fn move_op_after(&mut self, op: OpId, anchor: OpId) {
        self.place_op(op, self.block_of_anchor(anchor), self.next_op(anchor));
    }

    pub(super) fn block_of_anchor(&self, anchor: OpId) -> BlockId {
        self.parent_block(anchor).unwrap_or_else(|| {
            let name = self.name(anchor);
            panic!("cannot insert beside '{name}', which is in no block")
        })
    }

    /// Takes the op out of its block. It keeps its operands and its uses.
    pub fn detach_op(&mut self, op: OpId) {
        self.unlink_op(op);
        self.note_edit(op);
        let data = self.op_mut(op);
        (data.parent, data.previous, data.next) = (None, None, None);
    }

    /// Makes the op's block and neighbours forget it. Its own links stay.
    #[inline]
    pub(super) fn unlink_op(&mut self, op: OpId) {
        let data = self.op(op);
        let (Some(block), previous, next) = (data.parent, data.previous, data.next) else {
            return self.note_look_outside(op);
        };
        match previous {
            Some(previous) => self.op_mut(previous).next = next,
            None => self.block_mut(block).first = next,
        }
        match next {
            Some(next) => self.op_mut(next).previous = previous,
            None => self.block_mut(block).last = previous,
        }
    }

    /// Whether `block` lies within `op`.
    fn encloses(&self, op: OpId, block: BlockId) -> bool {
        let regions = self.regions(op).iter();
        regions.copied().any(|region| {
            // An op with nothing nested needs no climb, so building downwards stays linear.
            match self
                .only_block(region)
                .filter(|&only| self.first_op(only).is_none())
            {
                Some(only) => only == block,
                None => self.entry_block(region).is_some() && self.is_block_in(block, region),
            }
        })
    }

    /// Puts the op in `block` before `next`, or last.
    pub(super) fn place_op(&mut self, op: OpId, block: BlockId, next: Option<OpId>) {
        if next == Some(op) {
            return;
        }
        assert!(
            !self.encloses(op, block),
            "cannot move '{}' into itself",
            self.name(op)
        );
        self.block(block);
        let moves = (self.parent_block(op), self.next_op(op)) != (Some(block), next);
        self.unlink_op(op);
        let previous = match next {
            Some(next) => self.op_mut(next).previous.replace(op),
            None => self.block_mut(block).last.replace(op),
        };
        match previous {
            Some(previous) => self.op_mut(previous).next = Some(op),
            None => self.block_mut(block).first = Some(op),
        }
        let data = self.op_mut(op);
        (data.parent, data.previous, data.next) = (Some(block), previous, next);
        self.number(op, previous.map_or(0, |previous| self.op(previous).order));
        self.touch_if(moves, op);
    }

    /// Gives `op` a number above `floor`, by Dietz and Sleator's rule: spread out the
    /// shortest run of ops from `op` on whose room exceeds the square of its length.
    #[inline]
    fn number(&mut self, op: OpId, floor: u64) {
        let (mut shares, mut end) = (2, self.op(op).next);
        let step = loop {
            let Some(next) = end else { break STRIDE };
            let room = self.op(next).order - floor;
            if room > (shares - 1) * (shares - 1) {
                break (room / shares).min(STRIDE);
            }
            (shares, end) = (shares + 1, self.op(next).next);
        };
        let (mut order, mut cursor) = (floor, Some(op));
        while let Some(op) = cursor.filter(|_| cursor != end) {
            order += step;
            let data = self.op_mut(op);
            data.order = order;
            cursor = data.next;
        }
    }
}
