//! What a type or attribute must be, and constant attributes.

use crate::reflect::data;
use crate::{Boxed, Link, List, ParametricTrait, Term, Text};

data! {
    /// A test of a type.
    pub enum TypeTest {
        /// Any type.
        Any,
        /// An integer; `None` accepts any width or signedness.
        Integer(Option<u32>, Option<Signedness>),
        /// `index`.
        Index,
        /// A float, by its name in MLIR's text (`f32`, `f8E5M2`), or any float.
        Float(Option<Text>),
        /// `none`.
        None,
        /// A function type.
        Function,
        /// A complex number of such parts.
        Complex(Boxed<TypeTest>),
        /// A tuple of such members.
        Tuple(Boxed<TypeTest>),
        /// A container of such elements, ranked or not.
        Shaped(Container, Boxed<TypeTest>),
        /// A ranked type with the least and the most dimensions.
        Rank(u32, Option<u32>),
        /// A ranked type with no dynamic dimension.
        StaticShape,
        /// A ranked type with exactly these dimensions, where `None` is `?`, and no encoding or layout.
        Shape(List<Option<i64>>),
        /// A ranked type with these dimensions, whatever else it has.
        Dimensions(List<Option<i64>>),
        /// A static shape with this many elements.
        ElementCount(u64),
        /// A vector with a scalable dimension.
        Scalable,
        /// A dialect's type, with a test for each of its first parameters.
        Dialect(Link, List<AttributeTest>),
        /// A type of a dialect, registered or not, given as `quant` or as `quant.uniform`.
        Named(Text),
        /// A type that has this trait or interface.
With(Listed),
/// Any of these.
        AnyOf(List<TypeTest>),
        /// All of these.
        AllOf(List<TypeTest>),
        /// Anything else.
        Not(Boxed<TypeTest>),
        /// The author's hook.
        Hook(Link),
    }

    /// What a type or attribute can list after its name.
    pub enum Listed {
        /// A built-in trait.
        Builtin(ParametricTrait),
        /// The trait or interface with this full name, such as `toy.Sized`.
        Declared(Text),
    }

    /// How an integer type interprets its top bit.
    #[derive(Copy, Eq, Hash)]
    pub enum Signedness {
        /// `i32`: each op decides.
        Signless,
        /// `si32`
        Signed,
        /// `ui32`
        Unsigned,
    }

    /// A kind of shaped type.
    #[derive(Copy, Eq)]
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

    /// A test of an attribute.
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
        Members(Boxed<AttributeTest>),
        /// An integer that is a case, or a set of flags, of this enum.
        Enum(Link),
        /// A dialect's attribute, with a test for each of its first parameters.
        Dialect(Link, List<AttributeTest>),
        /// An attribute of a dialect, registered or not, given as `gpu` or as `gpu.dim`.
        Named(Text),
        /// Exactly this attribute.
        Is(Literal),
        /// An attribute that has this trait or interface.
With(Listed),
/// Any of these.
        AnyOf(List<AttributeTest>),
        /// All of these.
        AllOf(List<AttributeTest>),
        /// Anything else.
        Not(Boxed<AttributeTest>),
        /// The author's hook.
        Hook(Link),
    }

    /// The kinds of builtin attribute.
    #[derive(Copy, Eq)]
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
        /// `array<T: ...>`.
        DenseArray(Scalar),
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

    /// The type of a dense array's members.
    #[derive(Copy, Eq)]
    pub enum Scalar {
        /// The signless integer of this width.
        Integer(u32),
        /// `f32`.
        F32,
        /// `f64`.
        F64,
    }

    /// A constant attribute.
    pub enum Literal {
        /// `unit`.
        Unit,
        /// An integer of a fixed type. Booleans and enum cases are these too.
        Integer(i128, Boxed<Term>),
        /// A float of a fixed type, as the bits of an `f64`.
        Float(u64, Boxed<Term>),
        /// A string.
        String(Text),
        /// A flat symbol reference.
        Symbol(Text),
        /// A fixed type.
        Type(Boxed<Term>),
        /// An array or list.
        Array(List<Literal>),
        /// `array<T: ...>` of integers or booleans.
        DenseArray(Scalar, List<i64>),
        /// `{}`.
        EmptyDictionary,
        /// A dialect's attribute with all of its parameters.
        Dialect(Link, List<Option<Literal>>),
    }
}

impl Scalar {
    /// The type, as a term.
    pub fn term(self) -> Term {
        match self {
            Self::Integer(width) => Term::Integer(width, Signedness::Signless),
            Self::F32 => Term::Float(Text::Borrowed("f32")),
            Self::F64 => Term::Float(Text::Borrowed("f64")),
        }
    }
}
