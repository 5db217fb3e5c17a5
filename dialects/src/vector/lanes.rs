//! The rules of the ops that pick, repeat and rearrange the lanes of vectors.

use std::iter::zip;

use ods_ir::hooks::Verify;
use ods_ir::{Ir, OpId, Value};

use super::*;
use crate::support::{element, integers, shape};

impl Verify for BroadcastOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let (source, from, to) = (
            ir.type_of(self.source(ir)),
            sizes(ir, self.source(ir)),
            sizes(ir, self.result(ir)),
        );
        ensure!(
            ir,
            self,
            source.is_vector(ir) || !source.is_shaped(ir),
            "needs a scalar or a vector"
        );
        ensure!(ir, self, from.len() <= to.len(), "cannot lower the rank");
        for (from, to) in zip(from.iter().rev(), to.iter().rev()) {
            ensure!(
                ir,
                self,
                from == to || *from == Size::ONE,
                "cannot stretch a size of {from} to {to}"
            );
        }
        Ok(())
    }
}

impl Verify for ExtractOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let (source, result) = (self.source(ir), self.result(ir));
        let rest = sizes(ir, source).split_off(self.static_position(ir).len());
        // One element may also be taken as a vector of one, and the other way round.
        let is_single = |sizes: &[Size]| matches!(sizes, [Size { count: 1, .. }]);
        if rest.is_empty() && is_single(&sizes(ir, result))
            || is_single(&rest) && ir.type_of(result) == element(ir, source)
        {
            return Ok(());
        }
        verify_type(
            ir,
            self,
            "a result",
            result,
            vector_or_scalar(ir, &rest, element(ir, source)),
        )
    }
}

impl Verify for InsertOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let (dest, value) = (self.dest(ir), self.value_to_store(ir));
        let rest = sizes(ir, dest).split_off(self.static_position(ir).len());
        let (ty, rank) = (ir.type_of(value), rest.len());
        // As in MLIR, only the rank is compared.
        let fits = if rank == 0 {
            !ty.is_shaped(ir)
        } else {
            sizes(ir, value).len() == rank
        };
        let wanted = vector_or_scalar(ir, &rest, element(ir, dest));
        ensure!(
            ir,
            self,
            fits,
            "needs a value of type '{}', but has '{}'",
            wanted.display(ir),
            ty.display(ir)
        );
        Ok(())
    }
}

/// Checks that `count` elements from `offset` on lie in a dimension, and are all of a scalable one.
fn verify_run(ir: &Ir, op: OpId, at: usize, (offset, count): (i64, i64), whole: Size) -> Verdict {
    let is_inside = offset >= 0 && count >= 1 && offset <= whole.count - count;
    ensure!(
        ir,
        op,
        is_inside && (!whole.is_scalable || count == whole.count),
        "cannot take {count} elements from {offset} on in dimension {at}, whose size is {whole}"
    );
    Ok(())
}

impl Verify for ExtractStridedSliceOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let mut wanted = sizes(ir, self.source(ir));
        for (at, run) in
            zip(integers(ir, self.offsets(ir)), integers(ir, self.sizes(ir))).enumerate()
        {
            verify_run(ir, self.id(), at, run, wanted[at])?;
            wanted[at].count = run.1;
        }
        verify_type(
            ir,
            self,
            "a result",
            self.result(ir),
            vector(ir, &wanted, element(ir, self.source(ir))),
        )
    }
}

impl Verify for InsertStridedSliceOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let (whole, part) = (sizes(ir, self.dest(ir)), sizes(ir, self.value_to_store(ir)));
        for (at, (offset, &size)) in zip(integers(ir, self.offsets(ir)), &whole).enumerate() {
            match (at + part.len())
                .checked_sub(whole.len())
                .map(|own| part[own])
            {
                Some(own) => {
                    ensure!(
                        ir,
                        self,
                        own.is_scalable == size.is_scalable,
                        "cannot put a size of {own} into one of {size}"
                    );
                    verify_run(ir, self.id(), at, (offset, own.count), size)?;
                }
                None => verify_run(
                    ir,
                    self.id(),
                    at,
                    (offset, 1),
                    Size {
                        is_scalable: false,
                        ..size
                    },
                )?,
            }
        }
        Ok(())
    }
}

impl Verify for ShapeCastOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let scalable = |value| {
            sizes(ir, value)
                .iter()
                .filter(|size| size.is_scalable)
                .count()
        };
        ensure!(
            ir,
            self,
            scalable(self.source(ir)) == scalable(self.result(ir)),
            "cannot change how many sizes are scalable"
        );
        Ok(())
    }
}

impl Verify for BitCastOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let [from, to] = [self.source(ir), self.result(ir)].map(|value| {
            let (last, leading) = shape(ir, value).split_last().unwrap_or((&1, &[]));
            let row = bits(ir, element(ir, value)).map(|bits| bits * i128::from(*last));
            (shape(ir, value).len(), leading, row)
        });
        ensure!(
            ir,
            self,
            (from.0, from.1) == (to.0, to.1),
            "can change only the last size"
        );
        ensure!(
            ir,
            self,
            from.2.zip(to.2).is_none_or(|(from, to)| from == to),
            "cannot change how many bits a row has"
        );
        Ok(())
    }
}

/// Checks that `whole` is `half` with twice as many elements in each innermost row.
fn verify_doubled(ir: &Ir, op: OpId, half: Value, whole: Value) -> Verdict {
    let mut wanted = sizes(ir, half);
    let last = wanted.pop().unwrap_or(Size::ONE);
    wanted.push(Size {
        count: last.count.saturating_mul(2),
        ..last
    });
    verify_type(
        ir,
        op,
        "an interleaved vector",
        whole,
        vector(ir, &wanted, element(ir, half)),
    )
}

impl Verify for InterleaveOp {
    fn verify(self, ir: &Ir) -> Verdict {
        verify_doubled(ir, self.id(), self.lhs(ir), self.result(ir))
    }
}

impl Verify for DeinterleaveOp {
    fn verify(self, ir: &Ir) -> Verdict {
        verify_doubled(ir, self.id(), self.res1(ir), self.source(ir))
    }
}
