//! How many regions, results, successors and operands an op may have, ready to be compared at once.

use ods_program::{Arity, Layout, ValueField, singles};

use crate::{Ir, OpId};

/// How many regions, results, successors and operands an op may have.
pub(crate) struct Counts {
    least: [usize; 4],
    most: [usize; 4],
    /// Whether the right counts give each operand and result field a valid size.
    pub(crate) fix_sizes: bool,
}

impl Counts {
    pub(crate) fn of(layout: &Layout) -> Self {
        let (results, operands) = (&layout.results, &layout.operands);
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
