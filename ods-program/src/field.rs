//! How a program names the fields of an op, and what lies outside the program.

use crate::reflect::data;

data! {
    /// A place in a dialect's table of links: a type, attribute, enum, trait or hook.
    ///
    /// The dialect's own items come first, in the order of its spec.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    pub struct Link(pub usize);

    /// A field, as an index into the op's list of its kind.
    #[derive(Copy, Eq, Hash, PartialOrd, Ord)]
    pub enum Field {
        /// An operand.
        Operand(usize),
        /// A result.
        Result(usize),
        /// An attribute, or a parameter of a type or attribute.
        Attribute(usize),
        /// A region.
        Region(usize),
        /// A successor.
        Successor(usize),
        /// All operands as one list, which only a directive names.
        Operands,
        /// All results as one list, likewise.
        Results,
    }

    /// How many members a field has.
    #[derive(Copy, Eq)]
    pub enum Arity {
        /// Exactly one.
        Single,
        /// None or one.
        Optional,
        /// Any number.
        Variadic,
        /// Any number of groups, whose sizes are in the attribute with this index.
        Groups(usize),
    }
}

/// The operands or the results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The operands.
    Operands,
    /// The results.
    Results,
}

impl Side {
    /// What messages call one value of the side.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Operands => "operand",
            Self::Results => "result",
        }
    }

    /// The side's field with this index.
    #[inline]
    pub fn field(self, index: usize) -> Field {
        match self {
            Self::Operands => Field::Operand(index),
            Self::Results => Field::Result(index),
        }
    }

    /// The whole side as one list.
    #[inline]
    pub fn all(self) -> Field {
        match self {
            Self::Operands => Field::Operands,
            Self::Results => Field::Results,
        }
    }
}

impl Field {
    /// For a field of values, its side, and its index unless it is the whole side.
    #[inline]
    pub fn values(self) -> Option<(Side, Option<usize>)> {
        match self {
            Self::Operand(index) => Some((Side::Operands, Some(index))),
            Self::Result(index) => Some((Side::Results, Some(index))),
            Self::Operands => Some((Side::Operands, None)),
            Self::Results => Some((Side::Results, None)),
            Self::Attribute(_) | Self::Region(_) | Self::Successor(_) => None,
        }
    }
}
