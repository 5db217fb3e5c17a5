#[derive(ods_ir::Dialect)]
#[ods(inline = "dialect d; ")]
pub struct D;

#[derive(ods_ir::Op)]
#[ods(dialect = D)]
pub struct Neg(ods_ir::OpId);

fn main() {}
