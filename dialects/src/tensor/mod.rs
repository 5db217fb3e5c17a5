//! The `tensor` dialect: tensors as values.

use std::iter::zip;

use ods_ir::hooks::{Fold, Speculate, Verify, VerifyTrait};
use ods_ir::{DYNAMIC, Folded, Ir, OpId, Value};

use crate::reshaping::{
    Slice, asked_size, fold_dim, slice, verify_groups, verify_output_shape, verify_shape_operand,
};
use crate::support::{Verdict, agree, element, ensure, plus, shape, show, verify_dynamic};

/// The `tensor` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/tensor/tensor.ods")]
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

impl VerifyTrait for SizedByOperands {
    fn verify(self, ir: &Ir, op: OpId) -> Verdict {
        let sizes = ir
            .operands(op)
            .get(self.others as usize..)
            .unwrap_or_default();
        let mut results = ir.results(op).iter();
        results.try_for_each(|&result| verify_dynamic(ir, op, "shape", shape(ir, result), sizes))
    }
}

impl Verify for PadOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let (mut wanted, found) = (
            shape(ir, self.source(ir)).to_vec(),
            shape(ir, self.padded(ir)),
        );
        for (what, amounts, values) in [
            ("low padding", self.static_low(ir), self.low(ir)),
            ("high padding", self.static_high(ir), self.high(ir)),
        ] {
            ensure!(
                ir,
                self,
                amounts.len() == wanted.len(),
                "needs {what} for {} dimensions",
                wanted.len()
            );
            verify_dynamic(ir, self, what, amounts, values)?;
            zip(&mut wanted, amounts).for_each(|(size, &amount)| *size = plus(*size, amount));
        }
        let fits = |(wanted, found): (&i64, &i64)| wanted == found || *wanted == DYNAMIC;
        let is_right = wanted.len() == found.len() && zip(&wanted, found).all(fits);
        ensure!(
            ir,
            self,
            is_right,
            "needs a result of the shape {}",
            show(&wanted)
        );
        Ok(())
    }
}

impl Verify for ConcatOp {
    fn verify(self, ir: &Ir) -> Verdict {
        ensure!(
            ir,
            self,
            !self.inputs(ir).is_empty(),
            "needs at least one input"
        );
        let (joined, found) = (self.dim(ir) as usize, shape(ir, self.concat(ir)));
        let mut wanted = vec![DYNAMIC; found.len()];
        wanted[joined] = 0;
        for &input in self.inputs(ir) {
            let sizes = shape(ir, input);
            ensure!(
                ir,
                self,
                sizes.len() == found.len(),
                "needs inputs of the result's rank"
            );
            for (at, (known, &size)) in zip(&mut wanted, sizes).enumerate() {
                ensure!(
                    ir,
                    self,
                    at == joined || agree(*known, size),
                    "has inputs that differ in dimension {at}"
                );
                *known = if at == joined {
                    plus(*known, size)
                } else {
                    size.max(*known)
                };
            }
        }
        let fits = zip(&wanted, found).all(|(&wanted, &found)| agree(wanted, found));
        ensure!(
            ir,
            self,
            fits,
            "needs a result of the shape {}",
            show(&wanted)
        );
        Ok(())
    }
}

fn verify_slice(ir: &Ir, op: OpId, slice: &Slice<'_>, whole: Value, part: Value) -> Verdict {
    ensure!(
        ir,
        op,
        element(ir, whole) == element(ir, part),
        "needs a slice with the elements of the whole"
    );
    slice.verify_sizes(ir, op, shape(ir, part))?;
    slice.verify_bounds(ir, op, shape(ir, whole))
}

macro_rules! slices {
    ($($op:ident: $part:ident of $whole:ident),*) => {$(
        impl Verify for $op {
            fn verify(self, ir: &Ir) -> Verdict {
                let rank = shape(ir, self.$whole(ir)).len();
                verify_slice(ir, self.id(), &slice!(ir, self, rank, rank)?, self.$whole(ir), self.$part(ir))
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
        ensure!(ir, self, self.unique(ir), "needs the promise 'unique'");
        verify_gathered(
            ir,
            self.id(),
            self.scatter_dims(ir),
            [self.dest(ir), self.indices(ir), self.source(ir)],
        )
    }
}

impl Verify for ReshapeOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let count = |value| ir.type_of(value).element_count(ir);
        if let (Some(old), Some(new)) = (count(self.source(ir)), count(self.reshape(ir))) {
            ensure!(ir, self, old == new, "cannot make {new} elements of {old}");
        }
        verify_shape_operand(ir, self.id(), self.shape(ir))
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
        verify_groups(ir, self.id(), self.reassociation(ir), collapsed, expanded)?;
        verify_output_shape(
            ir,
            self.id(),
            self.static_output_shape(ir),
            self.output_shape(ir),
        )
    }
}
