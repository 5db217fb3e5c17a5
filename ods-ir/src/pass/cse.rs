//! The pass `cse`.
//!
//! Invariant: blocks are visited down the dominator tree, so a known op that does not
//! dominate the current one dominates no later one either. It is then overwritten, and
//! the table needs no scopes.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashSet, HashTable};

use super::Pass;
use super::equivalence::{are_equivalent, hash};
use crate::{BlockId, Diagnostics, Dominance, Ir, OpId, Traits};

/// Room for a function of a common size, so that the table seldom grows.
const USUAL_OPS: usize = 128;

/// Replaces each op that has no effects by an equivalent one that dominates it, and so each read if
/// no write can come between the two. It also erases the ops that are dead.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Cse;

impl Pass for Cse {
    fn name(&self) -> &'static str {
        "cse"
    }

    fn description(&self) -> &'static str {
        "Merge ops that compute or read the same"
    }

    fn fork(&self) -> Option<Box<dyn Pass>> {
        Some(Box::new(*self))
    }

    fn run(&mut self, ir: &mut Ir, op: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        let mut merger = Merger {
            known: HashTable::with_capacity(USUAL_OPS),
            ..Merger::default()
        };
        merger.enter(
            ir,
            op,
            Place {
                scope: op,
                stretch: 0,
            },
        );
        merger.run(ir);
        for op in merger.redundant {
            // An unreachable block may use a value from inside the op, which then stays.
            let _ = ir.try_erase(&[op], &[]);
        }
        Ok(())
    }
}

/// Where an op stands.
#[derive(Clone, Copy)]
struct Place {
    /// The nearest op that may be isolated from above.
    scope: OpId,
    /// Numbers a block together with the regions that run at most once from it. Every op that can run
    /// between two ops of one stretch is also visited between them.
    stretch: u32,
}

/// Work that is still to do.
#[derive(Clone, Copy)]
enum Step {
    Block(BlockId, Place),
    /// The op's regions are done; the op itself and the rest of its block are not.
    Resume(OpId, Place),
}

struct Known {
    hash: u64,
    scope: OpId,
    op: OpId,
    /// For a read, its stretch and the number of writes before it.
    moment: Option<(u32, u32)>,
}

#[derive(Default)]
struct Merger {
    steps: Vec<Step>,
    stretches: u32,
    /// How many ops that may write have been visited.
    writes: u32,
    dominance: Dominance,
    state: DefaultHashBuilder,
    known: HashTable<Known>,
    /// The ops of graph regions that were looked up. Their operands must stay as hashed.
    settled: HashSet<OpId>,
    /// Erased at the end, as in MLIR, so an op that only they use survives this run.
    redundant: Vec<OpId>,
}

impl Merger {
    fn enter(&mut self, ir: &Ir, op: OpId, outer: Place) {
        // In another symbol table, the same reference names another symbol.
        let is_isolated = ir.might_have_traits(op, Traits::ISOLATED_FROM_ABOVE)
            || ir.has_traits(op, Traits::SYMBOL_TABLE);
        let scope = if is_isolated { op } else { outer.scope };
        let runs_once = ir.has_traits(op, Traits::RECURSIVE_MEMORY_EFFECTS)
            && runs_one_region(ir, op)
            && !ir.may_write_itself(op);
        for &region in ir.regions(op).iter().rev() {
            let (only, mut blocks) = (ir.only_block(region), Vec::new());
            if only.is_none() {
                blocks = self.dominance.tree_order(ir, region);
            }
            for block in blocks.into_iter().rev().chain(only) {
                self.stretches += 1;
                let follows = runs_once && only.is_some();
                let stretch = if follows {
                    outer.stretch
                } else {
                    self.stretches
                };
                self.steps
                    .push(Step::Block(block, Place { scope, stretch }));
            }
        }
    }

    fn run(&mut self, ir: &mut Ir) {
        while let Some(step) = self.steps.pop() {
            let (mut cursor, place) = match step {
                Step::Block(block, place) => (ir.first_op(block), place),
                Step::Resume(op, place) => {
                    self.simplify(ir, op, place);
                    (ir.next_op(op), place)
                }
            };
            while let Some(op) = cursor {
                if !ir.regions(op).is_empty() {
                    self.steps.push(Step::Resume(op, place));
                    self.enter(ir, op, place);
                    break;
                }
                self.simplify(ir, op, place);
                cursor = ir.next_op(op);
            }
        }
    }

    fn simplify(&mut self, ir: &mut Ir, op: OpId, place: Place) {
        let Some(block) = ir.parent_block(op).filter(|_| ir.is_erasable(op)) else {
            self.writes += u32::from(ir.may_write_itself(op));
            return;
        };
        if !is_used(ir, op) {
            return self.redundant.push(op);
        }
        if ir
            .regions(op)
            .iter()
            .any(|&region| ir.blocks(region).nth(1).is_some())
        {
            return;
        }
        let is_graph = ir.is_graph_block(block);
        let moment = match ir.is_pure(op) {
            true => None,
            false if !is_graph && ir.only_reads(op) => Some((place.stretch, self.writes)),
            false => return,
        };
        if is_graph {
            self.settled.insert(op);
        }
        let Some(existing) = self.find_or_add(ir, op, block, place.scope, moment) else {
            return;
        };
        for index in 0..ir.results(op).len() {
            let (old, new) = (ir.results(op)[index], ir.results(existing)[index]);
            match is_graph {
                true => ir.replace_uses_if(old, new, |_, at| !self.settled.contains(&at.op)),
                false => ir.replace_all_uses(old, new),
            }
        }
        if !is_used(ir, op) {
            self.redundant.push(op);
        }
        if ir.is_unknown_location(ir.location(existing)) {
            ir.set_location(existing, ir.location(op));
        }
    }

    /// An equivalent op that `op` may be replaced by. Without one, `op` becomes known.
    fn find_or_add(
        &mut self,
        ir: &Ir,
        op: OpId,
        block: BlockId,
        scope: OpId,
        moment: Option<(u32, u32)>,
    ) -> Option<OpId> {
        let hash = hash(ir, op, &self.state) ^ self.state.hash_one((scope, moment));
        let is_match = |known: &Known| {
            known.hash == hash
                && (known.scope, known.moment) == (scope, moment)
                && are_equivalent(ir, known.op, op)
        };
        let entry = self.known.entry(hash, is_match, |known| known.hash);
        let known = entry
            .or_insert(Known {
                hash,
                scope,
                op,
                moment,
            })
            .into_mut();
        let home = ir.parent_block(known.op)?;
        if known.op != op && self.dominance.block_dominates(ir, home, block) {
            return Some(known.op);
        }
        known.op = op;
        None
    }
}

/// Whether the op's `flow` runs at most one of its regions, and that once.
fn runs_one_region(ir: &Ir, op: OpId) -> bool {
    let flow = ir.definition(op).map_or(&[][..], |found| &found.flow);
    let onward = flow.iter().filter(|edge| edge.source.region().is_some());
    !flow.is_empty()
        && onward
            .flat_map(|edge| &edge.targets)
            .all(|to| to.region().is_none())
}

fn is_used(ir: &Ir, op: OpId) -> bool {
    ir.results(op).iter().any(|&result| ir.is_used(result))
}
