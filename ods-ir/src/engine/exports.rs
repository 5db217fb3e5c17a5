//! All that generated code names, as `ods_ir::__private`. It changes without notice.

// The author may have shadowed any of these.
pub use std::any::TypeId;
pub use std::borrow::Cow;
pub use std::fmt;
pub use std::hash::{Hash, Hasher};
pub use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};
pub use std::prelude::v1::{
    Box, Clone, Copy, Default, Eq, From, Into, None, Ok, Option, PartialEq, Result, Some, Vec,
};
pub use std::primitive::{bool, f32, f64, i8, i16, i32, i64, str, u8, u16, u32, u64, usize};

pub use ods_macros::resume;
pub use ods_program as program;

pub use super::access::*;
pub use super::build::OperationState;
pub use super::syntax::cases::display_case;
pub use super::{FormParser, FormPrinter, InvalidParameters, Verdict, Verifier};
pub use crate::Diagnostics;
pub use crate::core::definition::{
    DialectDefinition, Form, NO_DIALECT, NO_OP, OpCode, OpDefinition, ParametricDefinition, Use,
};
pub use crate::core::interface::{Implementation, Implemented};
pub use crate::core::links::{CustomHook, Target};
pub use crate::pass::{Pass, rules::RulePass};
pub use crate::rewrite::rules::{RuleArgument, RuleHook};
pub use crate::support::shared::Shared;
pub use crate::text::parse::ParseResult;
pub use crate::{
    Attribute, BlockId, Builder, Context, DeclaredTrait, Dialect, Interface, Ir, Op, OpId,
    RegionId, Type, Value, hooks,
};

/// A dialect's item, by its link in that dialect.
pub trait Export<const NUMBER: usize> {
    type Type: ?Sized;
}

/// The dialect that a dialect's `use` at this position names.
pub trait Used<const POSITION: usize> {
    type Dialect;
}

/// Lets a struct expression start with a qualified path.
pub type Alias<T> = T;

pub trait ParametricHandle {
    fn form() -> &'static Form;
}

pub trait AttributeHandle {
    fn from_stored(attribute: Attribute) -> Self;
}

pub trait EnumHandle {
    const CASES: &'static program::Cases;
    fn from_stored(bits: u64) -> Self;
    fn stored(self) -> u64;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an op of the dialect `{D}`",
    note = "write `#[derive(ods_ir::Op)]` and `#[ods(dialect = {D})]` on it"
)]
pub trait OpOf<D> {
    const DEFINITION: &'static OpDefinition;
}

#[diagnostic::on_unimplemented(
    message = "the dialect `{Self}` does not list the op `{O}`",
    note = "add `#[ods(ops({O}))]` to `{Self}`"
)]
pub trait HasOp<O> {}

pub const fn assert_listed<D: HasOp<O>, O>() {}
