//! Says which blocks, ops and values are reached on every path to an op.
//!
//! Invariant: a region's tree is built once, on first use, in O(e log n) time and
//! without recursion. A region of one block needs none.

use hashbrown::{HashMap, HashSet};

use crate::{BlockId, Ir, OpId, RegionId, Traits, Value};

/// Answers questions of dominance.
///
/// It remembers what it has computed. Ops may change while it lives, but after a change
/// to blocks or branches, make a new one.
#[derive(Clone, Debug, Default)]
pub struct Dominance {
    built: HashSet<RegionId>,
    /// Only reachable blocks have a node.
    nodes: HashMap<BlockId, Node>,
}

/// A block's place in the dominator tree. In pre-order, its subtree is `start..end`.
#[derive(Clone, Copy, Debug)]
struct Node {
    parent: Option<BlockId>,
    start: u32,
    end: u32,
}

impl Ir {
    /// Whether a use in the block may come before its definition there.
    ///
    /// That is so in a graph region, and in the only block of an unregistered op's region.
    pub(crate) fn is_graph_block(&self, block: BlockId) -> bool {
        let region = self.block_parent_region(block);
        let region = region.filter(|&region| self.only_block(region).is_some());
        let holder = region.and_then(|region| self.region_parent_op(region));
        holder.is_some_and(|op| self.might_have_traits(op, Traits::GRAPH_REGIONS))
    }
}

impl Dominance {
    /// One that has computed nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    fn node(&mut self, ir: &Ir, block: BlockId) -> Option<Node> {
        let region = ir.block_parent_region(block)?;
        if self.built.insert(region) {
            self.nodes.extend(Search::of(ir, region).tree(ir));
        }
        self.nodes.get(&block).copied()
    }

    /// Whether a path leads to the block from the entry of its region.
    pub fn is_reachable(&mut self, ir: &Ir, block: BlockId) -> bool {
        let region = ir.block_parent_region(block);
        region.is_none_or(|region| ir.entry_block(region) == Some(block))
            || self.node(ir, block).is_some()
    }

    /// The last block of the same region that lies on every path to the block.
    /// An entry block and an unreachable block have none.
    pub fn immediate_dominator(&mut self, ir: &Ir, block: BlockId) -> Option<BlockId> {
        self.node(ir, block)?.parent
    }

    /// Whether every path to `b` passes through `a`. A block dominates itself and the
    /// blocks nested in it, and all blocks of a region dominate its unreachable ones.
    pub fn block_dominates(&mut self, ir: &Ir, a: BlockId, b: BlockId) -> bool {
        let Some(region) = ir.block_parent_region(a) else {
            return a == b;
        };
        let b = match ir.block_parent_region(b) == Some(region) {
            true => Some(b),
            false => ir
                .block_parent_op(b)
                .and_then(|op| ir.parent_block(ir.ancestor_in(op, region)?)),
        };
        let Some(b) = b else { return false };
        if a == b || ir.entry_block(region) == Some(a) {
            return true;
        }
        match (self.node(ir, a), self.node(ir, b)) {
            (_, None) => true,
            (None, _) => false,
            (Some(a), Some(b)) => (a.start..a.end).contains(&b.start),
        }
    }

    /// Whether `a` comes before `b` on every path, so that `b` may use its results.
    /// An op does not dominate the ops nested in it, except in a graph region, where
    /// each op dominates all.
    #[inline]
    pub fn op_dominates(&mut self, ir: &Ir, a: OpId, b: OpId) -> bool {
        let Some(block) = ir.parent_block(a) else {
            return false;
        };
        let b = match ir.parent_block(b) == Some(block) {
            true => Some(b),
            false => ir
                .block_parent_region(block)
                .and_then(|region| ir.ancestor_in(b, region)),
        };
        match b.and_then(|b| Some((b, ir.parent_block(b)?))) {
            Some((b, other)) if other == block => ir.is_before(a, b) || ir.is_graph_block(block),
            Some((_, other)) => self.block_dominates(ir, block, other),
            None => false,
        }
    }

    /// Whether `op` may use the value.
    #[inline]
    pub fn value_dominates(&mut self, ir: &Ir, value: Value, op: OpId) -> bool {
        if let Some(definition) = ir.defining_op(value) {
            return self.op_dominates(ir, definition, op);
        }
        let blocks = ir.defining_block(value).zip(ir.parent_block(op));
        blocks.is_some_and(|(a, b)| a == b || self.block_dominates(ir, a, b))
    }

    /// The region's reachable blocks, each just before those that it dominates.
    pub(crate) fn tree_order(&mut self, ir: &Ir, region: RegionId) -> Vec<BlockId> {
        let mut blocks: Vec<BlockId> = ir.blocks(region).collect();
        if blocks.len() > 1 {
            blocks.retain(|&block| self.node(ir, block).is_some());
            blocks.sort_by_cached_key(|block| self.nodes[block].start);
        }
        blocks
    }
}

