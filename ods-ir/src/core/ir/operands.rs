//! Reads and edits the uses of values and blocks.
//!
//! Invariant: a slot is off its use list only while a function here changes its target.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Change, Span};
use crate::{Attribute, BlockId, Ir, OpId, Value};

/// How many uses have to move at once for the rewrite driver to be told their number.
const MANY_USES: u32 = 16;

/// One operand or successor of one op.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Use {
    /// The op that has it.
    pub op: OpId,
    /// Its place among the op's operands, or among its successors.
    pub index: usize,
}

impl Ir {
    #[inline]
    pub(super) fn link_operand(&mut self, slot: usize) {
        let value = self.operands.targets[slot];
        self.value(value);
        let head = &mut self.values[value.index()].first_use;
        self.operands.link(slot, head);
    }

    #[inline]
    pub(super) fn unlink_operand(&mut self, slot: usize) {
        let head = &mut self.values[self.operands.targets[slot].index()].first_use;
        self.operands.unlink(slot, head);
    }

    pub(super) fn link_successor(&mut self, slot: usize) {
        let block = self.successors.targets[slot];
        self.block(block);
        let head = &mut self.blocks[block.index()].first_use;
        self.successors.link(slot, head);
    }

    pub(super) fn unlink_successor(&mut self, slot: usize) {
        let head = &mut self.blocks[self.successors.targets[slot].index()].first_use;
        self.successors.unlink(slot, head);
    }

    #[inline]
    fn retarget_operand(&mut self, slot: usize, value: Value) {
        let (ty, op) = (self.value(value).ty, self.operands.owner(slot));
        self.unlink_operand(slot);
        let old = std::mem::replace(&mut self.operands.targets[slot], value);
        self.link_operand(slot);
        if self.values[old.index()].ty != ty {
            self.note_unlike(op);
        }
        self.touch_if(old != value, op);
    }

    /// The operands that are this value, the most recently set first.
    #[inline]
    pub fn uses(&self, value: Value) -> impl Iterator<Item = Use> + Clone {
        let slots = self.operands.list(self.value(value).first_use);
        slots.map(|(op, slot)| Use {
            op,
            index: slot - self.op(op).operands.start as usize,
        })
    }

    /// The op of each of the value's uses, so an op may come more than once.
    #[inline]
    pub fn users(&self, value: Value) -> impl Iterator<Item = OpId> + Clone {
        let slots = self.operands.list(self.value(value).first_use);
        slots.map(|(op, _)| op)
    }

    /// Whether any op uses the value.
    #[inline]
    pub fn is_used(&self, value: Value) -> bool {
        self.value(value).first_use.is_some()
    }

    /// Whether the value is exactly one operand of one op.
    #[inline]
    pub fn has_one_use(&self, value: Value) -> bool {
        self.users(value).take(2).count() == 1
    }

    /// The successors that are this block, the most recently set first.
    pub fn block_uses(&self, block: BlockId) -> impl Iterator<Item = Use> + Clone {
        let slots = self.successors.list(self.block(block).first_use);
        slots.map(|(op, slot)| Use {
            op,
            index: slot - self.structure(op).successors.start as usize,
        })
    }

    /// The block at the start of each edge to this block, so one may come more than once.
    pub fn predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> + Clone {
        let slots = self.successors.list(self.block(block).first_use);
        slots.filter_map(|(op, _)| self.parent_block(op))
    }

    /// For each successor of a branch, the indices of the operands that become its arguments.
    /// `None` if the op does not say.
    pub fn successor_operands(&self, op: OpId) -> Option<Vec<Range<usize>>> {
        let mut successors = self.definition(op)?.layout.successors.iter();
        let forwards = successors.any(|to| to.forwards.is_some());
        (forwards && self.is_well_formed(op)).then(|| crate::engine::forwarded_operands(self, op))
    }

    fn operand_slot(&self, op: OpId, index: usize) -> usize {
        let slot = self.op(op).operands.range().nth(index);
        slot.unwrap_or_else(|| panic!("'{}' has no operand #{index}", self.name(op)))
    }

    /// Changes one operand.
    pub fn set_operand(&mut self, op: OpId, index: usize, value: Value) {
        self.retarget_operand(self.operand_slot(op, index), value);
    }

