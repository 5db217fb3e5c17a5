//! The pass `canonicalize`.
//!
//! Invariant: it knows no op; all that it does comes from traits and hooks.

use std::fmt;
use std::str::FromStr;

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
    /// The number of rewrites after which a round ends. A negative number sets no limit.
    pub max_num_rewrites: i64,
    /// What is done to regions at the end of a round.
    pub region_simplify: RegionSimplify,
}

/// The values of [`Canonicalize::region_simplify`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegionSimplify {
    /// Blocks and their arguments stay.
    Disabled,
    /// Unreachable blocks, dead cycles and dead block arguments are removed. MLIR's `aggressive`,
    /// which also merges equal blocks, reads as this.
    Normal,
}

impl FromStr for RegionSimplify {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "disabled" => Ok(Self::Disabled),
            "normal" | "aggressive" => Ok(Self::Normal),
            _ => Err("expected `disabled`, `normal` or `aggressive`"),
        }
    }
}

impl fmt::Display for RegionSimplify {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Disabled => "disabled",
            Self::Normal => "normal",
        })
    }
}

impl Default for Canonicalize {
    fn default() -> Self {
        Self {
            top_down: true,
            max_iterations: 10,
            test_convergence: false,
            max_num_rewrites: -1,
            region_simplify: RegionSimplify::Normal,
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
            PassOption::new(
                "max-num-rewrites",
                "The most rewrites in one round, or -1 for no limit",
                &mut self.max_num_rewrites,
            ),
            PassOption::new(
                "region-simplify",
                "Whether dead blocks and arguments go: `normal` or `disabled`",
                &mut self.region_simplify,
            ),
        ]
    }

    fn fork(&self) -> Option<Box<dyn Pass>> {
        Some(Box::new(self.clone()))
    }

    fn run(&mut self, ir: &mut Ir, op: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        let rounds = usize::try_from(self.max_iterations).unwrap_or(usize::MAX);
        let driver = GreedyDriver::new().canonicalization_patterns();
        let outcome = driver
            .top_down(self.top_down)
            .max_rounds(rounds)
            .rewrites_per_round(usize::try_from(self.max_num_rewrites).unwrap_or(usize::MAX))
            .simplify_regions(self.region_simplify != RegionSimplify::Disabled)
            .run(ir, op)?;
        if outcome == Outcome::Unfinished && self.test_convergence {
            let message =
                format_args!("is still changing after {rounds} rounds of canonicalization");
            return Err(ir.op_error(op, message).into());
        }
        Ok(())
    }
}
