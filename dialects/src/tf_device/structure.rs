//! Reads the parts of `tf_device`'s ops that are not fields.
//!
//! Invariant: only the regions of verified ops are asked for their block or terminator.

use ods_ir::{BlockId, Ir, RegionId, Value};

use super::{ReplicateOp, ReturnOp};

/// The one block of a region.
pub(super) fn block(ir: &Ir, region: RegionId) -> BlockId {
    ir.entry_block(region).expect("the region has a block")
}

/// The op that ends a region.
pub(super) fn terminator(ir: &Ir, region: RegionId) -> ReturnOp {
    let terminator = ir.last_op(block(ir, region)).and_then(|op| ir.cast(op));
    terminator.expect("the region ends in a return")
}

/// The values that a region returns.
pub(super) fn returned(ir: &Ir, region: RegionId) -> &[Value] {
    terminator(ir, region).results(ir)
}

impl ReplicateOp {
    /// `n`, as a count.
    pub fn replica_count(self, ir: &Ir) -> usize {
        self.n(ir).unsigned_abs() as usize
    }

    /// What the block's arguments stand for in one replica.
    ///
    /// # Panics
    ///
    /// If the op has inputs for no such replica.
    pub fn replica_inputs(self, ir: &Ir, replica: usize) -> impl Iterator<Item = Value> {
        let runs = self.replicated_inputs(ir).chunks(self.replica_count(ir));
        runs.map(move |run| run[replica])
            .chain(self.packed_inputs(ir).iter().copied())
    }
}
