//! Device placement and replication in TensorFlow, and the passes that lower them.

mod canonicalize;
pub mod passes;
mod structure;
mod verify;

/// The `tf_device` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/tf_device/tf_device.ods", local_hooks)]
pub struct TfDevice;
