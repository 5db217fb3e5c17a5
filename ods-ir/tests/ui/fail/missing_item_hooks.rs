#[derive(ods_ir::Dialect)]
#[ods(inline = "dialect d; type T { verify; } trait Checked hook; predicate trait Holds \"it holds\" hook; constraint Odd = hook \"odd\"; constraint Even = I32Attr & hook \"even\"; op Neg: Checked, Holds { operand x: Odd; attr y: Even; }")]
pub struct D;

fn main() {}
