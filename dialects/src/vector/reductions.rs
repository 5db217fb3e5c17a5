//! The rules of the ops that combine elements: reductions, scans and products.

use std::iter::zip;

use ods_ir::hooks::{InferTypes, Verify};
use ods_ir::{Attribute, Diagnostic, Inputs, Ir, OpId, Type, Value};

use super::*;
use crate::support::{are_distinct_below, element, map, result_dimensions};

fn verify_kind(ir: &Ir, op: OpId, kind: KindAttr, value: Value) -> Verdict {
    use CombiningKind::{Add, Maximumf, Maxnumf, Minimumf, Minnumf, Mul};
    let (kind, ty) = (kind.value(ir), element(ir, value));
    let (is_float, is_integer) = (
        ty.as_float(ir).is_some(),
        ty == Type::INDEX || ty.as_integer(ir).is_some(),
    );
    let applies = match kind {
        Add | Mul => is_float || is_integer,
        Minnumf | Maxnumf | Minimumf | Maximumf => is_float,
        _ => is_integer,
    };
    ensure!(
        ir,
        op,
        applies,
        "cannot combine '{}' with '{kind}'",
        ty.display(ir)
    );
    Ok(())
}

impl Verify for ReductionOp {
    fn verify(self, ir: &Ir) -> Verdict {
        verify_kind(ir, self.id(), self.kind(ir), self.vector(ir))
    }
}

impl Verify for MultiReductionOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let mut kept = Vec::from_iter(sizes(ir, self.source(ir)).into_iter().map(Some));
        for &at in self.reduction_dims(ir) {
            // As in MLIR, a dimension that does not exist reduces nothing.
            if let Some(size) = usize::try_from(at).ok().and_then(|at| kept.get_mut(at)) {
                *size = None;
            }
        }
        let kept = Vec::from_iter(kept.into_iter().flatten());
        verify_type(
            ir,
            self,
            "a result",
            self.result(ir),
            vector_or_scalar(ir, &kept, element(ir, self.source(ir))),
        )
    }
}

impl Verify for ScanOp {
    fn verify(self, ir: &Ir) -> Verdict {
        verify_kind(ir, self.id(), self.kind(ir), self.source(ir))
    }
}

impl InferTypes for OuterProductOp {
    fn infer_types(inputs: &Inputs<'_>) -> Result<Vec<Type>, String> {
        let (ctx, [lhs, rhs]) = (inputs.context(), ["lhs", "rhs"].map(|name| inputs.ty(name)));
        let sizes = [sizes_of(ctx, lhs), sizes_of(ctx, rhs)].concat();
        Ok(Vec::from_iter(
            lhs.element_type(ctx)
                .map(|element| vector(ctx, &sizes, element)),
        ))
    }
}

impl Verify for OuterProductOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let is_supported = match sizes(ir, self.result(ir))[..] {
            [rows, columns] => !rows.is_scalable || columns.is_scalable,
            _ => true,
        };
        ensure!(
            ir,
            self,
            is_supported,
            "needs a scalable 'rhs', since 'lhs' is scalable"
        );
        verify_kind(ir, self.id(), self.kind(ir), self.result(ir))
    }
}

impl ContractOp {
    /// For each loop, its size in `lhs`, `rhs` and `acc`, where it indexes them.
    pub(super) fn loops(self, ir: &Ir) -> Result<Vec<[Option<Size>; 3]>, Diagnostic> {
        let mut loops = vec![[None; 3]; self.iterator_types(ir).len()];
        let (count, operands) = (loops.len(), [self.lhs(ir), self.rhs(ir), self.acc(ir)]);
        for (at, (&indexing, operand)) in zip(self.indexing_maps(ir), operands).enumerate() {
            let (map, sizes) = (map(ir, indexing), sizes(ir, operand));
            let picked = Vec::from_iter(result_dimensions(ir, map).into_iter().flatten());
            let rank = sizes.len();
            ensure!(
                ir,
                self,
                (map.dimensions as usize, map.symbols) == (count, 0)
                    && [map.results.len(), picked.len()] == [rank; 2]
                    && are_distinct_below(picked.iter().copied(), count),
                "needs indexing map #{at} to pick {rank} of its {count} loops"
            );
            zip(picked, sizes).for_each(|(index, size)| loops[index][at] = Some(size));
        }
        Ok(loops)
    }
}

impl Verify for ContractOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let reduces = |&kind: &Attribute| {
            IteratorTypeAttr::cast(ir, kind)
                .is_some_and(|kind| kind.value(ir) == Iteration::Reduction)
        };
        let mut contracts = false;
        for (at, ([lhs, rhs, acc], reduces)) in
            zip(self.loops(ir)?, self.iterator_types(ir).iter().map(reduces)).enumerate()
        {
            let Some(size) = lhs.or(rhs) else {
                return Err(ir.op_error(
                    self.id(),
                    format_args!("has loop #{at} in neither 'lhs' nor 'rhs'"),
                ));
            };
            ensure!(
                ir,
                self,
                rhs.is_none_or(|rhs| rhs.count == size.count),
                "has two sizes for loop #{at}"
            );

            let fits = acc.is_none_or(|acc| acc.count == size.count);
            ensure!(
                ir,
                self,
                fits,
                "needs a result with the size {size} for loop #{at}"
            );
            contracts |= reduces && lhs.is_some() && rhs.is_some();
        }
        ensure!(
            ir,
            self,
            contracts,
            "needs a reduction loop that indexes both 'lhs' and 'rhs'"
        );
        verify_kind(ir, self.id(), self.kind(ir), self.result(ir))
    }
}
