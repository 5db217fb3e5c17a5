//! What a type or attribute must be, and constant attributes.

use super::{ItemRef, Term};

/// A test of a type, with its wording.
#[derive(Clone, Debug, PartialEq)]
pub struct TypeConstraint {
    /// The test.
    pub test: TypeTest,
    /// What messages call it, without `variadic of`.
    pub description: String,
}

/// A test of a type.
#[derive(Clone, Debug, PartialEq)]
pub enum TypeTest {
    /// Any type.
    Any,
    /// An integer; `None` accepts any width or signedness.
    Integer(Option<u32>, Option<Signedness>),
    /// `index`.
    Index,
    /// A float, by its name in MLIR's text (`f32`, `f8E5M2`), or any float.
    Float(Option<String>),
    /// `none`.
    None,
    /// A function type.
    Function,
    /// A complex number of such parts.
    Complex(Box<TypeTest>),
    /// A tuple of such members.
    Tuple(Box<TypeTest>),
    /// A container of such elements, ranked or not.
    Shaped(Container, Box<TypeTest>),
    /// A ranked type with the least and the most dimensions.
    Rank(u32, Option<u32>),
    /// A ranked type with no dynamic dimension.
    StaticShape,
    /// A ranked type with exactly these dimensions, where `None` is `?`, and no encoding or layout.
    Shape(Vec<Option<i64>>),
    /// A ranked type with these dimensions, whatever else it has.
    Dimensions(Vec<Option<i64>>),
    /// A static shape with this many elements.
    ElementCount(u64),
    /// A vector with a scalable dimension.
    Scalable,
    /// A dialect's type, with a test for each of its first parameters.
    Dialect(ItemRef, Vec<AttributeTest>),
    /// A type of a dialect, registered or not, given as `quant` or as `quant.uniform`.
    Named(String),
    /// Any of these.
    AnyOf(Vec<TypeTest>),
    /// All of these.
    AllOf(Vec<TypeTest>),
    /// Anything else.
    Not(Box<TypeTest>),
    /// The author's hook.
    Hook(ItemRef),
}

/// How an integer type reads its top bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signedness {
    /// `i32`.
    Signless,
    /// `si32`.
    Signed,
    /// `ui32`.
    Unsigned,
}

/// A kind of shaped type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// Any of the three.
    Any,
    /// A tensor.
    Tensor,
    /// A vector, of any rank.
    Vector,
    /// A memref.
    MemRef,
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

/// A test of an attribute.
#[derive(Clone, Debug, PartialEq)]
pub enum AttributeTest {
    /// Any attribute.
    Any,
    /// A kind of builtin attribute.
    Kind(AttributeKind),
    /// An attribute that has a type, and such a one.
    Typed(TypeTest),
    /// A type attribute that holds such a type.
    Type(TypeTest),
    /// An integer with the least and the most value.
    Range(Option<i64>, Option<i64>),
    /// An array, dense array or list with the least and the most members.
    Length(u32, Option<u32>),
    /// An array, dense array or list whose members all pass.
    Members(Box<AttributeTest>),
    /// An integer that is a case, or a set of flags, of this enum.
    Enum(ItemRef),
    /// A dialect's attribute, with a test for each of its first parameters.
    Dialect(ItemRef, Vec<AttributeTest>),
    /// An attribute of a dialect, registered or not, given as `gpu` or as `gpu.dim`.
    Named(String),
    /// Exactly this attribute.
    Is(Literal),
    /// Any of these.
    AnyOf(Vec<AttributeTest>),
    /// All of these.
    AllOf(Vec<AttributeTest>),
    /// Anything else.
    Not(Box<AttributeTest>),
    /// The author's hook.
    Hook(ItemRef),
}

/// The kinds of builtin attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributeKind {
    /// `unit`.
    Unit,
    /// `true` or `false`.
    Bool,
    /// An integer of any type; booleans too.
    Integer,
    /// A float of any type.
    Float,
    /// A string.
    String,
    /// A symbol reference, nested or not.
    Symbol,
    /// A symbol reference that is not nested.
    FlatSymbol,
    /// `[...]`.
    Array,
    /// `{...}`.
    Dictionary,
    /// `array<T: ...>`, by the name of `T` (`i1`, `i64`, `f32`).
    DenseArray(&'static str),
    /// `dense<...>`.
    DenseElements,
    /// `dense<...>`, `sparse<...>` or `dense_resource<...>`.
    Elements,
    /// `affine_map<...>`.
    AffineMap,
    /// `affine_set<...>`.
    IntegerSet,
    /// `strided<...>`.
    Strided,
    /// `loc(...)`.
    Location,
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

/// A constant attribute.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// `unit`.
    Unit,
    /// An integer of a fixed type. Booleans and enum cases are these too.
    Integer(i128, Term),
    /// A float of a fixed type.
    Float(f64, Term),
    /// A string.
    String(String),
    /// A flat symbol reference.
    Symbol(String),
    /// A fixed type.
    Type(Term),
    /// An array or list.
    Array(Vec<Literal>),
    /// `array<T: ...>` of integers or booleans, with the name of `T`.
    DenseArray(&'static str, Vec<i64>),
    /// `{}`.
    EmptyDictionary,
    /// A dialect's attribute with all of its parameters.
    Dialect(ItemRef, Vec<Option<Literal>>),
}
