//! Constraints with their wording, and the Rust types of attributes.

use super::{AttributeTest, ItemRef, Term, TypeTest};

/// A test of a type, with its wording.
#[derive(Clone, Debug, PartialEq)]
pub struct TypeConstraint {
    /// The test.
    pub test: TypeTest,
    /// What messages call it, without `variadic of`.
    pub description: String,
}

/// A test of an attribute, with its wording and its Rust side.
#[derive(Clone, Debug, PartialEq)]
pub struct AttributeConstraint {
    /// The test.
    pub test: AttributeTest,
    /// What messages call it.
    pub description: String,
    /// The kind of attribute that can be stored at all; another is a parse error.
    pub storage: AttributeTest,
    /// What accessors give.
    pub repr: Repr,
}

/// The Rust type through which an attribute is read and written.
#[derive(Clone, Debug, PartialEq)]
pub enum Repr {
    /// The attribute itself.
    Attribute,
    /// `bool`, for whether a unit attribute is there.
    Unit,
    /// `bool`.
    Bool,
    /// The smallest Rust integer that holds this integer or index type of at most 64 bits.
    Integer(Term),
    /// `f32`.
    F32,
    /// `f64`.
    F64,
    /// A string.
    String,
    /// A string that a format writes as `@name`.
    SymbolName,
    /// A string, as bytes.
    Bytes,
    /// A flat symbol reference, as a string.
    FlatSymbol,
    /// A type.
    Type,
    /// A slice of attributes.
    Array,
    /// A slice of `i32`.
    I32Array,
    /// A slice of `i64`.
    I64Array,
    /// An enum or flags.
    Enum(ItemRef),
    /// A dialect's attribute.
    Dialect(ItemRef),
    /// A `List<>`: an array attribute, as a vector of its members.
    List(Box<Repr>),
}