    /// Replaces all operands. An op with several lists of operands needs its generated
    /// setters instead, which also record how long each list is.
    pub fn set_operands(&mut self, op: OpId, values: &[Value]) {
        self.splice_operands(op, 0..self.operands(op).len(), values);
    }

    /// Adds an operand at the end, in amortised constant time. The same holds as for
    /// [`Ir::set_operands`].
    pub fn append_operand(&mut self, op: OpId, value: Value) {
        let end = self.operands(op).len();
        self.splice_operands(op, end..end, &[value]);
    }

    /// Replaces the operands in `range`, in time linear in those from its start on.
    pub(crate) fn splice_operands(&mut self, op: OpId, range: Range<usize>, values: &[Value]) {
        for &value in values {
            self.value(value);
        }
        let old = self.op(op).operands;
        let length = old.len as usize - range.len() + values.len();
        let room = |&limit: &u32| limit - old.start;
        let room = self.operand_limits.get(&op).map_or(old.len, room) as usize;
        let kept = range.start;

        let operands = self.operands(op);
        let differs = operands[range.clone()] != *values;
        let rewritten = [values, &operands[range.end..]].concat();
        for slot in old.range().skip(kept) {
            self.unlink_operand(slot);
        }
        let mut start = old.start;
        if length > room {
            let filler = std::iter::repeat_n(rewritten[0], 2 * length);
            let grown = self.operands.allocate(op, filler);
            self.operand_limits.insert(op, grown.start + grown.len);
            start = grown.start;
            // The order of uses must not tell how much room there was.
            for (from, to) in old.range().zip(grown.range()).take(kept) {
                let head = &mut self.values[self.operands.targets[from].index()].first_use;
                self.operands.relocate(from, to, head);
            }
        }
        let new = Span::new(start as usize, length);
        for (slot, value) in new.range().skip(kept).zip(rewritten) {
            self.operands.targets[slot] = value;
            self.link_operand(slot);
        }
        self.op_mut(op).operands = new;
        self.note_unlike(op);
        self.touch_if(differs, op);
    }

    /// Removes one operand from the list that it is in.
    ///
    /// It takes time linear in the distance to the nearer end. To remove many, use
    /// [`Ir::retain_operands`].
    pub fn erase_operand(&mut self, op: OpId, index: usize) {
        let erased = self.operand_slot(op, index);
        let slots = self.op(op).operands.range();
        self.unlink_operand(erased);
        if index < slots.len() / 2 {
            for slot in (slots.start..erased).rev() {
                self.move_operand(slot, slot + 1);
            }
            self.op_mut(op).operands.start += 1;
        } else {
            for slot in erased + 1..slots.end {
                self.move_operand(slot, slot - 1);
            }
        }
        self.op_mut(op).operands.len -= 1;
        self.shorten_segments(op, &[index]);
    }

    /// Removes the operands that `keep` rejects from the lists that they are in.
    /// It is given each operand's index and value.
    pub fn retain_operands(&mut self, op: OpId, mut keep: impl FnMut(usize, Value) -> bool) {
        let operands = self.operands(op).iter().enumerate();
        let erased = operands.filter(|&(index, &value)| !keep(index, value));
        let erased: Vec<usize> = erased.map(|(index, _)| index).collect();
        let Some(&first) = erased.first() else { return };
        let mut gone = 0;
        for (index, slot) in self.op(op).operands.range().enumerate().skip(first) {
            if erased.get(gone) == Some(&index) {
                self.unlink_operand(slot);
                gone += 1;
            } else {
                self.move_operand(slot, slot - gone);
            }
        }
        self.op_mut(op).operands.len -= gone as u32;
        self.shorten_segments(op, &erased);
    }

    fn move_operand(&mut self, from: usize, to: usize) {
        self.unlink_operand(from);
        self.operands.targets[to] = self.operands.targets[from];
        self.link_operand(to);
    }

