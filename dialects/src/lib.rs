//! TensorFlow's and MLIR's core dialects, written in the ods spec language.
//!
//! Each dialect is a module and a cargo feature of the same name; all are on by default.
//! `scf` and `shape` are partial: the ops that they lack pass in generic form when unregistered
//! dialects are allowed.
//!
//! Invariant: this crate uses only the public API of `ods-ir`, as any dialect's author would.

#[cfg(feature = "arith")]
pub mod arith;
#[cfg(feature = "cf")]
pub mod cf;
#[cfg(feature = "func")]
pub mod func;
#[cfg(feature = "scf")]
pub mod scf;
#[cfg(feature = "shape")]
pub mod shape;
#[cfg(feature = "tf_device")]
pub mod tf_device;
#[cfg(feature = "tf_executor")]
pub mod tf_executor;
#[cfg(feature = "tf_type")]
pub mod tf_type;
#[cfg(feature = "tfr")]
pub mod tfr;
