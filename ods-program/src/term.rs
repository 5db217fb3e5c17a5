//! Expressions over an op's types, and equations between them.

use crate::reflect::data;
use crate::{Boxed, Container, Count, Field, Link, List, Literal, Signedness, Text, TypeTest};

data! {
    /// A list of types worked out from an op. A single type is a list of one.
    ///
    /// Type variables do not appear: the checker rewrites them to the fields that carry them.
    /// A term can fail, as when a region has no terminator; an equation with it is then false.
    pub enum Term {
        /// The types of an operand or result, or the type of a typed attribute.
        TypeOf(Field),
        /// The type that the type attribute with this index holds.
        Held(usize),
        /// The operand types of the terminator of this region's only block.
        Yielded(usize),
        /// The argument types of this region's entry block.
        Arguments(usize),
        /// An integer type.
        Integer(u32, Signedness),
        /// The integer type of a width that depends on the op.
        IntegerOf(Count, Signedness),
        /// `index`.
        Index,
        /// A float type, by its name in MLIR's text.
        Float(Text),
        /// `none`.
        None,
        /// A complex type.
        Complex(Boxed<Term>),
        /// A ranked tensor, vector or memref. A dimension of `None` is `?`.
        Shaped(Container, List<Option<Count>>, Boxed<Term>),
        /// For each type, a ranked tensor, vector or memref of it, whose shape is this list.
        ShapedBy(Container, Count, Boxed<Term>),
        /// The tuple of these types.
        Tuple(Boxed<Term>),
        /// The members of a tuple.
        Members(Boxed<Term>),
        /// The types of a list that are at these positions.
        At(Boxed<Term>, Count),
        /// An unranked tensor.
        UnrankedTensor(Boxed<Term>),
        /// A dialect's type with all of its parameters.
        Dialect(Link, List<Argument>),
        /// A type of a dialect, registered or not, by its text without the `!`: `llvm.ptr<3>`.
        Named(Text),
        /// For each type, its element if it is shaped or complex, and otherwise itself.
        Element(Boxed<Term>),
        /// The same, but a complex type stands for itself.
        ElementOrSelf(Boxed<Term>),
        /// For each type, the same container with this element; for a scalar, the element.
        WithElement(Boxed<Term>, Boxed<Term>),
        /// For each type, which must be this dialect type, the type in the parameter with this index.
        Parameter(Boxed<Term>, Link, usize),
        /// The inputs of a function type.
        Inputs(Boxed<Term>),
        /// The results of a function type.
        Outputs(Boxed<Term>),
        /// The types before the first that passes the test.
        Until(Boxed<Term>, Boxed<TypeTest>),
        /// Each type so many times: `a, a, b, b`.
        Repeat(Boxed<Term>, Count),
        /// What the `infer;` hook of the op with this name gives, from these operands and attributes,
        /// to the result with this index.
        Inferred(Text, List<Field>, usize),
        /// These lists joined; then, if given, one type as often as the other side needs.
        List(List<Term>, Option<Boxed<Term>>),
    }

    /// A parameter of a type that a term builds.
    pub enum Argument {
        /// A type.
        Type(Term),
        /// A constant.
        Literal(Literal),
        /// A number, as an integer of this fixed type.
        Number(Count, Term),
        /// An optional parameter left out.
        Absent,
    }



    /// A statement about types.
    pub enum Equation {
        /// Every type in every one of these lists is the same.
        AllSame(List<Term>),
        /// The two lists are equal. Only the second may end in a repeated type.
        Equal(Term, Term),
    }

    /// One way to work out a field's types. It is skipped if they are known already.
    pub struct Derivation {
        /// An operand, a result, or an elements attribute that `each` reads.
        pub field: Field,
        /// Its types. To give every value of an operand one type, this is `List([], Some(type))`.
        pub term: Term,
    }
}
