//! Brings an op's contents into the processor's cache before they are walked.
//!
//! A walk follows links, and so waits for each op in turn. Reading a range of the table does not wait.

use crate::{Ir, OpId};

/// More ops than this would not stay in the cache.
const MOST_OPS: usize = 4096;

impl Ir {
    /// Reads the ops that were most likely created as the contents of `op`.
    pub(crate) fn prefetch(&self, op: OpId) {
        let last_block = self
            .regions(op)
            .last()
            .and_then(|&region| self.region(region).last);
        let Some(last) = last_block.and_then(|block| self.last_op(block)) else {
            return;
        };
        // Text creates an op after its contents. Bytecode and most builders create it before them.
        let first = if op < last {
            Some(op)
        } else {
            self.op(op).previous
        };
        let ops = first.and_then(|first| self.ops.get(first.index()..last.index()));
        if let Some(ops) = ops.filter(|ops| ops.len() <= MOST_OPS) {
            std::hint::black_box(ops.iter().fold(0, |any, op| any | op.structure));
        }
    }
}
