//! Expressions over an op's numbers: counts, widths, ranks, sizes and integer attributes.

use crate::reflect::data;
use crate::{Boxed, Field, Link, List, Term, TypeTest};

data! {
    /// A list of numbers worked out from an op. A single number is a list of one.
    ///
    /// A number may be dynamic, as a size of `?` is. So is whatever is computed from it, and it
    /// agrees with any number. Number variables do not appear: the checker rewrites them to the
    /// fields that carry them.
    pub enum Count {
        /// A constant.
        Fixed(i64),
        /// `?`.
        Dynamic,
        /// The value of the integer attribute with this index.
        Attribute(usize),
        /// The integer, or the list of them, in an attribute or down this path of its parameters.
        Integers(usize, List<usize>),
        /// The members of a field: values, regions, blocks, or those of a list attribute.
        Members(Field),
        /// The types in a list.
        Types(Boxed<Term>),
        /// The entries that `attr-dict` would print.
        Dictionary,
        /// The rank of each type.
        Rank(Boxed<Term>),
        /// The sizes of each type at these positions.
        Size(Boxed<Term>, Boxed<Count>),
        /// The shape on which all these types agree.
        Shape(Boxed<Term>),
/// The most that each size of a type can be.
MaxShape(Boxed<Term>),
        /// The width of each type, in bits.
        Width(Boxed<Term>),
        /// For each type, which must be this dialect type, the integer parameter with this index.
        Parameter(Boxed<Term>, Link, usize),
        /// For each type, the position of the first test that it passes, or else their number.
        Which(Boxed<Term>, List<TypeTest>),
        /// The integers in the operand with this index. They are dynamic unless it is a constant.
        Constant(usize),
        /// These lists joined.
        List(List<Count>),
        /// One number, which stands for each member of the list that it is paired with.
        Each(Boxed<Count>),
        /// Two equally long lists, combined member by member.
        Arithmetic(Boxed<Count>, Operator, Boxed<Count>),
        /// A function of lists.
        Call(Function, List<Count>),
    }

    /// What combines two numbers.
    #[derive(Copy, Eq)]
    pub enum Operator {
        /// `+`
        Add,
        /// `-`
        Subtract,
        /// `*`
        Multiply,
        /// `/`, which rounds down.
        Divide,
        /// `%`, which has the sign of the divisor.
        Remainder,
        /// `min`
        Min,
        /// `max`
        Max,
    }

    /// A function of lists of numbers.
    #[derive(Copy, Eq)]
    pub enum Function {
        /// The number on which all the members of all the arguments agree.
        Common,
        /// How many members a list has.
        Length,
        /// 1 if a list has a known length and no dynamic member, and otherwise 0.
        Known,
/// How many members of a list are dynamic.
CountDynamic,
        /// The sum of a list.
        Sum,
        /// The product of a list.
        Product,
        /// The numbers from the first argument up to the second, without that.
        Range,
        /// The members of a list at some positions.
        At,
        /// The members of a list at all other positions.
        Without,
        /// A list with other members at some positions.
        Replace,
        /// A list in rising order.
        Sorted,
        /// A list without the members that came before.
        Unique,
        /// Each member of a list so many times.
        Repeat,
        /// The first argument, or the second if that is absent or empty.
        Default,
        /// The shape that two shapes broadcast to, as in NumPy.
        Broadcast,
        /// A list of sizes, in which MLIR's placeholder reads as dynamic.
        Sizes,
    }
}

impl Operator {
    /// The result, unless it overflows or divides by zero.
    pub fn apply(self, left: i64, right: i64) -> Option<i64> {
        let rounds_up = |rest: i64| rest != 0 && (rest < 0) != (right < 0);
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => Some(left.checked_div(right)? - i64::from(rounds_up(left % right))),
            Self::Remainder => {
                let rest = left.checked_rem(right)?;
                Some(if rounds_up(rest) { rest + right } else { rest })
            }
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
        }
    }

    /// How a spec writes it.
    pub fn text(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Min => "min",
            Self::Max => "max",
        }
    }
}
