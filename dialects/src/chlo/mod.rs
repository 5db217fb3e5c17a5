//! The `chlo` dialect: what front ends need beside `stablehlo`, and expand into it.

use std::iter::zip;

use ods_ir::{Ir, Names, hooks};

use crate::support::{Verdict, ensure, may_be_equal, show};

/// The `chlo` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/chlo/chlo.ods", local_hooks)]
pub struct Chlo;

impl hooks::NameValues for ScanOp {
    fn name_values(self, ir: &Ir, names: &mut Names) {
        let inputs = self.inputs(ir).len();
        for (position, &argument) in self.slices_and_carries(ir).iter().enumerate() {
            names.set(argument, if position < inputs { "input" } else { "carry" });
        }
    }
}

impl hooks::VerifyRegions for ScanOp {
    fn verify_regions(self, ir: &Ir) -> Verdict {
        let end = ir
            .entry_block(self.body(ir))
            .and_then(|block| ir.last_op(block));
        let yielded = end.map_or(&[][..], |end| ir.operands(end));
        let taken = zip(self.inputs(ir), self.slices_and_carries(ir));
        for (&whole, &slice) in taken.chain(zip(self.outputs(ir), yielded)) {
            let [Some(whole), Some(slice)] =
                [whole, slice].map(|value| ir.type_of(value).shape(ir))
            else {
                continue;
            };
            let mut wanted = whole.to_vec();
            wanted.remove(self.dimension(ir) as usize);
            let fits = may_be_equal(&wanted, slice);
            ensure!(
                ir,
                self,
                fits,
                "needs a slice of the shape {}, but has {}",
                show(&wanted),
                show(slice)
            );
        }
        Ok(())
    }
}
