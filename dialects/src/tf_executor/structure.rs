//! Reads the parts of graphs and islands that are not fields.
//!
//! Invariant: only verified ops are asked for their block or terminator.

use ods_ir::{BlockId, Ir, OpId, Value};

use super::{ControlType, FetchOp, GraphOp, IslandOp, YieldOp};

/// Whether the value is a `!tf_executor.control`.
pub(super) fn is_control(ir: &Ir, value: Value) -> bool {
    ControlType::cast(ir, ir.type_of(value)).is_some()
}

/// Divides operands into the data and what follows from the first control on.
pub(super) fn split_controls<'a>(ir: &Ir, values: &'a [Value]) -> (&'a [Value], &'a [Value]) {
    let first_control = values.iter().position(|&value| is_control(ir, value));
    values.split_at(first_control.unwrap_or(values.len()))
}

impl GraphOp {
    /// The block of nodes.
    ///
    /// # Panics
    ///
    /// If the body has no block.
    pub fn block(self, ir: &Ir) -> BlockId {
        ir.entry_block(self.body(ir)).expect("a graph has a block")
    }

    /// The op that ends the graph.
    ///
    /// # Panics
    ///
    /// If the body does not end in a fetch.
    pub fn fetch(self, ir: &Ir) -> FetchOp {
        let fetch = ir.last_op(self.block(ir)).and_then(|op| ir.cast(op));
        fetch.expect("a graph ends in a fetch")
    }

    /// The ops before the fetch.
    pub fn nodes(self, ir: &Ir) -> impl DoubleEndedIterator<Item = OpId> {
        ir.ops(self.block(ir)).filter(|&op| !ir.is::<FetchOp>(op))
    }

    /// The nodes that are islands.
    pub fn islands(self, ir: &Ir) -> impl DoubleEndedIterator<Item = IslandOp> {
        ir.ops(self.block(ir)).filter_map(|op| ir.cast(op))
    }
}

impl FetchOp {
    /// The operands that become the graph's results.
    pub fn data(self, ir: &Ir) -> &[Value] {
        split_controls(ir, self.fetches(ir)).0
    }

    /// The controls that the graph waits for.
    pub fn controls(self, ir: &Ir) -> &[Value] {
        split_controls(ir, self.fetches(ir)).1
    }
}

impl IslandOp {
    /// The block of ops.
    ///
    /// # Panics
    ///
    /// If the body has no block.
    pub fn block(self, ir: &Ir) -> BlockId {
        ir.entry_block(self.body(ir))
            .expect("an island has a block")
    }

    /// The op that ends the island.
    ///
    /// # Panics
    ///
    /// If the body does not end in a yield.
    pub fn terminator(self, ir: &Ir) -> YieldOp {
        let terminator = ir.last_op(self.block(ir)).and_then(|op| ir.cast(op));
        terminator.expect("an island ends in a yield")
    }

    /// The values that become the outputs.
    pub fn yielded(self, ir: &Ir) -> &[Value] {
        self.terminator(ir).fetches(ir)
    }

    /// The ops before the yield.
    pub fn ops(self, ir: &Ir) -> impl DoubleEndedIterator<Item = OpId> {
        ir.ops(self.block(ir)).filter(|&op| !ir.is::<YieldOp>(op))
    }

    /// Whether the island has only its yield.
    pub fn is_empty(self, ir: &Ir) -> bool {
        self.ops(ir).next().is_none()
    }

    /// The island's only op, if the island yields exactly that op's results.
    pub fn wrapped_op(self, ir: &Ir) -> Option<OpId> {
        let mut ops = self.ops(ir);
        let op = ops.next()?;
        (ops.next().is_none() && ir.results(op) == self.yielded(ir)).then_some(op)
    }
}
