//! Emits what an author calls: handles, accessors, builders, enums and their docs.

mod accessors;
mod builder;
mod declared;
mod docs;
mod enums;
mod op;
pub(crate) mod parametric;
mod repr;
mod rules;
pub(crate) mod stubs;
