//! The `chlo` dialect: what front ends need beside `stablehlo`, and expand into it.

use ods_ir::{Ir, Names, hooks};

/// The `chlo` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/chlo/chlo.ods")]
pub struct Chlo;

impl hooks::NameValues for ScanOp {
    fn name_values(self, ir: &Ir, names: &mut Names) {
        let inputs = self.inputs(ir).len();
        for (position, &argument) in self.slices_and_carries(ir).iter().enumerate() {
            names.set(argument, if position < inputs { "input" } else { "carry" });
        }
    }
}
