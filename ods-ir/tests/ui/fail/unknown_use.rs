#[derive(ods_ir::Dialect)]
#[ods(inline = "dialect d; use crate::Missing;")]
pub struct D;

fn main() {}
