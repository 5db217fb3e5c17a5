//! Applies folds and patterns until none applies.
//!
//! Invariant: it always ends. A round stops at a limit on rewrites that grows with the
//! IR, and there is a limit on rounds.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::constants::{Constants, Fate};
use super::rules::{RuleRunner, Selection};
use super::worklist::Worklist;
use super::{Rewriter, fold, regions};
use crate::core::context::OpInfo;
use crate::support::window::WindowTable;
use crate::{Diagnostic, Diagnostics, Ir, Op, OpId, Order, RegionId, Traits};

/// The rewrites that a round may make by default, and how many more for each op.
const BASE_REWRITES: usize = 10_000;
const REWRITES_PER_OP: usize = 32;

/// How many of the last rewrites before the limit are looked at for the rules that keep applying.
const WATCHED_REWRITES: usize = 64;

type RustPattern<'p> = Box<dyn Fn(&mut Rewriter<'_>, OpId) -> bool + Send + Sync + 'p>;

enum Pattern<'p> {
    Rust(RustPattern<'p>),
    Rules(Selection),
    /// Each op's own `canonicalize` hook.
    Hooks,
}

/// How a run of a [`GreedyDriver`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// There was nothing to do.
    Unchanged,
    /// The IR changed, and nothing more applies.
    Converged,
    /// The IR was still changing in the last round allowed. It is valid, but another run may do more.
    Unfinished,
}

/// Applies patterns to the ops nested in an op, until none applies.
///
/// Each round hoists and merges constants, and then takes each op in turn: it erases the op
/// if it is dead, or else folds it, or else tries the patterns in the order they were added.
/// Ops near a change are taken again. The round ends by removing unreachable blocks, dead
/// cycles and dead block arguments.
///
/// ```
/// use std::sync::Arc;
/// use ods_ir::rewrite::{GreedyDriver, Outcome};
/// use ods_ir::{Context, Ir, Source};
///
/// let mut context = Context::new();
/// context.allow_unregistered_dialects(true);
/// let text = r#"
///     %0 = "demo.read"() : () -> i32
///     %1 = "demo.copy"(%0) : (i32) -> i32
///     "demo.write"(%1) : (i32) -> ()
/// "#;
/// let (mut ir, module) = Ir::parse(Arc::new(context), Source::new("demo.mlir", text))?;
///
/// let driver = GreedyDriver::new().untyped_pattern(|rewriter, op| {
///     let ("demo.copy", &[input]) = (rewriter.name(op), rewriter.operands(op)) else {
///         return false;
///     };
///     rewriter.replace_op(op, &[input]);
///     true
/// });
/// assert_eq!(driver.run(&mut ir, module)?, Outcome::Converged);
/// assert!(!ir.display(module).to_string().contains("demo.copy"));
/// # Ok::<(), ods_ir::Diagnostics>(())
/// ```
#[must_use]
pub struct GreedyDriver<'p> {
    patterns: Vec<Pattern<'p>>,
    fold: bool,
    top_down: bool,
    simplify_regions: bool,
    max_rounds: usize,
    max_rewrites: Option<usize>,
    rewrites_per_round: usize,
}

impl Default for GreedyDriver<'_> {
    fn default() -> Self {
        Self {
            patterns: Vec::new(),
            fold: true,
            top_down: true,
            simplify_regions: true,
            max_rounds: 10,
            max_rewrites: None,
            rewrites_per_round: usize::MAX,
        }
    }
}

