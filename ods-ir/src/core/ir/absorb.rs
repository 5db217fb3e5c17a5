//! Moves all that one arena holds into another.
//!
//! Invariant: everything gets the id that it would have had if it had been created here.

use super::renumber::{PerTable, Renumbering, Table};
use crate::support::stamp::Stamp;
use crate::{BlockId, Ir, Value};

/// Translates the ids of an absorbed arena.
pub(crate) struct Shift {
    /// The block that takes the place of the arena's first.
    target: BlockId,
    stamp: Stamp,
    starts: PerTable<usize>,
}

impl Renumbering for Shift {
    #[inline]
    fn place(&self, table: Table, index: usize) -> (usize, Stamp) {
        let start = self.starts[table as usize];
        match (table, index) {
            (Table::Blocks, 0) => (self.target.index(), self.target.stamp()),
            (Table::Blocks, _) => (start + index - 1, self.stamp),
            _ => (start + index, self.stamp),
        }
    }
}

impl Ir {
    /// Appends the ops of `piece`'s first block to `target`, and leaves `piece` empty.
    ///
    /// That block must have no region, arguments or uses.
    pub(crate) fn absorb(&mut self, piece: &mut Ir, target: BlockId) -> Shift {
        let shift = Shift {
            target,
            stamp: self.stamp.0,
            starts: self.table_lengths(),
        };
        let first = piece.blocks[0].first.map(|op| shift.op(op));
        let last = piece.blocks[0].last.map(|op| shift.op(op));
        self.append_tables(piece, &shift);
        piece.clear();
        let Some(first) = first else {
            return shift;
        };
        let previous = std::mem::replace(&mut self.block_mut(target).last, last);
        self.op_mut(first).previous = previous;
        match previous {
            Some(previous) => self.op_mut(previous).next = Some(first),
            None => self.block_mut(target).first = Some(first),
        }
        let floor = previous.map_or(0, |previous| self.op(previous).order);
        let mut cursor = Some(first);
        while let Some(op) = cursor {
            let data = self.op_mut(op);
            data.order += floor;
            cursor = data.next;
        }
        shift
    }

    fn append_tables(&mut self, piece: &mut Ir, to: &Shift) {
        fn append<T>(table: &mut Vec<T>, entries: &[T], renumber: impl Fn(&T) -> T) {
            table.extend(entries.iter().map(renumber));
        }
        let stamp = to.stamp;
        append(&mut self.ops, &piece.ops, |op| op.renumbered(stamp, to));
        append(&mut self.values, &piece.values, |value| {
            value.renumbered(stamp, to)
        });
        self.add_value_ids();
        append(&mut self.arguments, &piece.arguments, |argument| {
            argument.renumbered(to)
        });
        append(&mut self.regions, &piece.regions, |region| {
            region.renumbered(stamp, to)
        });
        append(&mut self.region_lists, &piece.region_lists, |&region| {
            to.region(region)
        });
        append(&mut self.structures, &piece.structures, |structure| {
            structure.renumbered(to)
        });
        append(
            &mut self.operands.targets,
            &piece.operands.targets,
            |&value| to.value(value),
        );
        append(&mut self.operands.links, &piece.operands.links, |link| {
            link.renumbered(Table::Operands, to)
        });
        append(
            &mut self.successors.targets,
            &piece.successors.targets,
            |&block| to.block(block),
        );
        append(
            &mut self.successors.links,
            &piece.successors.links,
            |link| link.renumbered(Table::Successors, to),
        );
        self.properties.extend_from_slice(&piece.properties);
        let blocks = piece.blocks.drain(1..);
        self.blocks
            .extend(blocks.map(|block| block.renumbered(stamp, to)));
    }

    /// Gives the values that were copied from another arena their ids.
    pub(super) fn add_value_ids(&mut self) {
        let (new, stamp) = (self.value_ids.len()..self.values.len(), self.stamp.0);
        self.value_ids
            .extend(new.map(|index| Value::new(index, stamp)));
    }

    /// Empties the tables, and keeps their memory.
    pub(super) fn clear(&mut self) {
        self.ops.clear();
        self.blocks.clear();
        self.regions.clear();
        self.values.clear();
        self.arguments.clear();
        self.value_ids.clear();
        self.operands.clear();
        self.operand_limits.clear();
        self.successors.clear();
        self.region_lists.clear();
        self.structures.clear();
        self.properties.clear();
    }
}
