#[derive(ods_ir::Dialect)]
#[ods(inline = "dialect d; op Neg { operand input I32; }")]
pub struct D;

fn main() {}
