//! Sparse dataflow analysis: a fact for each value, across blocks, regions and calls.
//!
//! You write a [`Lattice`], and what one op makes of its facts: a [`Forward`] or a [`Backward`]. The
//! solver carries facts along successors, and along each op's `flow` and `call`.
//!
//! ```
//! use ods_ir::dataflow::{self, Forward, Lattice};
//! use ods_ir::{Context, Ir, OpId, Order, Source, Value};
//!
//! /// Whether a value may depend on a secret.
//! #[derive(Clone, Copy, PartialEq)]
//! struct Secret(bool);
//!
//! impl Lattice for Secret {
//!     fn join(&self, other: &Self) -> Self {
//!         Secret(self.0 || other.0)
//!     }
//! }
//!
//! struct Taint;
//!
//! impl Forward for Taint {
//!     type Fact = Secret;
//!
//!     fn unknown(&mut self, _: &Ir, _: Value) -> Secret {
//!         Secret(true)
//!     }
//!
//!     fn transfer(&mut self, ir: &Ir, op: OpId, operands: &[Secret], results: &mut [Secret]) {
//!         results.fill(Secret(ir.name(op) == "t.key" || operands.contains(&Secret(true))));
//!     }
//! }
//!
//! let mut context = Context::new();
//! context.allow_unregistered_dialects(true);
//! let text = r#"%0 = "t.key"() : () -> i8  %1 = "t.one"() : () -> i8  %2 = "t.not"(%0) : (i8) -> i8"#;
//! let (ir, module) = Ir::parse(context.into(), Source::new("in", text))?;
//! let solution = dataflow::forward(&ir, module, &mut Taint);
//! let values = ir.walk(module, Order::Pre).flat_map(|op| ir.results(op));
//! assert!(values.map(|&value| solution.fact(value).unwrap().0).eq([true, false, true]));
//! # Ok::<(), ods_ir::Diagnostics>(())
//! ```

// Invariant: a fact only ever rises, so the work is linear in the IR times the lattice's height.

mod backward;
mod facts;
mod forward;
mod graph;
mod liveness;
mod queue;

pub(crate) use backward::solve as solve_backward;
pub use backward::{Backward, backward};
pub use facts::{Lattice, Solution};
pub(crate) use forward::Solver;
pub use forward::{Forward, forward};
pub(crate) use graph::{Graph, Node};
pub use liveness::Liveness;
