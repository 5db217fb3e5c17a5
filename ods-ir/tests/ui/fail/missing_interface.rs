#[derive(ods_ir::Dialect)]
#[ods(inline = "dialect d; interface Cost; op Neg: Cost;")]
pub struct D;

pub trait Cost {}

fn main() {}
