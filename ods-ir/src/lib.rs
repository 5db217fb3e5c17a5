//! MLIR in pure Rust: IR, text format, verifier and passes, with dialects derived from short specs.

// Lets `builtin` use the derives, whose code names this crate.
extern crate self as ods_ir;

mod analysis;
mod definition;
mod diagnostic;
mod ir;
mod source;
mod verify;

pub mod pass;
pub mod rewrite;

pub use analysis::{Dominance, SymbolTables, Visibility};
pub use definition::{Dialect, FoldResult, Folded, Names, Op, Traits};
pub use diagnostic::{Diagnostic, Diagnostics, Location, Position, Severity};
pub use ir::{
    BlockId, Builder, InsertionPoint, Ir, Mapping, NewOp, OpId, Order, RegionId, Use, Value, Walk,
};
pub use source::Source;
