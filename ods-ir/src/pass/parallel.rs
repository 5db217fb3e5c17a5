//! Runs a nested pipeline on several ops at once, each thread on an excerpt of the IR.
//!
//! Invariant: an excerpt is written back only if all before it were, and if its run said nothing and
//! never looked outside it. Anything else is run in place, so the IR and the diagnostics are those of
//! one thread.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError, RwLock};

use super::PassManager;

use crate::core::ir::Excerpt;
use crate::support::threads;
use crate::{Ir, OpId, Traits};

/// About how many ops an excerpt has, so that it stays in the processor's cache.
const EXCERPT_OPS: usize = 1024;

/// The most roots of an excerpt, since their sizes are only guessed.
const MAX_ROOTS: usize = 128;

/// A larger op is run in place, because an excerpt is in memory twice.
const MAX_EXCERPT_OPS: usize = 1 << 17;

/// The least ops in all that repay starting threads.
const LEAST_OPS: usize = 4 * EXCERPT_OPS;

/// Writing back is serial, and keeps up with about this many threads.
const MAX_THREADS: usize = 8;

/// Divides `ops` into the roots of excerpts, or gives none if threads would not help.
pub(super) fn batches<'o>(ir: &Ir, ops: &'o [OpId]) -> Vec<&'o [OpId]> {
    if threads::count(ir, ops.len()) == 1 || !ir.allows_excerpts() || !ir.has_local_hooks() {
        return Vec::new();
    }
    let size = |op: OpId| {
        let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
        let shallow = 1 + blocks.map(|block| ir.length_hint(block)).sum::<usize>();
        // What is nested more deeply was most likely created between the op and its neighbour.
        let between = ir
            .previous_op(op)
            .map_or(0, |previous| op.index().abs_diff(previous.index()));
        shallow.max(between)
    };
    let (mut total, mut start, mut roots) = (0, 0, 0);
    let batches = Vec::from_iter(ops.split_inclusive(|&op| {
        (total, roots) = (total + size(op), roots + 1);
        let is_full = total - start >= EXCERPT_OPS || roots == MAX_ROOTS;
        if is_full {
            (start, roots) = (total, 0);
        }
        is_full
    }));
    if total < LEAST_OPS || batches.len() < 2 {
        Vec::new()
    } else {
        batches
    }
}

/// Runs `pipeline` on as many of the first `batches` as it can, and says how many those were.
pub(super) fn run(
    ir: &mut Ir,
    pipeline: PassManager,
    batches: &[&[OpId]],
    verify_each: bool,
) -> usize {
    let count = threads::count(ir, batches.len()).min(MAX_THREADS);
    let (whole, pipeline, mut done) = (RwLock::new(ir), Mutex::new(pipeline), 0);
    // Excerpts go round, so that their memory is touched for the first time only once.
    let spare = Mutex::new(Vec::new());
    let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
    let take = |roots: &[OpId]| {
        let whole = whole.read().ok()?;
        let is_closed =
            |&op: &OpId| !whole.is_erased(op) && whole.has_traits(op, Traits::ISOLATED_FROM_ABOVE);
        let mut excerpt = spare()
            .pop()
            .unwrap_or_else(|| Box::new(Excerpt::new(&whole)));
        (roots.iter().all(is_closed) && excerpt.fill(&whole, roots, MAX_EXCERPT_OPS))
            .then_some(excerpt)
    };
    threads::in_order(
        batches.iter().copied(),
        count,
        |queue| {
            let mut own = pipeline.lock().ok().and_then(|pipeline| pipeline.fork());
            queue.serve(|roots| {
                let mut excerpt = take(roots)?;
                let roots = excerpt.roots().to_vec();
                let is_quiet =
                    super::run::quietly(own.as_mut()?, &mut excerpt.ir, &roots, verify_each);
                (is_quiet && excerpt.is_faithful()).then_some(excerpt)
            });
        },
        |outcome| {
            let (Some(mut excerpt), Ok(mut whole)) = (outcome, whole.write()) else {
                return ControlFlow::Break(());
            };
            excerpt.write_back(&mut whole);
            spare().push(excerpt);
            done += 1;
            ControlFlow::Continue(())
        },
    );
    done
}
