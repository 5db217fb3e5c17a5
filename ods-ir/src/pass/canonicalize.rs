//! The pass `canonicalize`.
//!
//! Invariant: it knows no op; all that it does comes from traits and hooks.

use super::{Pass, PassOption};
use crate::rewrite::{GreedyDriver, Outcome};
use crate::{Diagnostics, Ir, OpId};

/// Folds ops, applies their `canonicalize` hooks, hoists constants and removes dead code.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Canonicalize {
    /// Whether each round starts from the first op.
    pub top_down: bool,
    /// The most rounds to run. A negative number sets no limit.
    pub max_iterations: i64,
    /// Whether the pass fails if the IR still changes in the last round.
    pub test_convergence: bool,
}

impl Default for Canonicalize {
    fn default() -> Self {
        Self {
            top_down: true,
            max_iterations: 10,
            test_convergence: false,
        }
    }
}

impl Pass for Canonicalize {
    fn name(&self) -> &'static str {
        "canonicalize"
    }

    fn description(&self) -> &'static str {
        "Fold and simplify ops, hoist constants and remove dead code"
    }

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![
            PassOption::new(
                "top-down",
                "Start each round from the first op",
                &mut self.top_down,
            ),
            PassOption::new(
                "max-iterations",
                "The most rounds to run, or -1 for no limit",
                &mut self.max_iterations,
            ),
            PassOption::new(
                "test-convergence",
                "Fail if the last round still changes the IR",
                &mut self.test_convergence,
            ),
        ]
    }

    fn run(&mut self, ir: &mut Ir, op: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        let rounds = usize::try_from(self.max_iterations).unwrap_or(usize::MAX);
        let driver = GreedyDriver::new().canonicalization_patterns();
        let outcome = driver
            .top_down(self.top_down)
            .max_rounds(rounds)
            .run(ir, op)?;
        if outcome == Outcome::Unfinished && self.test_convergence {
            let message =
                format_args!("is still changing after {rounds} rounds of canonicalization");
            return Err(ir.op_error(op, message).into());
        }
        Ok(())
    }
}
