//! Rewrites the entries of one arena's tables for their places in another.
//!
//! Invariant: entries that a span covers stay next to each other, so only its start is looked up.

use super::use_pool::{Link, Slot};
use super::{
    ArgumentData, BlockData, OpData, Owner, Properties, RegionData, Span, Structure, ValueData,
};
use crate::support::stamp::Stamp;
use crate::{BlockId, Ir, OpId, RegionId, Value};

/// One of the tables of an arena.
#[derive(Clone, Copy)]
pub(crate) enum Table {
    Ops,
    Blocks,
    Regions,
    Values,
    Arguments,
    Operands,
    Successors,
    RegionLists,
    Structures,
    Properties,
}

/// Something for each [`Table`], in their order.
pub(super) type PerTable<T> = [T; 10];

impl Ir {
    pub(super) fn table_lengths(&self) -> PerTable<usize> {
        [
            self.ops.len(),
            self.blocks.len(),
            self.regions.len(),
            self.values.len(),
            self.arguments.len(),
            self.operands.targets.len(),
            self.successors.targets.len(),
            self.region_lists.len(),
            self.structures.len(),
            self.properties.len(),
        ]
    }
}

/// Says where the entries of one arena are in another.
pub(crate) trait Renumbering {
    /// The new index of an entry, and the stamp of its id there.
    fn place(&self, table: Table, index: usize) -> (usize, Stamp);

    #[inline]
    fn op(&self, op: OpId) -> OpId {
        let (index, stamp) = self.place(Table::Ops, op.index());
        OpId::new(index, stamp)
    }

    #[inline]
    fn block(&self, block: BlockId) -> BlockId {
        let (index, stamp) = self.place(Table::Blocks, block.index());
        BlockId::new(index, stamp)
    }

    #[inline]
    fn region(&self, region: RegionId) -> RegionId {
        let (index, stamp) = self.place(Table::Regions, region.index());
        RegionId::new(index, stamp)
    }

    #[inline]
    fn value(&self, value: Value) -> Value {
        let (index, stamp) = self.place(Table::Values, value.index());
        Value::new(index, stamp)
    }
}

#[inline]
fn slot(slot: Option<Slot>, pool: Table, to: &impl Renumbering) -> Option<Slot> {
    slot.map(|slot| Slot::new(to.place(pool, slot.index()).0))
}

impl Span {
    #[inline]
    fn renumbered(self, table: Table, to: &impl Renumbering) -> Self {
        match self.len {
            0 => Self::default(),
            len => Self::new(to.place(table, self.start as usize).0, len as usize),
        }
    }
}

impl OpData {
    #[inline(always)]
    pub(super) fn renumbered(&self, stamp: Stamp, to: &impl Renumbering) -> Self {
        let properties = self.properties.span().renumbered(Table::Properties, to);
        Self {
            stamp,
            parent: self.parent.map(|block| to.block(block)),
            previous: self.previous.map(|op| to.op(op)),
            next: self.next.map(|op| to.op(op)),
            operands: self.operands.renumbered(Table::Operands, to),
            results: self.results.renumbered(Table::Values, to),
            properties: Properties {
                start: properties.start,
                ..self.properties.clone()
            },
            structure: match self.structure {
                0 => 0,
                number => to.place(Table::Structures, number as usize - 1).0 as u32 + 1,
            },
            ..*self
        }
    }
}

impl BlockData {
    pub(super) fn renumbered(mut self, stamp: Stamp, to: &impl Renumbering) -> Self {
        for argument in self.arguments.iter_mut().flat_map(|all| all.iter_mut()) {
            *argument = to.value(*argument);
        }
        Self {
            stamp,
            parent: self.parent.map(|region| to.region(region)),
            previous: self.previous.map(|block| to.block(block)),
            next: self.next.map(|block| to.block(block)),
            first: self.first.map(|op| to.op(op)),
            last: self.last.map(|op| to.op(op)),
            first_use: slot(self.first_use, Table::Successors, to),
            ..self
        }
    }
}

impl RegionData {
    pub(super) fn renumbered(&self, stamp: Stamp, to: &impl Renumbering) -> Self {
        Self {
            stamp,
            parent: self.parent.map(|op| to.op(op)),
            first: self.first.map(|block| to.block(block)),
            last: self.last.map(|block| to.block(block)),
            ..*self
        }
    }
}

impl ValueData {
    #[inline(always)]
    pub(super) fn renumbered(&self, stamp: Stamp, to: &impl Renumbering) -> Self {
        let owner = match self.owner.argument() {
            Some(index) => Owner(Owner::ARGUMENT + to.place(Table::Arguments, index).0 as u32),
            None if self.owner == Owner::PLACEHOLDER => self.owner,
            None => Owner(to.place(Table::Ops, self.owner.0 as usize).0 as u32),
        };
        Self {
            stamp,
            ty: self.ty,
            first_use: slot(self.first_use, Table::Operands, to),
            owner,
        }
    }
}

impl ArgumentData {
    pub(super) fn renumbered(&self, to: &impl Renumbering) -> Self {
        Self {
            block: to.block(self.block),
            ..*self
        }
    }
}

impl Structure {
    pub(super) fn renumbered(self, to: &impl Renumbering) -> Self {
        Self {
            regions: self.regions.renumbered(Table::RegionLists, to),
            successors: self.successors.renumbered(Table::Successors, to),
        }
    }
}

impl Link {
    #[inline(always)]
    pub(super) fn renumbered(self, pool: Table, to: &impl Renumbering) -> Self {
        Self {
            owner: to.op(self.owner),
            previous: slot(self.previous, pool, to),
            next: slot(self.next, pool, to),
        }
    }
}
