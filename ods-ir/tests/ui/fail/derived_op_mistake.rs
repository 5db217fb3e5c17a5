#[derive(ods_ir::Dialect)]
#[ods(inline = "dialect d;", ops(Neg))]
pub struct D;

#[derive(ods_ir::Op)]
#[ods(dialect = D, traits(Puer), inline = "operand input: I33x;")]
pub struct Neg(ods_ir::OpId);

fn main() {}
