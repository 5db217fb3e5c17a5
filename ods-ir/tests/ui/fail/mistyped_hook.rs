#[derive(ods_ir::Dialect)]
#[ods(inline = "dialect d; op Neg { verify; }")]
pub struct D;

impl ods_ir::hooks::Verify for NegOp {
    fn verify(self, _: &ods_ir::Ir) -> bool {
        true
    }
}

fn main() {}
