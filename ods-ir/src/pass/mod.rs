//! Passes, and pipelines of them.
//!
//! A [`Pass`] is an ordinary value. A [`PassManager`] runs a pipeline of them, and a
//! [`PassRegistry`] makes both from text such as `builtin.module(func.func(cse))`.
//!
//! ```
//! use std::sync::Arc;
//! use ods_ir::pass::{Pass, PassOption, PassRegistry};
//! use ods_ir::{Attribute, Context, Diagnostics, Ir, OpId, Source};
//!
//! #[derive(Clone, Default)]
//! struct Stamp {
//!     version: i64,
//! }
//!
//! impl Pass for Stamp {
//!     fn name(&self) -> &'static str {
//!         "stamp"
//!     }
//!
//!     fn description(&self) -> &'static str {
//!         "Record a version on the op"
//!     }
//!
//!     fn options(&mut self) -> Vec<PassOption<'_>> {
//!         vec![PassOption::new("version", "The number to record", &mut self.version)]
//!     }
//!
//!     fn run(&mut self, ir: &mut Ir, op: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
//!         let version = Attribute::integer(ir, ods_ir::Type::I32, self.version);
//!         ir.set_attribute(op, "demo.version", version);
//!         Ok(())
//!     }
//! }
//!
//! let mut registry = PassRegistry::new();
//! registry.register(Stamp::default());
//! let mut passes = registry.parse_pipeline("builtin.module(stamp{version=3}, cse)")?;
//!
//! let (mut ir, module) = Ir::parse(Arc::new(Context::new()), Source::new("empty.mlir", ""))?;
//! passes.run(&mut ir, module)?;
//! assert!(ir.display(module).to_string().contains("demo.version = 3 : i32"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Invariant: a pass sees only valid IR, because the manager verifies what each one leaves.

mod canonicalize;
mod cse;
mod dead_values;
mod dumps;
mod equivalence;
mod inline;
mod instruments;
mod licm;
mod manager;
mod options;
mod parallel;
mod pipeline;
mod reconcile_casts;
mod registry;
pub(crate) mod rules;
mod run;
mod sccp;
mod strip_debug_info;
mod symbol_dce;
mod view_op_graph;

pub use canonicalize::{Canonicalize, RegionSimplify};
pub use cse::Cse;
pub use dead_values::RemoveDeadValues;
pub use dumps::Dumps;
pub use inline::Inline;
pub use instruments::Instruments;
pub use licm::LoopInvariantCodeMotion;
pub use manager::PassManager;
pub use options::PassOption;
pub use pipeline::PipelineError;
pub use reconcile_casts::ReconcileUnrealizedCasts;
#[cfg(feature = "opt")]
pub(crate) use registry::PassInfo;
pub use registry::PassRegistry;
pub use sccp::Sccp;
pub use strip_debug_info::StripDebugInfo;
pub use symbol_dce::SymbolDce;
pub use view_op_graph::ViewOpGraph;

use crate::{Context, Diagnostics, Ir, OpId};

/// A transformation or an analysis of one op and what is nested in it.
pub trait Pass: Send {
    /// The name that pipelines and flags use, such as `cse`.
    fn name(&self) -> &'static str;

    /// One line for `--help`.
    fn description(&self) -> &'static str;

    /// The name of the op that the pass runs on, such as `func.func`. By default it runs on any.
    fn anchor(&self) -> Option<&'static str> {
        None
    }

    /// Registers the dialects whose ops, types or attributes the pass builds. A tool calls this for
    /// each of its passes, and so does [`PassManager::register_dialects`].
    fn register_dialects(&self, _context: &mut Context) {}

    /// Whether the IR is whole after the errors that the pass puts in its report. They still fail it,
    /// but under `--verify-diagnostics` the tool goes on, so that one test can check errors and output.
    fn recovers(&self) -> bool {
        false
    }

    /// The fields that a pipeline's text may set. Their present values are the defaults.
    fn options(&mut self) -> Vec<PassOption<'_>> {
        Vec::new()
    }

    /// A copy for another thread, which lets a nested pipeline run on several ops at once.
    ///
    /// The copy is given another `Ir`, with other ids, in which its op has no parent. If it asks for one
    /// or reports anything, its work is dropped and this pass runs on that op in place. So a copy must
    /// not panic at a missing parent, and must keep nothing that matters after its run.
    fn fork(&self) -> Option<Box<dyn Pass>> {
        None
    }

    /// Runs on `op`. The pass may change `op` and all that is in it, but not erase or move `op`.
    /// It must change nothing outside `op`, so that it can be run on several ops at once.
    ///
    /// Warnings and remarks go in `report`. So may errors, which fail the pass when it returns.
    ///
    /// # Errors
    ///
    /// Why the pass had to stop.
    fn run(&mut self, ir: &mut Ir, op: OpId, report: &mut Diagnostics) -> Result<(), Diagnostics>;
}

impl std::fmt::Debug for dyn Pass {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
