//! MLIR's core dialects, StableHLO and TensorFlow's, written in the ods spec language.
//!
//! Each dialect is a module and a cargo feature of the same name; all are on by default.
//! `shape` and `quant` are partial: the ops that they lack pass in generic form when unregistered
//! dialects are allowed.
//!
//! ```
//! use ods_dialects::arith::{Arith, ConstantOp};
//! use ods_dialects::func::Func;
//! use ods_ir::pass::{Canonicalize, PassManager};
//! use ods_ir::{Context, Ir, Order, Source};
//!
//! let mut context = Context::new();
//! context.register::<Arith>();
//! context.register::<Func>();
//! let text = "
//!     func.func @answer() -> i32 {
//!       %six = arith.constant 6 : i32
//!       %seven = arith.constant 7 : i32
//!       %product = arith.muli %six, %seven : i32
//!       return %product : i32
//!     }";
//! let (mut ir, module) = Ir::parse(context.into(), Source::new("answer.mlir", text))?;
//! PassManager::new().add(Canonicalize::default()).run(&mut ir, module)?;
//!
//! let constants = ir.find_all::<ConstantOp>(module, Order::Pre);
//! assert_eq!(constants.len(), 1);
//! assert_eq!(constants[0].value(&ir).as_i64(&ir), Some(42));
//! # Ok::<(), ods_ir::Diagnostics>(())
//! ```
//!
//! A spec of your own reaches a dialect's types, constraints and templates with a line such as
//! `use ods_dialects::func::Func;`. Later releases may add dialects, ops and other items.
//!
//! The feature `opt`, which is off by default, adds `tool`: a command line with all of them.

// Invariant: this crate uses only the public API of `ods-ir`, as any dialect's author would.

#[cfg(feature = "affine")]
pub mod affine;
#[cfg(feature = "arith")]
pub mod arith;
#[cfg(feature = "cf")]
pub mod cf;
#[cfg(feature = "chlo")]
pub mod chlo;
#[cfg(feature = "func")]
pub mod func;
#[cfg(feature = "index")]
pub mod index;
#[cfg(feature = "math")]
pub mod math;
#[cfg(feature = "memref")]
pub mod memref;
#[cfg(feature = "quant")]
pub mod quant;
#[cfg(any(feature = "memref", feature = "tensor"))]
mod reshaping;
#[cfg(feature = "scf")]
pub mod scf;
#[cfg(feature = "shape")]
pub mod shape;
#[cfg(feature = "stablehlo")]
pub mod stablehlo;
mod support;
#[cfg(feature = "tensor")]
pub mod tensor;
#[cfg(feature = "tf_device")]
pub mod tf_device;
#[cfg(feature = "tf_executor")]
pub mod tf_executor;
#[cfg(feature = "tf_type")]
pub mod tf_type;
#[cfg(feature = "tfr")]
pub mod tfr;
#[cfg(feature = "opt")]
mod tool;
#[cfg(feature = "ub")]
pub mod ub;
#[cfg(feature = "vector")]
pub mod vector;

#[cfg(feature = "opt")]
pub use tool::tool;
