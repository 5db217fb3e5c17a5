//! Facts that are computed from the IR and cached: dominance, symbols and calls.
//!
//! Invariant: an analysis borrows nothing, so the IR may be edited while one is alive.

mod call_graph;
mod dominance;
mod symbols;

pub(crate) use call_graph::CallGraph;
pub use dominance::Dominance;
pub use symbols::{SymbolTables, Visibility};
