//! The traits through which generated items reach each other, also across crates.

use super::{Cases, ParameterForm};
use crate::definition::OpDefinition;
use crate::{Attribute, OpId};

/// A dialect's item with this number.
pub trait Item<const NUMBER: usize> {
    type Type: ?Sized;
}

/// The dialect that a dialect's `use` at this position names.
pub trait Used<const POSITION: usize> {
    type Dialect;
}

/// Lets a struct expression start with a qualified path.
pub type Alias<T> = T;

pub trait ParametricItem {
    fn form() -> &'static ParameterForm;
}

pub trait AttributeItem {
    fn from_stored(attribute: Attribute) -> Self;
}

pub trait EnumItem {
    const CASES: &'static Cases;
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

/// Makes an op's handle, as the interface `I`.
pub struct Implementation<I: ?Sized>(pub fn(OpId) -> Box<I>);
