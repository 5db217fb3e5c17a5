//! Erases ops and blocks, with all that is nested in them.
//!
//! Invariant: either everything asked for goes, or nothing does; no use is left dangling.

use smallvec::SmallVec;

use super::Change;
use crate::{BlockId, Diagnostic, Ir, OpId, Value};

/// Everything that goes together, each thing once.
#[derive(Default)]
struct Doomed {
    ops: SmallVec<[OpId; 8]>,
    blocks: SmallVec<[BlockId; 4]>,
}

impl Ir {
    /// Erases the op and all that is nested in it.
    ///
    /// # Panics
    ///
    /// If an op outside it still uses a value that it defines.
    #[track_caller]
    pub fn erase_op(&mut self, op: OpId) {
        if let Err(error) = self.try_erase(&[op], &[]) {
            panic!("{error}");
        }
    }

    /// Erases the block and all that is nested in it.
    ///
    /// # Panics
    ///
    /// If an op outside it still branches to it, or uses a value that it defines.
    #[track_caller]
    pub fn erase_block(&mut self, block: BlockId) {
        if let Err(error) = self.try_erase(&[], &[block]) {
            panic!("{error}");
        }
    }

    /// Erases ops and blocks together, so they may use each other, also in cycles.
    ///
    /// # Errors
    ///
    /// If anything else still uses one of them. Nothing is erased then.
    pub fn try_erase(&mut self, ops: &[OpId], blocks: &[BlockId]) -> Result<(), Diagnostic> {
        if let (&[op], []) = (ops, blocks)
            && self.op(op).structure == 0
            && !self.results(op).iter().any(|&result| self.is_used(result))
        {
            for slot in self.op(op).operands.range() {
                self.unlink_operand(slot);
            }
            self.retire(op);
            return Ok(());
        }
        let doomed = self.gather(ops, blocks);
        self.for_each_slot(&doomed, Self::unlink_operand, Self::unlink_successor);
        if let Some(error) = self.remaining_use(&doomed) {
            self.for_each_slot(&doomed, Self::link_operand, Self::link_successor);
            return Err(error);
        }
        for &block in &doomed.blocks {
            self.detach_block(block);
        }
        for &op in &doomed.ops {
            self.retire(op);
        }
        for &block in &doomed.blocks {
            for argument in self
                .block_mut(block)
                .arguments
                .take()
                .into_iter()
                .flat_map(|all| *all)
            {
                self.value_mut(argument).ty = None;
            }
            self.block_mut(block).erased = true;
        }
        Ok(())
    }

    fn gather(&self, ops: &[OpId], blocks: &[BlockId]) -> Doomed {
        let mut doomed = Doomed::default();
        doomed.ops.extend_from_slice(ops);
        doomed.blocks.extend_from_slice(blocks);
        let (mut ops_seen, mut blocks_seen) = (0, 0);
        loop {
            if let Some(&op) = doomed.ops.get(ops_seen) {
                let regions = self.regions(op).iter();
                doomed
                    .blocks
                    .extend(regions.flat_map(|&region| self.blocks(region)));
                ops_seen += 1;
            } else if let Some(&block) = doomed.blocks.get(blocks_seen) {
                doomed.ops.extend(self.ops(block));
                blocks_seen += 1;
            } else {
                break;
            }
        }
        // Roots may repeat, or lie within each other.
        if ops.len() + blocks.len() > 1 {
            doomed.ops.sort_unstable();
            doomed.ops.dedup();
            doomed.blocks.sort_unstable();
            doomed.blocks.dedup();
        }
        doomed
    }

    fn for_each_slot(
        &mut self,
        doomed: &Doomed,
        on_operand: impl Fn(&mut Self, usize),
        on_successor: impl Fn(&mut Self, usize),
    ) {
        for &op in &doomed.ops {
            for slot in self.op(op).operands.range() {
                on_operand(self, slot);
            }
            for slot in self.structure(op).successors.range() {
                on_successor(self, slot);
            }
        }
    }

    fn remaining_use(&self, doomed: &Doomed) -> Option<Diagnostic> {
        let first_user = |values: &[Value]| {
            let mut values = values.iter().enumerate();
            values.find_map(|(index, &value)| Some((index, self.users(value).next()?)))
        };
        for &op in &doomed.ops {
            if let Some((index, user)) = first_user(self.results(op)) {
                let (name, user_name) = (self.name(op), self.name(user));
                let message =
                    format!("cannot erase '{name}': '{user_name}' still uses its result #{index}");
                return Some(self.error_at(user, message));
            }
        }
        for &block in &doomed.blocks {
            if let Some((index, user)) = first_user(self.arguments(block)) {
                let name = self.name(user);
                let message =
                    format!("cannot erase a block: '{name}' still uses its argument #{index}");
                return Some(self.error_at(user, message));
            }
            if let Some(branch) = self.block_uses(block).next() {
                let name = self.name(branch.op);
                let message = format!("cannot erase a block: '{name}' still branches to it");
                return Some(self.error_at(branch.op, message));
            }
        }
        None
    }

    /// Marks the op, its results and its regions as erased. It keeps its links, so a
    /// builder that stood before it can find the place where it was.
    fn retire(&mut self, op: OpId) {
        self.unlink_op(op);
        self.note_edit(op);
        if let Some(changes) = &mut self.changes {
            let operands = &self.operands.targets[self.ops[op.index()].operands.range()];
            changes.extend(operands.iter().copied().map(Change::Released));
        }
        for result in self.op(op).results.range() {
            self.values[result].ty = None;
        }
        for slot in self.structure(op).regions.range() {
            self.regions[self.region_lists[slot].index()].erased = true;
        }
        self.op_mut(op).name = None;
    }
}
