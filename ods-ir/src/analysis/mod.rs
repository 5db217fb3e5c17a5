//! Facts that are computed from the IR and cached: dominance and symbols.
//!
//! Invariant: an analysis borrows nothing, so the IR may be edited while one is alive.

mod dominance;
mod symbols;

pub use dominance::Dominance;
pub use symbols::{SymbolTables, Visibility};
