//! Folding, and rewriting with patterns.
//!
//! A pattern is a function that is given a [`Rewriter`] and an op. It either changes the IR
//! and returns `true`, or changes nothing and returns `false`. A [`GreedyDriver`] applies
//! patterns, folds and the removal of dead code until nothing changes. It fails at a pattern that
//! returns `false` after an edit, unless that only built ops and erased them again.

// Invariant: the driver learns of edits from the IR's own log, so a pattern cannot hide one.

mod constants;
mod effects;
mod fold;
mod greedy;
mod regions;
mod worklist;

use std::ops::{Deref, DerefMut};

pub(crate) use greedy::check_hooks;
pub use greedy::{GreedyDriver, Outcome};

use crate::{Attribute, Builder, Ir, OpId, Type, Value};

/// What a pattern edits the IR through: a [`Builder`] that starts just before the
/// matched op, with that op's location.
#[derive(Debug)]
pub struct Rewriter<'a> {
    builder: Builder<'a>,
    matched: OpId,
    /// Kept apart, because the op may be erased before a constant is asked for.
    name: crate::OpName,
}

impl<'a> Rewriter<'a> {
    /// A rewriter for `op`, with which a pattern can be called directly.
    pub fn new(ir: &'a mut Ir, op: OpId) -> Self {
        Self {
            name: ir.op_name(op),
            matched: op,
            builder: Builder::before(ir, op),
        }
    }

    /// Replaces the matched op's results by those of `new`, and erases the matched op.
    ///
    /// # Panics
    ///
    /// If the two have different numbers of results.
    #[track_caller]
    pub fn replace_with(&mut self, new: impl Into<OpId>) {
        let (matched, results) = (self.matched, self.results(new.into()).to_vec());
        self.replace_op(matched, &results);
    }

    /// Creates a constant at the insertion point, through the matched op's dialect or else
    /// one that it depends on. `None` if no such dialect has an op for the constant.
    pub fn create_constant(&mut self, constant: Attribute, ty: Type) -> Option<Value> {
        let op = fold::materialize(&mut self.builder, self.name, constant, ty)?;
        Some(self.results(op)[0])
    }
}

impl<'a> Deref for Rewriter<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl DerefMut for Rewriter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}
