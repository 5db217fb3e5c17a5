//! The table of an op's fields, and how its flat lists of values divide among them.
//!
//! Invariant: a range is always within the list, also for an op that is not well formed.

use std::ops::Range;

use crate::reflect::data;
use crate::{
    Arity, AttributeTest, Derivation, Field, List, Literal, Requirement, Side, Text, TypeTest,
};

data! {
    /// The fields of an op, or the parameters of a type or attribute, and the rules between them.
    #[derive(Default)]
    pub struct Layout {
        /// The operands.
        pub operands: List<ValueField>,
        /// The results.
        pub results: List<ValueField>,
        /// The attributes or parameters.
        pub attributes: List<AttributeField>,
        /// The regions. Only the last may be variadic.
        pub regions: List<RegionField>,
        /// The successors. Only the last may be variadic.
        pub successors: List<SuccessorField>,
        /// The attribute that stores how many operands each field has.
        pub operand_sizes: Option<usize>,
        /// The attribute that stores how many results each field has.
        pub result_sizes: Option<usize>,
        /// What `let` and `require` ask, each with what follows `failed to verify that`.
        pub required: List<Requirement>,
        /// What `infer` asks.
        pub infer_rules: List<Derivation>,
        /// What must hold for the custom form to read back.
        pub conditions: List<Requirement>,
        /// How the builder works out result types, in an order in which each step can run.
        pub inferred: List<Derivation>,
        /// The ops that may hold this one; any if there are none.
        pub parents: List<Text>,
        /// The implicit terminator.
        pub terminator: Option<Text>,
        /// Whether the form has `prop-dict`, so that `attr-dict` leaves out the properties.
        pub property_dictionary: bool,
    }

    /// Where a field's values are, if that is the same for every op of its kind.
    #[derive(Copy)]
    pub enum Position {
        /// One value, after so many others.
        FromStart(usize),
        /// One value, before so many others.
        FromEnd(usize),
        /// All but so many values at each end.
        Between(usize, usize),
        /// It depends on the op.
        Varies,
    }

    /// An operand or result.
    pub struct ValueField {
        /// Where its values are.
        pub position: Position,
        /// Its name, which is empty for a result that has none.
        pub name: Text,
        /// How many values it has.
        pub arity: Arity,
        /// What each value's type must be.
        pub test: TypeTest,
        /// What messages call that.
        pub description: Text,
    }

    /// An attribute or parameter.
    pub struct AttributeField {
        /// Its name.
        pub name: Text,
        /// What it must be.
        pub test: AttributeTest,
        /// What messages call that.
        pub description: Text,
        /// Its place among the properties or parameters. A discardable attribute has none.
        pub slot: Option<usize>,
        /// Whether it may be absent.
        pub optional: bool,
        /// What it reads as when absent.
        pub default: Option<Literal>,
        /// Whether it stores how values divide among fields or groups.
        pub sizes: bool,
        /// Whether it is a `List<>`.
        pub list: bool,
        /// Whether dictionaries leave it out, because the form writes or derives it.
        pub elided: bool,
    }

    /// A region.
    pub struct RegionField {
        /// Its name.
        pub name: Text,
        /// Whether it stands for any number of regions.
        pub variadic: bool,
        /// The least and the most blocks.
        pub blocks: (u32, Option<u32>),
        /// What messages call that.
        pub description: Text,
    }

    /// A successor.
    #[derive(Copy)]
    pub struct SuccessorField {
        /// Whether it stands for any number of blocks.
        pub variadic: bool,
        /// The operand field that becomes the block's arguments.
        pub forwards: Option<usize>,
    }
}

impl Position {
    /// The range among `total` values, which is empty if they are too few.
    #[inline]
    pub fn range(self, total: usize) -> Option<Range<usize>> {
        let (start, end) = match self {
            Self::FromStart(before) => (before, total.min(before + 1)),
            Self::FromEnd(after) => (total.saturating_sub(after + 1), total.saturating_sub(after)),
            Self::Between(before, after) => (before, total.saturating_sub(after)),
            Self::Varies => return None,
        };
        Some(start.min(end)..end)
    }
}

impl Layout {
    /// No fields.
    pub const EMPTY: Self = Self {
        operands: List::Static(&[]),
        results: List::Static(&[]),
        attributes: List::Static(&[]),
        regions: List::Static(&[]),
        successors: List::Static(&[]),
        operand_sizes: None,
        result_sizes: None,
        required: List::Static(&[]),
        infer_rules: List::Static(&[]),
        conditions: List::Static(&[]),
        inferred: List::Static(&[]),
        parents: List::Static(&[]),
        terminator: None,
        property_dictionary: false,
    };

    /// The operands or the results.
    #[inline]
    pub fn fields(&self, side: Side) -> &[ValueField] {
        match side {
            Side::Operands => &self.operands,
            Side::Results => &self.results,
        }
    }

    /// The attribute that stores the sizes of a side's fields.
    #[inline]
    pub fn sizes(&self, side: Side) -> Option<usize> {
        match side {
            Side::Operands => self.operand_sizes,
            Side::Results => self.result_sizes,
        }
    }

    /// The field, if it is one operand or result.
    #[inline]
    pub fn value_field(&self, field: Field) -> Option<&ValueField> {
        let (side, index) = field.values()?;
        Some(&self.fields(side)[index?])
    }

    /// Each operand field that has groups, with the property slot that holds their sizes.
    pub fn grouped_operands(&self) -> impl Iterator<Item = (usize, usize)> {
        let fields = self.operands.iter().enumerate();
        fields.filter_map(|(index, field)| match field.arity {
            Arity::Groups(sizes) => Some((index, self.attributes[sizes].slot?)),
            Arity::Single | Arity::Optional | Arity::Variadic => None,
        })
    }

    /// Whether the last region stands for any number.
    #[inline]
    pub fn has_variadic_regions(&self) -> bool {
        self.regions.last().is_some_and(|last| last.variadic)
    }

    /// Whether the last successor stands for any number.
    #[inline]
    pub fn has_variadic_successors(&self) -> bool {
        self.successors.last().is_some_and(|last| last.variadic)
    }
}

/// How many of `fields` have exactly one value.
#[inline]
pub fn singles(fields: &[ValueField]) -> usize {
    fields.iter().filter(|f| f.arity == Arity::Single).count()
}

/// The range of each field among `total` values, given the stored sizes if there are any.
#[inline]
pub fn ranges<'a>(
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
#[inline]
pub fn tail_range(index: usize, variadic: bool, total: usize) -> Range<usize> {
    let end = if variadic {
        total
    } else {
        total.min(index + 1)
    };
    index.min(end)..end
}
