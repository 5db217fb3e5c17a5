//! The `tensor` dialect: tensors as values.

use std::iter::zip;

use ods_ir::hooks::{Fold, Speculate, Verify};
use ods_ir::{Folded, Ir, OpId, Value};

use crate::reshaping::{asked_size, fold_dim, slice, verify_groups};
use crate::support::{Verdict, element, ensure, shape, show};

/// The `tensor` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/tensor/tensor.ods", local_hooks)]
pub struct Tensor;

impl Fold for DimOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        fold_dim(ir, self.source(ir), self.index(ir))
    }
}

impl Speculate for DimOp {
    fn is_speculatable(self, ir: &Ir) -> bool {
        asked_size(ir, self.source(ir), self.index(ir)).is_some()
    }
}

macro_rules! slices {
    ($($op:ident: $part:ident of $whole:ident),*) => {$(
        impl Verify for $op {
            fn verify(self, ir: &Ir) -> Verdict {
                let slice = slice!(ir, self);
                slice.verify_sizes(ir, self.id(), shape(ir, self.$part(ir)))?;
                slice.verify_bounds(ir, self.id(), shape(ir, self.$whole(ir)))
            }
        }
    )*};
}

slices!(ExtractSliceOp: extracted_slice of source, InsertSliceOp: source of dest, ParallelInsertSliceOp: source of dest);

/// Checks that `slices` is what `indices` picks from these dimensions of `whole`.
fn verify_gathered(
    ir: &Ir,
    op: OpId,
    dimensions: &[i64],
    [whole, indices, slices]: [Value; 3],
) -> Verdict {
    let (sizes, count) = (shape(ir, whole), dimensions.len() as i64);
    let are_valid = count > 0
        && dimensions.is_sorted_by(|a, b| a < b)
        && dimensions
            .iter()
            .all(|at| (0..sizes.len() as i64).contains(at));
    ensure!(
        ir,
        op,
        are_valid,
        "needs some of the {} dimensions in order, but has {}",
        sizes.len(),
        show(dimensions)
    );
    let Some(leading) = shape(ir, indices).strip_suffix(&[count]) else {
        return Err(ir.op_error(op, format_args!("needs indices whose last size is {count}")));
    };
    let [ones, dropped] = [Some(1), None].map(|picked| {
        let size = |(at, &size): (i64, &i64)| {
            if dimensions.binary_search(&at).is_ok() {
                picked
            } else {
                Some(size)
            }
        };
        Vec::from_iter(
            leading
                .iter()
                .copied()
                .chain(zip(0.., sizes).filter_map(size)),
        )
    });
    let found = shape(ir, slices);
    ensure!(
        ir,
        op,
        found == ones || found == dropped,
        "needs slices of the shape {} or {}",
        show(&ones),
        show(&dropped)
    );
    ensure!(
        ir,
        op,
        element(ir, whole) == element(ir, slices),
        "needs slices with the elements of the whole"
    );
    Ok(())
}

impl Verify for GatherOp {
    fn verify(self, ir: &Ir) -> Verdict {
        verify_gathered(
            ir,
            self.id(),
            self.gather_dims(ir),
            [self.source(ir), self.indices(ir), self.gather(ir)],
        )
    }
}

impl Verify for ScatterOp {
    fn verify(self, ir: &Ir) -> Verdict {
        verify_gathered(
            ir,
            self.id(),
            self.scatter_dims(ir),
            [self.dest(ir), self.indices(ir), self.source(ir)],
        )
    }
}

impl Verify for CollapseShapeOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let (collapsed, expanded) = (shape(ir, self.collapsed(ir)), shape(ir, self.source(ir)));
        verify_groups(ir, self.id(), self.reassociation(ir), collapsed, expanded).map(drop)
    }
}

impl Verify for ExpandShapeOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let (collapsed, expanded) = (shape(ir, self.source(ir)), shape(ir, self.expanded(ir)));
        verify_groups(ir, self.id(), self.reassociation(ir), collapsed, expanded).map(drop)
    }
}
