#[derive(ods_ir::Dialect)]
#[ods(inline = "dialect d; op Neg { attr y: I32Attr; format custom<Twice>($y) attr-dict; }")]
pub struct D;

fn main() {}
