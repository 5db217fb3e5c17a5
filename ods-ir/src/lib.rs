//! MLIR in pure Rust: IR, text format, verifier and passes, with dialects derived from short specs.

// Lets `builtin` use the derives, whose code names this crate.
extern crate self as ods_ir;

mod analysis;
mod attributes;
mod context;
mod definition;
mod diagnostic;
mod generated;
mod interface;
mod intern;
mod ir;
mod parse;
mod print;
mod source;
mod suggest;
#[cfg(test)]
mod tests;
mod types;
mod verify;

pub mod builtin;
pub mod hooks;
pub mod limits;
#[cfg(feature = "opt")]
pub mod opt;
pub mod pass;
pub mod rewrite;
pub mod testing;

#[doc(hidden)]
pub mod __private {
    pub use crate::generated::*;
}

/// What a `custom<>` directive reads and writes text with.
pub mod syntax {
    pub use crate::generated::{CustomFields, CustomParser, CustomPrinter};
    pub use crate::parse::{Checkpoint, ParseError, ParseResult, Parser, Token, TokenKind};
    pub use crate::print::Printer;
}

pub use analysis::{Dominance, SymbolTables, Visibility};
pub use attributes::{
    AffineConstraint, AffineExpr, AffineExprKind, AffineMap, AffineOperator, AffineSet, Attribute,
    AttributeKind, DenseArray, DenseElements, Float, FloatKind, Integer, LocationKind,
    NamedAttribute, Opaque, Parametric, Resource, StridedLayout,
};
pub use context::{Context, Identifier, OpName};
pub use definition::{Dialect, FoldResult, Folded, Names, Op, Traits};
pub use diagnostic::{Diagnostic, Diagnostics, Location, Position, Severity};
pub use generated::InvalidParameters;
pub use interface::{DeclaredTrait, Interface};
pub use ods_macros::{Dialect, Op};
pub use ir::{
    BlockId, Builder, InsertionPoint, Ir, Mapping, NewOp, OpId, Order, RegionId, Use, Value, Walk,
};
pub use print::PrintOptions;
pub use source::Source;
pub use types::{DYNAMIC, Dimension, Signedness, Type, TypeKind};
