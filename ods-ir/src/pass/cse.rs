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

/// Replaces each pure op by an equivalent one that dominates it, and erases unused pure ops.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Cse;

impl Pass for Cse {
    fn name(&self) -> &'static str {
        "cse"
    }

    fn description(&self) -> &'static str {
        "Merge pure ops that compute the same"
    }

    fn run(&mut self, ir: &mut Ir, op: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        let mut merger = Merger {
            known: HashTable::with_capacity(USUAL_OPS),
            ..Merger::default()
        };
        merger.enter(ir, op, op);
        merger.run(ir);
        for op in merger.redundant {
            // An unreachable block may use a value from inside the op, which then stays.
            let _ = ir.try_erase(&[op], &[]);
        }
        Ok(())
    }
}

/// Work that is still to do. `scope` is the nearest op that may be isolated from above.
#[derive(Clone, Copy)]
enum Step {
    Block {
        block: BlockId,
        scope: OpId,
    },
    /// The op's regions are done; the op itself and the rest of its block are not.
    Resume {
        op: OpId,
        scope: OpId,
    },
}

struct Known {
    hash: u64,
    scope: OpId,
    op: OpId,
}

#[derive(Default)]
struct Merger {
    steps: Vec<Step>,
    dominance: Dominance,
    state: DefaultHashBuilder,
    known: HashTable<Known>,
    /// The ops of graph regions that were looked up. Their operands must stay as hashed.
    settled: HashSet<OpId>,
    /// Erased at the end, as in MLIR, so an op that only they use survives this run.
    redundant: Vec<OpId>,
}

impl Merger {
    fn enter(&mut self, ir: &Ir, op: OpId, outer: OpId) {
        // In another symbol table, the same reference names another symbol.
        let is_isolated = ir.might_have_traits(op, Traits::ISOLATED_FROM_ABOVE)
            || ir.has_traits(op, Traits::SYMBOL_TABLE);
        let scope = if is_isolated { op } else { outer };
        for &region in ir.regions(op).iter().rev() {
            if let Some(block) = ir.only_block(region) {
                self.steps.push(Step::Block { block, scope });
            } else {
                let blocks = self.dominance.tree_order(ir, region).into_iter().rev();
                self.steps
                    .extend(blocks.map(|block| Step::Block { block, scope }));
            }
        }
    }

    fn run(&mut self, ir: &mut Ir) {
        while let Some(step) = self.steps.pop() {
            let (mut cursor, scope) = match step {
                Step::Block { block, scope } => (ir.first_op(block), scope),
                Step::Resume { op, scope } => {
                    self.simplify(ir, op, scope);
                    (ir.next_op(op), scope)
                }
            };
            while let Some(op) = cursor {
                if !ir.regions(op).is_empty() {
                    self.steps.push(Step::Resume { op, scope });
                    self.enter(ir, op, scope);
                    break;
                }
                self.simplify(ir, op, scope);
                cursor = ir.next_op(op);
            }
        }
    }

    fn simplify(&mut self, ir: &mut Ir, op: OpId, scope: OpId) {
        let Some(block) = ir.parent_block(op).filter(|_| ir.is_removable(op)) else {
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
        if is_graph {
            self.settled.insert(op);
        }
        let Some(existing) = self.find_or_add(ir, op, block, scope) else {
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
    fn find_or_add(&mut self, ir: &Ir, op: OpId, block: BlockId, scope: OpId) -> Option<OpId> {
        let hash = hash(ir, op, &self.state) ^ self.state.hash_one(scope);
        let is_match = |known: &Known| {
            known.hash == hash && known.scope == scope && are_equivalent(ir, known.op, op)
        };
        let entry = self.known.entry(hash, is_match, |known| known.hash);
        let known = entry.or_insert(Known { hash, scope, op }).into_mut();
        let home = ir.parent_block(known.op)?;
        if known.op != op && self.dominance.block_dominates(ir, home, block) {
            return Some(known.op);
        }
        known.op = op;
        None
    }
}

fn is_used(ir: &Ir, op: OpId) -> bool {
    ir.results(op).iter().any(|&result| ir.is_used(result))
}