/// A depth-first search of a region. Blocks are numbered in the order it reaches them.
struct Search {
    blocks: Vec<BlockId>,
    numbers: HashMap<BlockId, usize>,
    parents: Vec<usize>,
}

impl Search {
    fn of(ir: &Ir, region: RegionId) -> Self {
        let (mut blocks, mut numbers, mut parents) = (Vec::new(), HashMap::new(), Vec::new());
        let mut pending = Vec::from_iter(ir.entry_block(region).map(|entry| (entry, 0)));
        while let Some((block, parent)) = pending.pop() {
            let number = blocks.len();
            if ir.block_parent_region(block) == Some(region)
                && numbers.try_insert(block, number).is_ok()
            {
                blocks.push(block);
                parents.push(parent);
                let successors = ir.block_successors(block).iter().rev();
                pending.extend(successors.map(|&successor| (successor, number)));
            }
        }
        Self {
            blocks,
            numbers,
            parents,
        }
    }

    /// Each block's immediate dominator, by Lengauer and Tarjan's algorithm.
    fn dominators(&self, ir: &Ir) -> Vec<usize> {
        let count = self.blocks.len();
        let mut forest = Forest {
            ancestors: self.parents.clone(),
            best: (0..count).collect(),
            semi: (0..count).collect(),
            path: Vec::new(),
        };
        let mut dominators = vec![0; count];
        // The blocks that have each block as their semidominator, as linked lists.
        let (mut first_waiting, mut next_waiting) = (vec![None; count], vec![None; count]);
        for block in (0..count).rev() {
            for waiting in
                std::iter::successors(first_waiting[block], |&at: &usize| next_waiting[at])
            {
                let best = forest.best_above(waiting, block);
                dominators[waiting] = if forest.semi[best] < block {
                    best
                } else {
                    block
                };
            }
            if block == 0 {
                break;
            }
            let predecessors = ir.predecessors(self.blocks[block]);
            for &predecessor in predecessors.filter_map(|other| self.numbers.get(&other)) {
                let best = forest.best_above(predecessor, block);
                forest.semi[block] = forest.semi[block].min(forest.semi[best]);
            }
            next_waiting[block] = first_waiting[forest.semi[block]].replace(block);
        }
        for block in 1..count {
            if dominators[block] != forest.semi[block] {
                dominators[block] = dominators[dominators[block]];
            }
        }
        dominators
    }

    fn tree(self, ir: &Ir) -> impl Iterator<Item = (BlockId, Node)> {
        let dominators = self.dominators(ir);
        // A dominator has a lower number, so two sweeps do what a traversal would.
        let mut sizes = vec![1; self.blocks.len()];
        for block in (1..self.blocks.len()).rev() {
            sizes[dominators[block]] += sizes[block];
        }
        let mut next_start = vec![0; self.blocks.len()];
        (0..self.blocks.len()).map(move |block| {
            let dominator = dominators[block];
            let start = next_start[dominator];
            next_start[dominator] += sizes[block];
            next_start[block] = start + 1;
            let node = Node {
                parent: (block != 0).then(|| self.blocks[dominator]),
                start,
                end: start + sizes[block],
            };
            (self.blocks[block], node)
        })
    }
}

/// The search tree of the blocks that are done, with its paths compressed.
struct Forest {
    ancestors: Vec<usize>,
    best: Vec<usize>,
    semi: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    /// The block with the lowest semidominator on the way up from `block`, among those
    /// numbered above `current`.
    fn best_above(&mut self, block: usize, current: usize) -> usize {
        let mut top = block;
        while self.ancestors[top] > current {
            self.path.push(top);
            top = self.ancestors[top];
        }
        while let Some(below) = self.path.pop() {
            if self.semi[self.best[top]] < self.semi[self.best[below]] {
                self.best[below] = self.best[top];
            }
            self.ancestors[below] = self.ancestors[top];
            top = below;
        }
        self.best[block]
    }
}
