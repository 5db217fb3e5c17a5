//! The rules about slices, groups of dimensions and sizes that `memref` and `tensor` share.

use std::ops::Range;

use ods_ir::{Attribute, DYNAMIC, Diagnostic, Folded, Ir, OpId, Type, Value};

use crate::support::{Verdict, constant, ensure, integers, plus, shape, show, times};

/// An op's offsets, sizes and strides, with [`DYNAMIC`] for each that is an operand.
pub(crate) struct Slice<'a> {
    pub offsets: &'a [i64],
    pub sizes: &'a [i64],
    pub strides: &'a [i64],
}

/// The slice of an op whose template is `Slice`.
macro_rules! slice {
    ($ir:expr, $op:expr) => {
        $crate::reshaping::Slice {
            offsets: $op.static_offsets($ir),
            sizes: $op.static_sizes($ir),
            strides: $op.static_strides($ir),
        }
    };
}
pub(crate) use slice;

impl Slice<'_> {
    /// Checks that what is known of the slice lies inside `whole`.
    pub fn verify_bounds(&self, ir: &Ir, op: OpId, whole: &[i64]) -> Verdict {
        for (dimension, &size) in whole
            .iter()
            .enumerate()
            .filter(|(_, size)| **size != DYNAMIC)
        {
            let (first, count) = (self.offsets[dimension], self.sizes[dimension]);
            let last = match self.strides[dimension] {
                stride if stride != DYNAMIC && count != DYNAMIC => {
                    plus(first, times(count - 1, stride))
                }
                _ => DYNAMIC,
            };
            let reached = first.max(last);
            ensure!(
                ir,
                op,
                reached < size,
                "reaches index {reached} of dimension {dimension}, whose size is {size}"
            );
        }
        Ok(())
    }

    /// Checks that `part` has the slice's sizes, less any that are 1.
    pub fn verify_sizes(&self, ir: &Ir, op: OpId, part: &[i64]) -> Verdict {
        ensure!(
            ir,
            op,
            drops_only(self.sizes, part, |&size| size == 1),
            "has a slice of the shape {}, which is not its sizes {} with at most some 1s left out",
            show(part),
            show(self.sizes)
        );
        Ok(())
    }
}

/// Whether `kept` is `all` without some members that `may_go`.
pub(crate) fn drops_only<T: PartialEq>(all: &[T], kept: &[T], may_go: impl Fn(&T) -> bool) -> bool {
    let mut kept = kept.iter().peekable();
    all.iter()
        .all(|member| kept.next_if_eq(&member).is_some() || may_go(member))
        && kept.next().is_none()
}

/// Checks that `groups` join the dimensions of `expanded` into those of `collapsed`, and gives them.
pub(crate) fn verify_groups(
    ir: &Ir,
    op: OpId,
    groups: &[Attribute],
    collapsed: &[i64],
    expanded: &[i64],
) -> Result<Vec<Range<usize>>, Diagnostic> {
    let (wanted, found) = (collapsed.len(), groups.len());
    ensure!(
        ir,
        op,
        wanted == found,
        "needs {wanted} groups of dimensions, but has {found}"
    );
    let (mut ranges, mut end) = (Vec::new(), 0);
    for (group, &size) in groups.iter().zip(collapsed) {
        let members = integers(ir, group.as_array(ir).unwrap_or_default());
        let range = end..end + members.len();
        let is_next = members
            .iter()
            .copied()
            .eq(range.clone().map(|at| at as i64));
        ensure!(
            ir,
            op,
            is_next && !range.is_empty() && range.end <= expanded.len(),
            "needs groups that count the {} dimensions in order, but one is {}",
            expanded.len(),
            show(&members)
        );
        let sizes = &expanded[range.clone()];
        let product = match sizes.contains(&DYNAMIC) {
            true => Some(DYNAMIC),
            false => sizes
                .iter()
                .try_fold(1, |product: i64, &size| product.checked_mul(size)),
        };
        ensure!(
            ir,
            op,
            product == Some(size),
            "cannot join the sizes {} into {}",
            show(sizes),
            show(&[size])
        );
        end = range.end;
        ranges.push(range);
    }
    let is_complete = groups.is_empty() || end == expanded.len();
    ensure!(
        ir,
        op,
        is_complete,
        "leaves the sizes {} in no group",
        show(&expanded[end..])
    );
    Ok(ranges)
}

/// The size that a `dim` asks for, if that dimension is known to exist.
pub(crate) fn asked_size(ir: &Ir, source: Value, index: Value) -> Option<i64> {
    shape(ir, source)
        .get(usize::try_from(constant(ir, index)?).ok()?)
        .copied()
}

pub(crate) fn fold_dim(ir: &Ir, source: Value, index: Value) -> Option<Folded> {
    let size = asked_size(ir, source, index).filter(|&size| size != DYNAMIC)?;
    Some(Attribute::integer(ir, Type::INDEX, size).into())
}