impl<'p> GreedyDriver<'p> {
    /// A driver with no patterns. It still folds and removes dead code.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a pattern for ops of type `T`.
    pub fn pattern<T: Op>(
        self,
        pattern: impl Fn(&mut Rewriter<'_>, T) -> bool + Send + Sync + 'p,
    ) -> Self {
        self.untyped_pattern(move |rewriter, op| {
            rewriter.cast(op).is_some_and(|op| pattern(rewriter, op))
        })
    }

    /// Adds a pattern that is tried on every op, registered or not.
    pub fn untyped_pattern(
        mut self,
        pattern: impl Fn(&mut Rewriter<'_>, OpId) -> bool + Send + Sync + 'p,
    ) -> Self {
        self.patterns.push(Pattern::Rust(Box::new(pattern)));
        self
    }

    pub(crate) fn rules(mut self, selection: Selection) -> Self {
        self.patterns.push(Pattern::Rules(selection));
        self
    }

    /// Adds the rules that specs have outside any pass, and then every op's own `canonicalize` hook.
    pub fn canonicalization_patterns(mut self) -> Self {
        self.patterns
            .extend([Pattern::Rules(Selection::Canonical), Pattern::Hooks]);
        self
    }

    /// Whether to fold ops, and to hoist and merge constants. On by default.
    pub fn fold(self, fold: bool) -> Self {
        Self { fold, ..self }
    }

    /// Whether a round starts from the first op, which is the default, or from the last.
    pub fn top_down(self, top_down: bool) -> Self {
        Self { top_down, ..self }
    }

    /// Whether to remove unreachable blocks, dead cycles and dead block arguments. On by default.
    pub fn simplify_regions(self, simplify_regions: bool) -> Self {
        Self {
            simplify_regions,
            ..self
        }
    }

    /// The number of rounds after which a run is [`Outcome::Unfinished`]. It is 10 by default.
    pub fn max_rounds(self, max_rounds: usize) -> Self {
        Self { max_rounds, ..self }
    }

    /// The number of folds and pattern applications in one round beyond which a run fails.
    /// By default it is 10,000, and 32 more for each op and operand.
    pub fn max_rewrites(self, max_rewrites: usize) -> Self {
        Self {
            max_rewrites: Some(max_rewrites),
            ..self
        }
    }

    /// The number of folds and pattern applications after which a round ends without a failure.
    pub(crate) fn rewrites_per_round(self, rewrites_per_round: usize) -> Self {
        Self {
            rewrites_per_round,
            ..self
        }
    }

    /// Rewrites the ops nested in `root`, which is itself left alone.
    ///
    /// # Errors
    ///
    /// If patterns keep undoing each other, a pattern edits the IR and returns `false`, or a fold
    /// hook gives results of the wrong number or type.
    pub fn run(&self, ir: &mut Ir, root: OpId) -> Result<Outcome, Diagnostics> {
        let (outer_log, outer_edit) = (ir.changes.replace(Vec::new()), ir.oldest_edited);
        let mut regions = ir.regions(root).to_vec().into_iter();
        let outcome = regions.try_fold(Outcome::Unchanged, |outcome, region| {
            Ok(match (outcome, self.run_rounds(ir, region)?) {
                (Outcome::Unfinished, _) | (_, Outcome::Unchanged) => outcome,
                (_, latest) => latest,
            })
        });
        (ir.changes, ir.known_constants) = (outer_log, WindowTable::default());
        // To a pattern that runs a driver of its own, all that the driver did is an edit of `root`.
        ir.oldest_edited = match outcome {
            Ok(Outcome::Unchanged) => outer_edit,
            _ => outer_edit.min(root.index()),
        };
        outcome.map_err(|error: Diagnostic| ir.locate(error))
    }

    fn run_rounds(&self, ir: &mut Ir, scope: RegionId) -> Result<Outcome, Diagnostic> {
        let (mut outcome, mut runner) = (Outcome::Unchanged, RuleRunner::default());
        // Whether the last round has left neither unreachable blocks nor dead code.
        let mut is_swept = false;
        let mut windows = None;
        for number in 0..self.max_rounds {
            ir.changes = Some(Vec::new());
            let mut round = self.start_round(ir, scope, &mut windows);
            if round.moved_constants {
                outcome = Outcome::Converged;
            }
            // In an unreachable block an op may use itself, which patterns do not expect.
            // Later rounds find none, since each round ends by erasing them.
            let mut changed = self.simplify_regions
                && number == 0
                && round.has_branches
                && regions::erase_unreachable_blocks(ir, scope)?;
            round.worklist.add_changes(ir);
            changed |= self.drain(ir, round, &mut runner)?;
            if self.simplify_regions && (changed || !is_swept) {
                let mut ops = ir.ops_in(scope, Order::Pre);
                if regions::has_branches(ir, scope, &ops)
                    && regions::erase_unreachable_blocks(ir, scope)?
                {
                    (changed, ops) = (true, ir.ops_in(scope, Order::Pre));
                }
                is_swept = !regions::erase_dead_among(ir, scope, &ops)?;
                changed |= !is_swept;
            }
            if !changed {
                return Ok(outcome);
            }
            outcome = Outcome::Converged;
        }
        Ok(Outcome::Unfinished)
    }

    /// The first round finds out where the indices of old ops lie, and where those of new ones start.
    fn start_round(
        &self,
        ir: &mut Ir,
        scope: RegionId,
        windows: &mut Option<(Range<usize>, usize)>,
    ) -> Round {
        let order = if self.top_down {
            Order::Pre
        } else {
            Order::Post
        };
        let ops: Vec<OpId> = ir.ops_in(scope, order);
        let (old, new) = windows.get_or_insert_with(|| {
            let (old, new) = (ir.window_of(&ops), ir.op_count());
            ir.known_constants = WindowTable::new(old.clone()).with_tail(new);
            (old, new)
        });
        let size: usize = ops.iter().map(|&op| 1 + ir.operands(op).len()).sum();
        let mut round = Round {
            worklist: Worklist::new(
                scope,
                ops.len(),
                WindowTable::new(old.clone()).with_tail(*new),
            ),
            max_rewrites: self
                .max_rewrites
                .unwrap_or(BASE_REWRITES + REWRITES_PER_OP * size),
            moved_constants: false,
            has_branches: regions::has_branches(ir, scope, &ops),
        };
        let mut constants = Constants::new(scope);
        for op in ops {
            if ir.is_erased(op) {
                continue;
            }
            let mut fate = Fate::Stayed;
            if ir.operands(op).is_empty() {
                ir.remember_constant(op);
                if self.fold {
                    fate = constants.add(ir, op);
                }
            }
            round.moved_constants |= fate != Fate::Stayed;
            if fate == Fate::Merged {
                round.worklist.add_changes(ir);
            } else if self.top_down {
                // The ops around it came earlier.
                round.worklist.push(op);
            } else {
                round.worklist.add(ir, op);
            }
        }
        if self.top_down {
            round.worklist.reverse();
        }
        round
    }

    /// Takes ops until none is left, and says whether any was rewritten.
    fn drain(
        &self,
        ir: &mut Ir,
        mut round: Round,
        runner: &mut RuleRunner,
    ) -> Result<bool, Diagnostic> {
        let (mut changed, mut rewrites) = (false, 0);
        runner.applied = None;
        let ctx = Arc::clone(ir.context());
        let runs_rules = self
            .patterns
            .iter()
            .any(|pattern| matches!(pattern, Pattern::Rules(_)));
        while rewrites < self.rewrites_per_round
            && let Some(op) = round.worklist.pop(ir)
        {
            let (info, location) = (ctx.op_info(ir.op_name(op)), ir.location(op));
            if ir.is_dead(op) && ir.try_erase(&[op], &[]).is_ok() {
                changed = true;
            } else if (self.fold && fold::apply(ir, op, info, runs_rules)?)
                || self.apply_patterns(ir, op, info, runner)?
            {
                changed = true;
                rewrites += 1;
                if rewrites + WATCHED_REWRITES > round.max_rewrites {
                    runner.applied.get_or_insert_default();
                }
            } else {
                if info.traits.contains(Traits::CONSTANT_LIKE) {
                    ir.remember_constant(op);
                }
                // A fold or pattern that gave up may have built ops, and taken them back.
                ir.changes.iter_mut().for_each(Vec::clear);
            }
            if rewrites > round.max_rewrites {
                let (name, limit) = (&info.name, round.max_rewrites);
                let message = format_args!(
                    "'{name}' op is still being rewritten after {limit} rewrites; \
                     patterns may be undoing each other"
                );
                let rules = BTreeSet::from_iter(runner.applied.take().into_iter().flatten());
                let name_rule = |error: Diagnostic, rule| {
                    error.with_note(location, format_args!("{rule}, keeps applying"))
                };
                return Err(rules
                    .into_iter()
                    .fold(Diagnostic::error(location, message), name_rule));
            }
            round.worklist.add_changes(ir);
        }
        Ok(changed)
    }

    #[inline]
    fn apply_patterns(
        &self,
        ir: &mut Ir,
        op: OpId,
        info: &OpInfo,
        runner: &mut RuleRunner,
    ) -> Result<bool, Diagnostic> {
        let (location, old_ops) = (ir.location(op), ir.op_count());
        ir.oldest_edited = usize::MAX;
        for pattern in &self.patterns {
            let has_applied = match pattern {
                Pattern::Rust(pattern) => pattern(&mut Rewriter::new(ir, op), op),
                Pattern::Rules(selection) => {
                    runner.run_among(&info.rules, ir, op, *selection, None)
                }
                Pattern::Hooks => match info
                    .definition
                    .as_ref()
                    .and_then(|found| found.code.canonicalize)
                {
                    Some(hook) if ir.is_well_formed(op) => hook(&mut Rewriter::new(ir, op), op),
                    _ => continue,
                },
            };
            if has_applied {
                return Ok(true);
            }
            if has_changed(ir, old_ops) {
                let name = &info.name;
                let message = format_args!(
                    "a pattern for '{name}' changed the IR, and then returned `false`"
                );
                return Err(Diagnostic::error(location, message));
            }
        }
        Ok(false)
    }
}

/// Whether one of the first `old_ops` ops was edited, or a later one was left in the IR.
#[inline]
pub(super) fn has_changed(ir: &Ir, old_ops: usize) -> bool {
    ir.oldest_edited < old_ops || old_ops < ir.op_count() && leaves_new_ops(ir, old_ops)
}

#[inline(never)]
fn leaves_new_ops(ir: &Ir, old_ops: usize) -> bool {
    let is_left =
        |op| !ir.is_erased(op) && (ir.parent_block(op).is_some() || !ir.operands(op).is_empty());
    (old_ops..ir.op_count()).any(|index| is_left(ir.op_at(index)))
}

/// Runs each op's `fold` and `canonicalize` hooks once, on a copy, and reports one that breaks its
/// contract. A driver would not show that of an op that it erases as dead.
pub(crate) fn check_hooks(ir: &Ir, root: OpId) -> Result<(), Diagnostics> {
    let driver = GreedyDriver::new().canonicalization_patterns();
    let copy = || {
        let mut copy = ir.clone();
        copy.changes = Some(Vec::new());
        copy
    };
    for op in ir.walk(root, Order::Pre).skip(1) {
        let info = ir.op_info(ir.op_name(op));
        if ir.fold_by_hook(op).is_some() {
            fold::apply(&mut copy(), op, info, true)?;
        }
        if ir
            .definition(op)
            .is_some_and(|op| op.code.canonicalize.is_some())
        {
            driver
                .apply_patterns(&mut copy(), op, info, &mut RuleRunner::default())
                .map_err(|error| ir.locate(error))?;
        }
    }
    Ok(())
}

struct Round {
    worklist: Worklist,
    max_rewrites: usize,
    moved_constants: bool,
    has_branches: bool,
}

impl fmt::Debug for GreedyDriver<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GreedyDriver")
            .field("patterns", &self.patterns.len())
            .finish_non_exhaustive()
    }
}
