//! What an op means, as its spec says: its effects, what it calls, and how control passes through it.
//!
//! | To ask | Call |
//! |---|---|
//! | What an op does | [`Ir::effects`], [`Ir::is_pure`], [`Ir::may_write`] |
//! | Whether it may be erased or hoisted | [`Ir::is_erasable`], [`Ir::is_dead`], [`Ir::is_speculatable`] |
//! | What it calls | [`Ir::call`], [`Ir::callee`], [`Ir::returns`] |
//! | Where its values go | [`Ir::flow`], [`Ir::loop_regions`], [`Ir::chosen_destination`] |
//!
//! Each may be asked of any op, registered or not, and valid or not.

// Invariant: an op of which the spec says nothing may do anything.

mod calls;
mod effects;
mod flow;

pub use calls::Call;
pub use effects::{Effect, EffectKind, EffectTarget};
pub use flow::{Destination, Flow, FlowEdge};

#[cfg(doc)]
use crate::Ir;
