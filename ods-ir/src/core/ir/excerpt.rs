//! Copies isolated ops into an arena of their own, for another thread to edit, and writes them back.
//!
//! Invariant: nothing but the excerpt's lack of surroundings can tell it from the original. Ids keep
//! their order and use lists keep theirs, and what existed before gets its old id back.

use std::cell::Cell;
use std::sync::Arc;

use super::origins::Origins;
use super::renumber::{PerTable, Renumbering, Table};
use super::{Flag, OpData};
use crate::support::stamp::Stamp;
use crate::{Ir, OpId};

/// Some ops of an `Ir`, with all that is in them. They are its roots, and are in no block.
pub(crate) struct Excerpt {
    pub(crate) ir: Ir,
    origins: PerTable<Origins>,
}

/// The edge of an excerpt. Any other `Ir` has no roots.
#[derive(Clone, Default)]
pub(super) struct Edge {
    roots: Vec<OpId>,
    /// The root that was created last. Most ops in no block are newer.
    last_root: Option<OpId>,
    /// Whether anything has asked what is around a root, and so has been told less than the truth,
    /// or has done what is not written back. A clone of the excerpt shares it.
    is_crossed: Arc<Flag>,
}

/// From the whole to the excerpt. It is quicker if the entries of each table are one run.
struct Inward<'a, const ARE_RUNS: bool> {
    origins: &'a PerTable<Origins>,
    stamp: Stamp,
    is_incomplete: Cell<bool>,
}

impl<const ARE_RUNS: bool> Renumbering for Inward<'_, ARE_RUNS> {
    #[inline(always)]
    fn place(&self, table: Table, index: usize) -> (usize, Stamp) {
        let origins = &self.origins[table as usize];
        let listed = || {
            if ARE_RUNS {
                None
            } else {
                origins.place_in_list(index)
            }
        };
        let place = origins
            .place_in_run(index)
            .or_else(listed)
            .unwrap_or_else(|| {
                self.is_incomplete.set(true);
                0
            });
        (place, self.stamp)
    }
}

/// From the excerpt back to the whole.
struct Outward<'a> {
    origins: &'a PerTable<Origins>,
    /// Where the whole's tables ended.
    ends: PerTable<usize>,
    stamp: Stamp,
}

impl Renumbering for Outward<'_> {
    #[inline(always)]
    fn place(&self, table: Table, index: usize) -> (usize, Stamp) {
        let origins = &self.origins[table as usize];
        let new = || {
            (
                self.ends[table as usize] + index - origins.len(),
                self.stamp,
            )
        };
        origins.get(index).unwrap_or_else(new)
    }
}

impl Ir {
    /// Whether the IR has no state that an excerpt would lack.
    pub(crate) fn allows_excerpts(&self) -> bool {
        self.changes.is_none()
            && self.assumed.is_empty()
            && self.rule_trace.is_none()
            && self.written_names.is_empty()
    }

    /// Whether `op` has a parent that this `Ir`, an excerpt, lacks.
    #[inline]
    pub(crate) fn is_cut_off(&self, op: OpId) -> bool {
        self.edge.last_root >= Some(op) && self.op(op).parent.is_none() && self.edge.has_root(op)
    }

    /// Notes a question about what is around `op`, which is in no block.
    #[inline]
    pub(super) fn note_look_outside(&self, op: OpId) {
        if self.is_cut_off(op) {
            self.edge.cross();
        }
    }
}

impl Edge {
    /// Makes the excerpt unfit to be written back. To any other `Ir` it does nothing.
    pub(super) fn cross(&self) {
        self.is_crossed.set();
    }

    #[cold]
    fn has_root(&self, op: OpId) -> bool {
        self.roots.contains(&op)
    }
}

impl Excerpt {
    /// An empty one, for parts of `whole`.
    pub(crate) fn new(whole: &Ir) -> Self {
        let mut ir = Ir::new(Arc::clone(&whole.context));
        (ir.sources, ir.source_stamp) = (whole.sources.clone(), whole.source_stamp);
        Self {
            ir,
            origins: Default::default(),
        }
    }

    /// The copies of the ops that [`Self::fill`] was given.
    pub(crate) fn roots(&self) -> &[OpId] {
        &self.ir.edge.roots
    }

    /// Makes this a copy of `roots`, which lie in one block. Fails if they hold more than `most` ops, or
    /// if a value or a block links them to the rest of `whole`.
    pub(crate) fn fill(&mut self, whole: &Ir, roots: &[OpId], most: usize) -> bool {
        let Some(origins) = Origins::of(whole, roots, most) else {
            return false;
        };
        self.origins = origins;
        match self.origins.iter().all(Origins::is_run) {
            true => self.copy::<true>(whole, roots),
            false => self.copy::<false>(whole, roots),
        }
    }

