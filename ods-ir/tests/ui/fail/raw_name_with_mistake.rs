#[derive(ods_ir::Dialect)]
#[ods(inline = "dialect d; op Neg: Puer {}")]
pub struct r#Raw;

fn main() {}
