//! The table of an op's fields, and how its flat lists of values divide among them.
//!
//! Invariant: a range is always within the list, also for an op that is not well formed.

use std::ops::Range;

use super::{AttributeTest, Condition, Derivation, Literal, TypeTest};
use crate::{Ir, OpId};

/// A field, as an index into the [`Layout`]'s list of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Operand(usize),
    Result(usize),
    Attribute(usize),
    Region(usize),
    Successor(usize),
    /// All operands as one list.
    Operands,
    /// All results as one list.
    Results,
}

/// The fields of an op, or the parameters of a type or attribute.
#[derive(Debug)]
pub struct Layout {
    pub operands: &'static [ValueField],
    pub results: &'static [ValueField],
    pub attributes: &'static [AttributeField],
    pub regions: &'static [RegionField],
    pub successors: &'static [SuccessorField],
    /// The attribute that stores how many operands each field has.
    pub operand_sizes: Option<usize>,
    pub result_sizes: Option<usize>,
    /// What `let` and `require` ask, each with what follows `failed to verify that`.
    pub required: &'static [Condition],
    /// What `infer` asks.
    pub infer_rules: &'static [Derivation],
    /// What must hold for the custom form to read back.
    pub conditions: &'static [Condition],
    /// How the builder works out result types.
    pub inferred: &'static [Derivation],
    /// The ops that may hold this one; any if there are none.
    pub parents: &'static [&'static str],
    /// The implicit terminator.
    pub terminator: Option<&'static str>,
    /// Whether the form has `prop-dict`, so that `attr-dict` leaves out the properties.
    pub property_dictionary: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    Single,
    Optional,
    Variadic,
    /// Groups, whose sizes are in this attribute.
    Groups(usize),
}

/// Where a field's values are, if that is the same for every op of its kind.
#[derive(Clone, Copy, Debug)]
pub enum Position {
    /// One value, after so many others.
    FromStart(usize),
    /// One value, before so many others.
    FromEnd(usize),
    /// All but so many values at each end.
    Between(usize, usize),
    Varies,
}

impl Position {
    /// The range among `total` values, which is empty if they are too few.
    #[inline]
    pub(crate) fn range(self, total: usize) -> Option<Range<usize>> {
        let (start, end) = match self {
            Self::FromStart(before) => (before, total.min(before + 1)),
            Self::FromEnd(after) => (total.saturating_sub(after + 1), total.saturating_sub(after)),
            Self::Between(before, after) => (before, total.saturating_sub(after)),
            Self::Varies => return None,
        };
        Some(start.min(end)..end)
    }
}

#[derive(Debug)]
pub struct ValueField {
    pub position: Position,
    pub name: &'static str,
    pub arity: Arity,
    pub test: TypeTest,
    pub description: &'static str,
}

#[derive(Debug)]
pub struct AttributeField {
    pub name: &'static str,
    pub test: AttributeTest,
    pub description: &'static str,
    /// Its place among the properties or parameters. A discardable attribute has none.
    pub slot: Option<usize>,
    pub optional: bool,
    pub default: Option<Literal>,
    /// Whether it stores how values divide among fields or groups.
    pub sizes: bool,
    /// Whether it is a `List<>`.
    pub list: bool,
    /// Whether dictionaries leave it out, because the form writes or derives it.
    pub elided: bool,
}

#[derive(Debug)]
pub struct RegionField {
    pub name: &'static str,
    pub variadic: bool,
    /// The least and the most blocks.
    pub blocks: (u32, Option<u32>),
    pub description: &'static str,
}

#[derive(Debug)]
pub struct SuccessorField {
    pub variadic: bool,
    /// The operand field that becomes the block's arguments.
    pub forwards: Option<usize>,
}

/// The operands or the results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Operands,
    Results,
}

impl Side {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Operands => "operand",
            Self::Results => "result",
        }
    }

    pub(crate) fn field(self, index: usize) -> Field {
        match self {
            Self::Operands => Field::Operand(index),
            Self::Results => Field::Result(index),
        }
    }

    pub(crate) fn all(self) -> Field {
        match self {
            Self::Operands => Field::Operands,
            Self::Results => Field::Results,
        }
    }
}

impl Field {
    /// For a field of values, its side, and its index unless it is the whole side.
    #[inline]
    pub(crate) fn values(self) -> Option<(Side, Option<usize>)> {
        match self {
            Self::Operand(index) => Some((Side::Operands, Some(index))),
            Self::Result(index) => Some((Side::Results, Some(index))),
            Self::Operands => Some((Side::Operands, None)),
            Self::Results => Some((Side::Results, None)),
            _ => None,
        }
    }
}

