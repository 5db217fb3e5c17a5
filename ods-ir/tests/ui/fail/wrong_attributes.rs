#[derive(ods_ir::Dialect)]
pub struct NoSpec;

#[derive(ods_ir::Dialect)]
#[ods(spec = "missing.ods")]
pub struct NoFile;

#[derive(ods_ir::Dialect)]
#[ods(file = "a.ods")]
pub struct UnknownKey;

#[derive(ods_ir::Dialect)]
#[ods(inline = "dialect a;", inline = "dialect b;")]
pub struct Twice;

#[derive(ods_ir::Dialect)]
#[ods(inline = "dialect a;")]
pub enum NoStruct {}

#[derive(ods_ir::Op)]
pub struct NoDialect(ods_ir::OpId);

#[derive(ods_ir::Op)]
pub struct NoHandle;

fn main() {}
