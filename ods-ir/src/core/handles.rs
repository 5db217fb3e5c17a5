//! The traits through which typed code names a dialect or an op.

use super::definition::{DialectDefinition, OpDefinition};
use crate::OpId;

/// A named group of ops, types and attributes. Only `#[derive(Dialect)]` may implement it.
pub trait Dialect: 'static {
    /// The prefix of the dialect's ops, such as `arith`.
    const NAME: &'static str;

    #[doc(hidden)]
    const SPEC: &'static str = "";

    #[doc(hidden)]
    fn definition() -> &'static DialectDefinition;
}

/// A typed handle to one kind of op. [`Ir::cast`](crate::Ir::cast) makes one from an [`OpId`].
///
/// Only the derives may implement it.
pub trait Op: Copy + 'static {
    /// The op's full name, such as `arith.addi`.
    const NAME: &'static str;

    /// The untyped handle.
    fn id(self) -> OpId;

    #[doc(hidden)]
    fn definition() -> &'static OpDefinition;

    #[doc(hidden)]
    fn from_id(op: OpId) -> Self;
}

impl<T: Op> From<T> for OpId {
    fn from(op: T) -> Self {
        op.id()
    }
}
