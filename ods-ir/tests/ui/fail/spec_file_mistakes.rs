// Each mistake is reported once, and code that uses the dialect adds no errors of its own.

#[derive(ods_ir::Dialect)]
#[ods(spec = "typo.ods")]
pub struct Typo;

impl ods_ir::hooks::Verify for NegOp {
    fn verify(self, ir: &ods_ir::Ir) -> Result<(), ods_ir::Diagnostic> {
        Err(ir.op_error(self.id(), "never valid"))
    }
}

fn build(builder: &mut ods_ir::Builder<'_>, value: ods_ir::Value) -> ods_ir::Value {
    NegOp::new(builder, value).input(builder)
}

fn main() {
    ods_ir::Context::new().register::<Typo>();
    let _ = build;
}
