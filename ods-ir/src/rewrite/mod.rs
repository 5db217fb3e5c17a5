//! Folding, and rewriting with patterns.
//!
//! A pattern is a function that is given a [`Rewriter`] and an op. It either changes the IR
//! and returns `true`, or changes nothing and returns `false`. A [`GreedyDriver`] applies
//! patterns, folds and the removal of dead code until nothing changes. It fails at a pattern that
//! returns `false` after an edit, unless that only built ops and erased them again.
//!
//! A [`Conversion`] replaces the ops and types of some dialects by those of others. The `rule`s,
//! `pass`es and `conversion`s of a spec run in these two drivers.

// Invariant: the driver learns of edits from the IR's own log, so a pattern cannot hide one.

mod constants;

mod conversion;
mod fold;
mod greedy;
mod inline;
mod regions;
pub(crate) mod rules;
mod worklist;

use std::ops::{Deref, DerefMut};

pub(crate) use constants::Constants;
pub use conversion::{Conversion, Converter};
pub(crate) use fold::materialize;
pub(crate) use fold::materialize_in;
pub(crate) use greedy::check_hooks;
pub use greedy::{GreedyDriver, Outcome};
pub(crate) use inline::Inlinable;
pub use inline::{Inlined, inline_call, inline_region};
pub(crate) use regions::erase_dead_code;
pub(crate) use rules::{RuleTrace, Selection};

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
        self.replace_op_with(self.matched, new);
    }

    /// Replaces the matched op's only result by `value`, and erases the matched op.
    ///
    /// # Panics
    ///
    /// If it has another number of results.
    #[track_caller]
    pub fn replace_with_value(&mut self, value: Value) {
        self.replace_op_with_value(self.matched, value);
    }

    /// Replaces the matched op by the op that `build` gives:
    /// `rewriter.replace_with_new(|b| NegOp::new(b, inner.input(b)))`.
    ///
    /// # Panics
    ///
    /// If the two have different numbers of results.
    #[track_caller]
    pub fn replace_with_new<T: Into<OpId>>(&mut self, build: impl FnOnce(&mut Builder<'a>) -> T) {
        let new = self.build(build);
        self.replace_with(new);
    }

    /// Calls `build` with the builder, so that the arguments of an op's `new` may read it too:
    /// `rewriter.build(|b| NegOp::new(b, inner.input(b)))`.
    pub fn build<T>(&mut self, build: impl FnOnce(&mut Builder<'a>) -> T) -> T {
        build(&mut self.builder)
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
