//! The types and attributes that TensorFlow's dialects share, and the relations between types
//! that their verifiers use.

mod relations;

pub use relations::{
    broadcast_compatible, broadcast_compatible_without_subtypes, drop_ref, drop_subtypes, referent,
    shape_compatible,
};

/// The `tf_type` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/tf_type/tf_type.ods", local_hooks)]
pub struct TfType;