impl Layout {
    pub const EMPTY: Self = Self {
        operands: &[],
        results: &[],
        attributes: &[],
        regions: &[],
        successors: &[],
        operand_sizes: None,
        result_sizes: None,
        required: &[],
        infer_rules: &[],
        conditions: &[],
        inferred: &[],
        parents: &[],
        terminator: None,
        property_dictionary: false,
    };

    #[inline]
    pub(crate) fn fields(&self, side: Side) -> &'static [ValueField] {
        match side {
            Side::Operands => self.operands,
            Side::Results => self.results,
        }
    }

    #[inline]
    pub(crate) fn sizes(&self, side: Side) -> Option<usize> {
        match side {
            Side::Operands => self.operand_sizes,
            Side::Results => self.result_sizes,
        }
    }

    pub(crate) fn value_field(&self, field: Field) -> Option<&'static ValueField> {
        let (side, index) = field.values()?;
        Some(&self.fields(side)[index?])
    }

    /// Each operand field that has groups, with the property slot that holds their sizes.
    pub(crate) fn grouped_operands(&self) -> impl Iterator<Item = (usize, usize)> {
        self.operands
            .iter()
            .enumerate()
            .filter_map(|(index, field)| match field.arity {
                Arity::Groups(sizes) => Some((index, self.attributes[sizes].slot?)),
                _ => None,
            })
    }

    pub(crate) fn has_variadic_regions(&self) -> bool {
        self.regions.last().is_some_and(|last| last.variadic)
    }

    pub(crate) fn has_variadic_successors(&self) -> bool {
        self.successors.last().is_some_and(|last| last.variadic)
    }
}

/// How many of `fields` have exactly one value.
#[inline]
pub(crate) fn singles(fields: &[ValueField]) -> usize {
    fields.iter().filter(|f| f.arity == Arity::Single).count()
}

/// The range of each field among `total` values, given the stored sizes if there are any.
#[inline]
pub(crate) fn ranges<'a>(
    fields: &'a [ValueField],
    sizes: Option<&'a [i32]>,
    total: usize,
) -> impl Iterator<Item = Range<usize>> + 'a {
    let singles = singles(fields);
    let spare = total.saturating_sub(singles);
    let share = match fields.len() - singles {
        0 | 1 => spare,
        sharers => spare / sharers,
    };
    let mut end = 0;
    fields.iter().enumerate().map(move |(index, field)| {
        let size = match sizes {
            Some(sizes) => sizes.get(index).map_or(0, |&size| size.max(0) as usize),
            None if field.arity == Arity::Single => 1,
            None => share,
        };
        let start = end;
        end = total.min(start + size);
        start..end
    })
}

/// The range of a region or successor field among `total` of them.
pub(crate) fn tail_range(index: usize, variadic: bool, total: usize) -> Range<usize> {
    let end = if variadic {
        total
    } else {
        total.min(index + 1)
    };
    index.min(end)..end
}

/// How many regions, results, successors and operands an op may have.
pub(crate) struct Counts {
    least: [usize; 4],
    most: [usize; 4],
    /// Whether the right counts give each operand and result field a valid size.
    pub(crate) fix_sizes: bool,
}

impl Counts {
    pub(crate) fn of(layout: &Layout) -> Self {
        let (results, operands) = (layout.results, layout.operands);
        let fields = [
            layout.regions.len(),
            results.len(),
            layout.successors.len(),
            operands.len(),
        ];
        let least = [
            fields[0] - usize::from(layout.has_variadic_regions()),
            singles(results),
            fields[2] - usize::from(layout.has_variadic_successors()),
            singles(operands),
        ];
        let is_plain = |field: &ValueField| matches!(field.arity, Arity::Single | Arity::Variadic);
        Self {
            least,
            most: std::array::from_fn(|at| match least[at] < fields[at] {
                true => usize::MAX,
                false => least[at],
            }),
            fix_sizes: layout.operand_sizes.or(layout.result_sizes).is_none()
                && results.iter().chain(operands).all(is_plain),
        }
    }

    #[inline]
    pub(crate) fn admit(&self, ir: &Ir, op: OpId) -> bool {
        let found = ir.part_counts(op);
        (0..4).fold(true, |fits, at| {
            fits & (self.least[at] <= found[at]) & (found[at] <= self.most[at])
        })
    }
}
