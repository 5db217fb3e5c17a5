//! Visits the ops nested in an op.
//!
//! Invariant: a walk follows the tree's own links, so it needs no stack however deep it goes.

use std::ops::Range;

use hashbrown::HashSet;

use crate::{BlockId, Ir, Op, OpId, RegionId, Value};

/// Whether a walk visits an op before or after the ops nested in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// An op comes before the ops nested in it.
    Pre,
    /// An op comes after the ops nested in it.
    Post,
}

/// An iterator over an op and all ops nested in it. [`Ir::walk`] makes one.
#[derive(Clone, Debug)]
pub struct Walk<'a> {
    ir: &'a Ir,
    root: OpId,
    order: Order,
    state: State,
}

#[derive(Clone, Copy, Debug)]
enum State {
    Start,
    Visited(OpId),
    Skipping(OpId),
    Done,
}

impl Walk<'_> {
    /// In pre-order, leaves out the ops nested in the op that was visited last.
    pub fn skip_nested(&mut self) {
        if let State::Visited(op) = self.state {
            self.state = State::Skipping(op);
        }
    }

    #[inline]
    fn after_subtree(&self, mut op: OpId) -> Option<OpId> {
        while op != self.root {
            match self.ir.next_under_parent(op) {
                Some(next) => return Some(next),
                None => op = self.ir.parent_op(op)?,
            }
        }
        None
    }

    #[inline]
    fn deepest_first(&self, mut op: OpId) -> OpId {
        while let Some(nested) = self.ir.first_nested(op) {
            op = nested;
        }
        op
    }
}

impl Iterator for Walk<'_> {
    type Item = OpId;

    #[inline]
    fn next(&mut self) -> Option<OpId> {
        let ir = self.ir;
        let next = match (self.order, self.state) {
            (_, State::Done) => None,
            (Order::Pre, State::Start) => Some(self.root),
            (Order::Pre, State::Visited(op)) => {
                ir.first_nested(op).or_else(|| self.after_subtree(op))
            }
            (Order::Pre, State::Skipping(op)) => self.after_subtree(op),
            (Order::Post, State::Start) => Some(self.deepest_first(self.root)),
            (Order::Post, State::Visited(op) | State::Skipping(op)) if op == self.root => None,
            (Order::Post, State::Visited(op) | State::Skipping(op)) => {
                let next = ir
                    .next_under_parent(op)
                    .map(|next| self.deepest_first(next));
                next.or_else(|| ir.parent_op(op))
            }
        };
        self.state = next.map_or(State::Done, State::Visited);
        next
    }
}

impl Ir {
    fn first_op_from(&self, block: Option<BlockId>) -> Option<OpId> {
        let mut blocks = std::iter::successors(block, |&block| self.next_block(block));
        blocks.find_map(|block| self.first_op(block))
    }

    #[inline]
    fn first_op_in(&self, regions: &[RegionId]) -> Option<OpId> {
        let mut regions = regions.iter();
        regions.find_map(|&region| self.first_op_from(self.entry_block(region)))
    }

    #[inline]
    fn first_nested(&self, op: OpId) -> Option<OpId> {
        self.first_op_in(self.regions(op))
    }

    /// The next op that has the same parent op, in any of its blocks and regions.
    #[inline]
    fn next_under_parent(&self, op: OpId) -> Option<OpId> {
        self.next_op(op).or_else(|| {
            let block = self.parent_block(op)?;
            self.first_op_from(self.next_block(block)).or_else(|| {
                let region = self.region(self.block_parent_region(block)?);
                self.first_op_in(&self.regions(region.parent?)[region.index as usize + 1..])
            })
        })
    }

    /// Iterates over `root` and all ops nested in it.
    pub fn walk(&self, root: OpId, order: Order) -> Walk<'_> {
        Walk {
            ir: self,
            root,
            order,
            state: State::Start,
        }
    }

    /// Iterates over all ops in `region`, at any depth.
    pub fn walk_region(&self, region: RegionId, order: Order) -> impl Iterator<Item = OpId> {
        let ops = self.blocks(region).flat_map(|block| self.ops(block));
        ops.flat_map(move |op| self.walk(op, order))
    }

    /// What [`Ir::walk_region`] gives, more quickly.
    pub(crate) fn ops_in(&self, region: RegionId, order: Order) -> Vec<OpId> {
        let mut ops = Vec::with_capacity(128);
        for block in self.blocks(region) {
            for op in self.ops(block) {
                match self.is_flat(op) {
                    true => ops.push(op),
                    false => ops.extend(self.walk(op, order)),
                }
            }
        }
        ops
    }

    /// A range of a few times as many indices as `ops` has. Ops that stand together were mostly created
    /// together, so it tends to hold theirs.
    pub(crate) fn window_of(&self, ops: &[OpId]) -> Range<usize> {
        let middle = ops.get(ops.len() / 2).map_or(0, |op| op.index());
        let bounds = |(start, end): (usize, usize), op: &OpId| {
            (start.min(op.index()), end.max(op.index() + 1))
        };
        let (start, end) = ops.iter().fold((middle, middle), bounds);
        start.max(middle.saturating_sub(4 * ops.len()))..end.min(middle + 4 * ops.len())
    }

    /// Calls `visit` on `root` and on each op that is nested in it when the walk starts.
    ///
    /// `visit` may edit anything. Ops that it erases before their turn are left out, and
    /// ops that it creates are not visited.
    pub fn walk_mut(&mut self, root: OpId, order: Order, mut visit: impl FnMut(&mut Ir, OpId)) {
        for op in self.walk(root, order).collect::<Vec<_>>() {
            if !self.is_erased(op) {
                visit(self, op);
            }
        }
    }

    /// All ops of type `T` among `root` and the ops nested in it. The list borrows
    /// nothing, so a loop over it may edit the IR and may fail early.
    pub fn find_all<T: Op>(&self, root: OpId, order: Order) -> Vec<T> {
        let ops = self.walk(root, order);
        ops.filter_map(|op| self.cast(op)).collect()
    }

    /// The values from outside `region` that its ops use, each once, in order of first
    /// use in a post-order walk.
    pub fn captured_values(&self, region: RegionId) -> Vec<Value> {
        let mut seen = HashSet::new();
        let ops = self.walk_region(region, Order::Post);
        let used = ops.flat_map(|op| self.operands(op)).copied();
        used.filter(|&value| !self.is_defined_in(value, region) && seen.insert(value))
            .collect()
    }
}
