//! The ops that a solver has yet to visit.
//!
//! Invariant: an op is queued at most once. A wide op waits for all much narrower ones, so it is not
//! read again after each step of a chain that feeds it.

use std::collections::VecDeque;

use crate::{Ir, OpId, SideTable};

/// Ops with fewer operands and results than this are all as narrow as each other.
const NARROW: usize = 8;

#[derive(Default)]
pub(super) struct Queue {
    /// By the logarithm of their width.
    classes: Vec<VecDeque<OpId>>,
    queued: SideTable<OpId, ()>,
}

impl Queue {
    pub(super) fn push(&mut self, ir: &Ir, op: OpId) {
        if self.queued.insert(op, ()).is_none() {
            let width = ir.operands(op).len() + ir.results(op).len() + ir.successors(op).len();
            let class = (width / NARROW + 1).ilog2() as usize;
            if self.classes.len() <= class {
                self.classes.resize_with(class + 1, VecDeque::new);
            }
            self.classes[class].push_back(op);
        }
    }

    pub(super) fn pop(&mut self) -> Option<OpId> {
        let op = self.classes.iter_mut().find_map(VecDeque::pop_front)?;
        self.queued.remove(op);
        Some(op)
    }
}
