//! The `ub` dialect: undefined behaviour.

/// The `ub` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/ub/ub.ods", local_hooks)]
pub struct Ub;