    /// Updates the recorded lengths of operand lists after the operands at the sorted
    /// indices `erased` have gone.
    fn shorten_segments(&mut self, op: OpId, erased: &[usize]) {
        self.note_unlike(op);
        self.touch(op);
        let Some(definition) = self.op_info(self.op_name(op)).definition.clone() else {
            return;
        };
        let outer = definition.slot("operandSegmentSizes");
        for (group, slot) in definition.layout.grouped_operands() {
            // With no sizes recorded, every other declared operand is a single value.
            let start = outer.and_then(|outer| self.segment_sizes(op, outer));
            let start = start.map_or(group, |sizes| {
                sizes
                    .iter()
                    .take(group)
                    .map(|&size| size.max(0) as usize)
                    .sum()
            });
            self.shorten_segments_in(op, slot, start, erased);
        }
        if let Some(slot) = outer {
            self.shorten_segments_in(op, slot, 0, erased);
        }
    }

    fn segment_sizes(&self, op: OpId, slot: usize) -> Option<&[i32]> {
        self.property_slots(op)[slot]?.as_i32_array(self)
    }

    fn shorten_segments_in(&mut self, op: OpId, slot: usize, mut start: usize, erased: &[usize]) {
        let Some(sizes) = self.segment_sizes(op, slot) else {
            return;
        };
        let erased_before = |end: usize| erased.partition_point(|&index| index < end);
        let mut sizes = sizes.to_vec();
        for size in &mut sizes {
            let end = start + (*size).max(0) as usize;
            *size -= (erased_before(end) - erased_before(start)) as i32;
            start = end;
        }
        self.set_property_slot(op, slot, Some(Attribute::i32_array(self, &sizes)));
    }

    /// Changes one successor.
    pub fn set_successor(&mut self, op: OpId, index: usize, block: BlockId) {
        let slot = self.structure(op).successors.range().nth(index);
        let slot = slot.unwrap_or_else(|| panic!("'{}' has no successor #{index}", self.name(op)));
        self.block(block);
        self.unlink_successor(slot);
        let old = std::mem::replace(&mut self.successors.targets[slot], block);
        self.link_successor(slot);
        self.touch_if(old != block, op);
    }

    /// Makes every use of `old` a use of `new`.
    pub fn replace_all_uses(&mut self, old: Value, new: Value) {
        if old == new {
            return;
        }
        let mut count = 0;
        while let Some(slot) = self.value(old).first_use {
            self.retarget_operand(slot.index(), new);
            count += 1;
        }
        if count >= MANY_USES {
            self.record(Change::Inherited(new, count));
        }
    }

    /// Makes the uses of `old` that `select` accepts uses of `new`.
    pub fn replace_uses_if(
        &mut self,
        old: Value,
        new: Value,
        mut select: impl FnMut(&Ir, Use) -> bool,
    ) {
        let mut selected = SmallVec::<[usize; 8]>::new();
        for (op, slot) in self.operands.list(self.value(old).first_use) {
            let index = slot - self.op(op).operands.start as usize;
            if select(self, Use { op, index }) {
                selected.push(slot);
            }
        }
        for slot in selected {
            self.retarget_operand(slot, new);
        }
    }

    /// Makes every branch to `old` a branch to `new`.
    pub fn replace_block_uses(&mut self, old: BlockId, new: BlockId) {
        for Use { op, index } in self.block_uses(old).collect::<Vec<_>>() {
            self.set_successor(op, index, new);
        }
    }

    /// Replaces each of the op's results by the value in the same place, and erases the op.
    ///
    /// # Panics
    ///
    /// If the counts differ, or if the op is still used afterwards.
    #[track_caller]
    pub fn replace_op(&mut self, op: OpId, values: &[Value]) {
        let results = self.op(op).results.range();
        assert!(
            results.len() == values.len(),
            "cannot replace the {} results of '{}' with {} values",
            results.len(),
            self.name(op),
            values.len(),
        );
        for (result, &value) in results.zip(values) {
            self.replace_all_uses(self.value_ids[result], value);
        }
        self.erase_op(op);
    }

    /// Replaces the op's results by those of `new`, and erases the op.
    ///
    /// # Panics
    ///
    /// If the two have different numbers of results.
    #[track_caller]
    pub fn replace_op_with(&mut self, op: OpId, new: impl Into<OpId>) {
        let results = self.results(new.into()).to_vec();
        self.replace_op(op, &results);
    }

    /// Replaces the op's only result by `value`, and erases the op.
    ///
    /// # Panics
    ///
    /// If the op has another number of results.
    #[track_caller]
    pub fn replace_op_with_value(&mut self, op: OpId, value: Value) {
        self.replace_op(op, &[value]);
    }
}
