//! The rules of masks, and which mask each op takes.

use std::iter::zip;

use ods_ir::hooks::{Verify, VerifyRegions};
use ods_ir::{Ir, Type};

use super::memory::transfer_mask;
use super::*;
use crate::support::show;

impl Verify for ConstantMaskOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let (counts, mut sizes) = (self.mask_dim_sizes(ir), sizes(ir, self.result(ir)));
        // A mask of rank 0 has one lane.
        sizes.extend(sizes.is_empty().then_some(Size::ONE));
        ensure!(
            ir,
            self,
            counts.len() == sizes.len(),
            "needs {} numbers, but has {}",
            sizes.len(),
            show(counts)
        );
        for (&count, size) in zip(counts, sizes) {
            let fits = count == 0
                || count == size.count
                || !size.is_scalable && (0..size.count).contains(&count);
            ensure!(ir, self, fits, "cannot set {count} places of {size}");
        }
        ensure!(
            ir,
            self,
            !counts.contains(&0) || counts.iter().all(|&count| count == 0),
            "needs all its numbers to be 0, since one is"
        );
        Ok(())
    }
}

impl VerifyRegions for MaskOp {
    fn verify_regions(self, ir: &Ir) -> Verdict {
        let ops = Vec::from_iter(
            ir.blocks(self.mask_region(ir))
                .flat_map(|block| ir.ops(block))
                .take(3),
        );
        ensure!(ir, self, ops.len() <= 2, "can mask only one op");
        let [masked, end] = ops[..] else {
            return Ok(());
        };
        let Some(wanted) = ir
            .interface::<dyn Maskable>(masked)
            .and_then(|op| op.mask_type(ir))
        else {
            return Err(ir.op_error(
                self.id(),
                format_args!("cannot mask a '{}'", ir.name(masked)),
            ));
        };
        ensure!(
            ir,
            self,
            ir.operands(end) == ir.results(masked),
            "must yield the results of the op that it masks"
        );
        verify_type(ir, self, "a mask", self.mask(ir), wanted)?;
        if let Some(passthru) = self.passthru(ir) {
            let is_read = ir.is::<GatherOp>(masked) || ir.is::<TransferReadOp>(masked);
            ensure!(
                ir,
                self,
                is_read,
                "has a 'passthru', which a '{}' has no use for",
                ir.name(masked)
            );
            verify_type(
                ir,
                self,
                "a 'passthru'",
                passthru,
                ir.type_of(ir.results(masked)[0]),
            )?;
        }
        Ok(())
    }
}

macro_rules! masked_like {
    ($($op:ident: $field:ident),*) => {$(
        impl Maskable for $op {
            fn mask_type(&self, ir: &Ir) -> Option<Type> {
                Some(vector(ir, &sizes(ir, self.$field(ir)), Type::I1))
            }
        }
    )*};
}

masked_like!(GatherOp: distances, ReductionOp: vector, MultiReductionOp: source, OuterProductOp: result);

impl Maskable for ContractOp {
    fn mask_type(&self, ir: &Ir) -> Option<Type> {
        let sizes = self
            .loops(ir)
            .ok()?
            .into_iter()
            .map(|[lhs, rhs, _]| rhs.or(lhs));
        Some(vector(ir, &sizes.collect::<Option<Vec<_>>>()?, Type::I1))
    }
}

impl Maskable for TransferReadOp {
    fn mask_type(&self, ir: &Ir) -> Option<Type> {
        transfer_mask(ir, self.permutation_map(ir), ir.type_of(self.vector(ir)))
    }
}

impl Maskable for TransferWriteOp {
    fn mask_type(&self, ir: &Ir) -> Option<Type> {
        transfer_mask(
            ir,
            self.permutation_map(ir),
            ir.type_of(self.value_to_store(ir)),
        )
    }
}
