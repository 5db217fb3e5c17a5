//! Decides when values get their names, and where a thread that prints finds them.
//!
//! Invariant: the values in a function are named when it is printed, by the thread that prints it. They
//! get the names that they would have got at the start.

use super::PrintOptions;
use super::name_table::NameTable;
use super::names::Namer;
use crate::{Ir, OpId};

pub(super) struct Naming<'a> {
    /// On another thread, the names of the first one, until a function begins.
    shared: Option<&'a NameTable>,
    own: Namer<'a>,
}

/// What to restore when an op has been printed.
pub(super) struct Outer<'a> {
    shared: Option<&'a NameTable>,
    mark: usize,
}

impl<'a> Naming<'a> {
    /// Names all under `root` that cannot wait. `verified` says that every op there is well formed.
    pub(super) fn new(
        ir: &'a Ir,
        root: OpId,
        options: &PrintOptions,
        verified: bool,
        is_small: bool,
    ) -> Self {
        let mut own = Namer::new(ir, options, verified, is_small);
        own.name_all(root);
        Self { shared: None, own }
    }

    /// The same names, for another thread. That names the `ops` which have waited.
    pub(super) fn share(&self, ops: &[OpId]) -> Naming<'_> {
        let is_idle = !ops.iter().any(|&op| self.table().has_waited(op));
        Naming {
            shared: Some(self.table()),
            own: self.own.sibling(is_idle),
        }
    }

    #[inline]
    pub(super) fn table(&self) -> &NameTable {
        self.shared.unwrap_or(self.own.table())
    }

    /// Names what is in `op`, if that has waited until now. [`Self::leave`] takes the result.
    #[inline]
    pub(super) fn enter(&mut self, op: OpId) -> Outer<'a> {
        let (shared, mark) = (self.shared, self.own.mark());
        if self.table().has_waited(op) {
            self.own.name_all(op);
            self.shared = None;
        }
        Outer { shared, mark }
    }

    #[inline]
    pub(super) fn leave(&mut self, outer: Outer<'a>) {
        self.own.forget_since(outer.mark);
        self.shared = outer.shared;
    }
}
