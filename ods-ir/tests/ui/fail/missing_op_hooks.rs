#[derive(ods_ir::Dialect)]
#[ods(inline = "dialect d; op Neg { result r: I32; verify; verify regions; verify symbols; fold; canonicalize; names; }")]
pub struct D;

fn main() {}