    fn copy<const ARE_RUNS: bool>(&mut self, whole: &Ir, roots: &[OpId]) -> bool {
        let (ir, of) = (&mut self.ir, |table: Table| &self.origins[table as usize]);
        let stamp = ir.stamp.0;
        let to = &Inward::<ARE_RUNS> {
            origins: &self.origins,
            stamp,
            is_incomplete: Cell::new(false),
        };
        ir.clear();
        let copies = Vec::from_iter(roots.iter().map(|&root| to.op(root)));
        ir.edge = Edge {
            last_root: copies.iter().copied().max(),
            roots: copies,
            is_crossed: Arc::default(),
        };
        let holder = roots.first().and_then(|&root| whole.op(root).parent);
        of(Table::Ops).gather(&mut ir.ops, &whole.ops, |op| match op.parent == holder {
            true => cut_off(op, stamp, to),
            false => op.renumbered(stamp, to),
        });
        macro_rules! copy {
            ($($field:ident).+, $table:ident, $copy:expr) => {
                of(Table::$table).gather(&mut ir.$($field).+, &whole.$($field).+, $copy)
            };
        }
        copy!(values, Values, |value| value.renumbered(stamp, to));
        copy!(arguments, Arguments, |argument| argument.renumbered(to));
        copy!(blocks, Blocks, |block| block.clone().renumbered(stamp, to));
        copy!(regions, Regions, |region| region.renumbered(stamp, to));
        copy!(region_lists, RegionLists, |&region| to.region(region));
        copy!(structures, Structures, |structure| structure.renumbered(to));
        copy!(operands.targets, Operands, |&value| to.value(value));
        copy!(operands.links, Operands, |link| link
            .renumbered(Table::Operands, to));
        copy!(successors.targets, Successors, |&block| to.block(block));
        copy!(successors.links, Successors, |link| link
            .renumbered(Table::Successors, to));
        copy!(properties, Properties, |&slot| slot);
        ir.add_value_ids();
        !to.is_incomplete.get()
    }

    /// Whether all that was done here would have gone the same way in the whole.
    pub(crate) fn is_faithful(&self) -> bool {
        let is_in_place = |&root: &OpId| {
            let data = self.ir.any_op(root);
            data.name.is_some() && data.parent.is_none()
        };
        !self.ir.edge.is_crossed.get() && self.roots().iter().all(is_in_place)
    }

    /// Puts the excerpt in place of the ops that it was filled from, which must not have changed.
    pub(crate) fn write_back(&mut self, whole: &mut Ir) {
        let (ir, stamp) = (&mut self.ir, whole.stamp.0);
        let to = &Outward {
            origins: &self.origins,
            ends: whole.table_lengths(),
            stamp,
        };
        let roots = ir.edge.roots.iter().map(|&root| to.op(root));
        let roots = Vec::from_iter(roots.map(|root| (root, whole.op(root).clone())));
        macro_rules! copy {
            ($($field:ident).+, $table:ident, $copy:expr) => {
                to.origins[Table::$table as usize].scatter(&mut ir.$($field).+, &mut whole.$($field).+, stamp, $copy)
            };
        }
        copy!(ops, Ops, |op, stamp| op.renumbered(stamp, to));
        copy!(values, Values, |value, stamp| value.renumbered(stamp, to));
        copy!(arguments, Arguments, |argument, _| argument.renumbered(to));
        copy!(blocks, Blocks, |block, stamp| std::mem::take(block)
            .renumbered(stamp, to));
        copy!(regions, Regions, |region, stamp| region
            .renumbered(stamp, to));
        copy!(region_lists, RegionLists, |region, _| to.region(*region));
        copy!(structures, Structures, |structure, _| structure
            .renumbered(to));
        copy!(operands.targets, Operands, |value, _| to.value(*value));
        copy!(operands.links, Operands, |link, _| link
            .renumbered(Table::Operands, to));
        copy!(successors.targets, Successors, |block, _| to.block(*block));
        copy!(successors.links, Successors, |link, _| link
            .renumbered(Table::Successors, to));
        copy!(properties, Properties, |slot, _| *slot);
        whole.add_value_ids();
        for (root, old) in roots {
            let data = whole.op_mut(root);
            (data.parent, data.previous, data.next) = (old.parent, old.previous, old.next);
        }
        // Room that an operand list had to grow in was not copied, and the list may have moved.
        if !whole.operand_limits.is_empty() {
            for place in 0..to.origins[Table::Ops as usize].len() {
                whole.operand_limits.remove(&to.op(ir.op_at(place)));
            }
        }
    }
}

#[inline(never)]
fn cut_off(root: &OpData, stamp: Stamp, to: &impl Renumbering) -> OpData {
    let alone = OpData {
        parent: None,
        previous: None,
        next: None,
        ..root.clone()
    };
    alone.renumbered(stamp, to)
}
