//! The `math` dialect: functions of floats and integers.

/// The `math` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/math/math.ods", local_hooks)]
pub struct Math;
