//! Tests of a whole op: what its rules ask, and what must hold for a custom form to read back.

use crate::reflect::data;
use crate::{
    ArgumentType, AttributeTest, Boxed, Count, Directive, Equation, Field, ItemLists, Link, List,
    Literal, Signature, Spelling, Term, Text, TypeTest,
};

data! {
    /// A test, and how the spec would say it.
    pub struct Requirement {
        /// The test.
        pub test: Test,
        /// What is shown when it fails, such as `` `$n >= 2` `` or `` `limit` is absent ``.
        pub text: Text,
    }

    /// A test of an op, or of the parameters of a type or attribute.
    pub enum Test {
        /// The field has a member; a region has a block; an attribute is there, is not its default,
        /// and if it is a `List<>` is not empty, unless it is also optional.
        Present(Field),
        /// The opposite. A parser that reads nothing for a `List<>` that is not optional leaves it empty.
        Absent(Field),
        /// At least one of these is `Present`.
        AnyPresent(List<Field>),
        /// The attribute with this index is there or has a default, so that it can be printed.
        Readable(usize),
        /// The attribute with this index reads as this constant.
        Is(usize, Literal),
        /// An equation holds.
        Types(Equation),
        /// An equation holds, if compatible types count as the same.
        Compatible(Equation),
        /// Each of these types passes the test.
        Satisfies(Term, TypeTest),
        /// The attribute with this index is absent, or passes the test.
        AttributeSatisfies(usize, AttributeTest),
        /// Two equally long lists of numbers compare so, member by member.
        Compare(Count, Comparison, Count),
        /// Every number in every one of these lists is the same.
        Agree(List<Count>),
        /// If the first tests hold whatever the dynamic numbers are, so does the last.
        When(List<Test>, Boxed<Test>),
        /// The list does not start with a function type, whose `(` would pick another branch.
        NoLeadingFunction(Term),
        /// Where the op may end, this text would not be taken for its location or for the next op.
        /// The `bool` says whether it starts a line.
        ContinuesOp(Tail, bool),
        /// The spelling can write the attribute, or with `true` each of its members.
        Writable(usize, Spelling, bool),
        /// The array attribute, which is second, has a placeholder for each value of the operand.
        Mixed(usize, usize),
        /// The parser would add no block to the regions of this field.
        Complete(usize),
        /// The region's entry arguments are exactly those that the form names.
        Arguments(usize, List<Binding>),
        /// The region is one op and a bare terminator, both at this op's location.
        Wrapped(usize),
        /// The region applies one commutative op to its two arguments, which have this type.
        Applies(usize, Term),
        /// The arguments of the two regions have the same types, and print under the same names.
        Shadows(usize, usize),
        /// The signature matches the body, and its lists of attributes would read back.
        Signature(Signature),
        /// All the requirements of at least one of these lists hold.
        AnyOf(List<List<Requirement>>),
        /// If any of the fields is `Present`, the requirements hold.
        IfAnyPresent(List<Field>, List<Requirement>),
        /// The lists of an `each` give equally many items, and the requirements hold for each item.
        Items(ItemLists, List<Requirement>),
        /// The directive can write its fields.
        Directive(Directive),
        /// The hook of a `custom<>` can write these fields.
        Custom(Link, List<Field>),
    }

    /// The start of an optional last part of an op.
    pub enum Tail {
        /// A word of the format.
        Keyword(Text),
        /// The attribute with this index, or the first member of that list.
        Attribute(usize, Spelling),
    }

    /// Block arguments that each item of an `each` names; with no lists, that the form names once.
    pub struct Binding {
        /// The lists that the items draw from.
        pub lists: ItemLists,
        /// Where the type of each argument comes from.
        pub sources: List<ArgumentType>,
    }

    /// How two numbers compare.
    #[derive(Copy, Eq)]
    pub enum Comparison {
        /// `=`
        Equal,
        /// `!=`
        NotEqual,
        /// `<`
        Less,
        /// `<=`
        AtMost,
        /// `>`
        Greater,
        /// `>=`
        AtLeast,
    }
}

impl Comparison {
    /// Whether `left` and `right` compare so.
    pub fn holds<T: Ord>(self, left: T, right: T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
        }
    }
}
