//! The ops that the greedy driver has yet to look at.
//!
//! Invariant: an op is queued at most once. The order is MLIR's, last in and first out,
//! but an op that keeps coming back waits until the others are done. So a wide op, or one
//! with a large body, is not read again after each change near it. Most jumps of a region
//! that has many wait too, so that a chain of blocks is joined in one go, however it is written.
//! An op that has taken over many uses waits for those that have taken fewer, so that along a chain
//! of replacements each use moves O(log n) times, whichever end comes first.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::core::ir::Change;
use crate::support::window::WindowTable;
use crate::{Ir, OpId, RegionId, Value};

/// How often an op is looked at before it has to wait.
const EAGER_VISITS: u32 = 16;

/// How many of a region's ops with one successor are looked at before the rest have to wait.
const EAGER_JUMPS: u32 = 64;

/// How many of a value's uses are read to see whether one op has them all.
const USES_READ: usize = 16;

pub(super) struct Worklist {
    scope: RegionId,
    stack: Vec<OpId>,
    late_jumps: VecDeque<OpId>,
    /// Ops by the uses that they had inherited when they were put here.
    heirs: BinaryHeap<Reverse<(u32, OpId)>>,
    waiting: VecDeque<OpId>,
    entries: WindowTable<Entry>,
    jump_counts: HashMap<Option<RegionId>, u32>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    is_queued: bool,
    visits: u32,
    /// The uses that its results have taken over in bulk since it was last looked at.
    inherited: u32,
}

impl Worklist {
    /// An empty one for about `count` ops, whose `entries` are all defaults.
    pub(super) fn new(scope: RegionId, count: usize, entries: WindowTable<Entry>) -> Self {
        Self {
            scope,
            stack: Vec::with_capacity(2 * count),
            late_jumps: VecDeque::new(),
            heirs: BinaryHeap::new(),
            waiting: VecDeque::new(),
            entries,
            jump_counts: HashMap::new(),
        }
    }

    /// Queues the op and then the ops around it, if it lies within the scope.
    pub(super) fn add(&mut self, ir: &Ir, mut op: OpId) {
        if ir.visible_parent_region(op) == Some(self.scope) {
            return self.push(op);
        }
        let mut path = SmallVec::<[OpId; 8]>::new();
        loop {
            path.push(op);
            let Some(region) = ir.visible_parent_region(op) else {
                return;
            };
            match ir.region_parent_op(region) {
                _ if region == self.scope => break,
                Some(holder) => op = holder,
                None => return,
            }
        }
        path.into_iter().for_each(|op| self.push(op));
    }

    /// Queues just the op, which lies within the scope.
    #[inline]
    pub(super) fn push(&mut self, op: OpId) {
        let entry = &mut self.entries[op.index()];
        if !std::mem::replace(&mut entry.is_queued, true) {
            match entry.visits < EAGER_VISITS {
                true => self.stack.push(op),
                false => self.waiting.push_back(op),
            }
        }
    }

    /// Queues the ops that the edits since the last call bear on.
    pub(super) fn add_changes(&mut self, ir: &mut Ir) {
        if ir.changes.as_ref().is_some_and(Vec::is_empty) {
            return;
        }
        let mut changes = ir.changes.take().unwrap_or_default();
        for change in changes.drain(..) {
            let op = match change {
                Change::Touched(op) => Some(op).filter(|&op| !ir.is_erased(op)),
                Change::Released(value) => nearly_unused_definition(ir, value),
                Change::Inherited(value, count) => {
                    self.note_inheritance(ir, value, count);
                    None
                }
            };
            op.into_iter().for_each(|op| self.add(ir, op));
        }
        ir.changes = Some(changes);
    }

    fn note_inheritance(&mut self, ir: &Ir, value: Value, count: u32) {
        if !ir.is_value_erased(value)
            && let Some(op) = ir.defining_op(value)
        {
            let entry = &mut self.entries[op.index()];
            entry.inherited = entry.inherited.saturating_add(count);
        }
    }

    pub(super) fn reverse(&mut self) {
        self.stack.reverse();
    }

    pub(super) fn pop(&mut self, ir: &Ir) -> Option<OpId> {
        loop {
            let (inherited, op) = match self.stack.pop() {
                Some(op) if self.is_late_jump(ir, op) => {
                    self.late_jumps.push_back(op);
                    continue;
                }
                Some(op) => (0, op),
                None => self.pop_postponed()?,
            };
            let entry = &mut self.entries[op.index()];
            if entry.inherited > inherited {
                self.heirs.push(Reverse((entry.inherited, op)));
                continue;
            }
            (entry.is_queued, entry.inherited) = (false, 0);
            entry.visits += 1;
            if !ir.is_erased(op) && ir.ancestor_in(op, self.scope).is_some() {
                return Some(op);
            }
        }
    }

    /// The next op that was made to wait, with the uses that it was known to have inherited.
    fn pop_postponed(&mut self) -> Option<(u32, OpId)> {
        let jump = self.late_jumps.pop_front().map(|op| (0, op));
        jump.or_else(|| self.heirs.pop().map(|heir| heir.0))
            .or_else(|| self.waiting.pop_front().map(|op| (0, op)))
    }

    fn is_late_jump(&mut self, ir: &Ir, op: OpId) -> bool {
        if ir.is_erased(op) || ir.successors(op).len() != 1 {
            return false;
        }
        let jumps = self.jump_counts.entry(ir.parent_region(op)).or_default();
        *jumps = jumps.saturating_add(1);
        *jumps > EAGER_JUMPS
    }
}

/// The op that defines `value`, if at most one op still uses the value.
fn nearly_unused_definition(ir: &Ir, value: Value) -> Option<OpId> {
    if ir.is_value_erased(value) {
        return None;
    }
    let first = ir.users(value).next();
    let has_one_user = ir
        .users(value)
        .take(USES_READ)
        .all(|user| Some(user) == first);
    ir.defining_op(value).filter(|_| has_one_user)
}
