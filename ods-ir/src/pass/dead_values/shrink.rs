//! Removes dead values from the ops, blocks and signatures that have them.
//!
//! Invariant: uses go before definitions, so nothing is erased while it is used.

use crate::dataflow::{Graph, Node};
use crate::{Attribute, Builder, Diagnostic, Ir, Mapping, NewOp, OpId, RegionId, Type, Value};

pub(super) struct Shrink<'a> {
    pub(super) graph: &'a Graph,
    /// By node.
    pub(super) live: &'a [Option<bool>],
}

/// The op's results, and the arguments of its regions.
pub(super) fn own_values(ir: &Ir, op: OpId) -> impl Iterator<Item = Value> {
    let entries = ir
        .regions(op)
        .iter()
        .filter_map(|&region| ir.entry_block(region));
    ir.results(op)
        .iter()
        .chain(entries.flat_map(|entry| ir.arguments(entry)))
        .copied()
}

fn kept<T: Copy>(all: &[T], keeps: &[bool]) -> Vec<T> {
    all.iter()
        .zip(keeps)
        .filter(|pair| *pair.1)
        .map(|pair| *pair.0)
        .collect()
}

impl Shrink<'_> {
    fn is_live(&self, node: Node) -> bool {
        self.live[node] == Some(true)
    }

    fn are_live(&self, values: &[Value]) -> Vec<bool> {
        values
            .iter()
            .map(|&value| self.is_live(self.graph.nodes[value]))
            .collect()
    }

    /// For each operand, whether it is anything but a value that is handed to a dead one.
    fn kept_operands(&self, ir: &Ir, op: OpId) -> Vec<bool> {
        let mut keeps = vec![true; ir.operands(op).len()];
        for handover in self.graph.jumps(op).iter().flat_map(|jump| &jump.handovers) {
            if let Some(index) = handover.operand {
                keeps[index] = self.is_live(handover.to);
            }
        }
        keeps
    }

    fn is_dead(&self, ir: &Ir, op: OpId) -> bool {
        !self.are_live(ir.results(op)).contains(&true) && ir.is_erasable(op)
    }

    /// Whether an op with `flow` would still be valid. That is tried on a copy that has only the
    /// arguments and terminators of its regions.
    pub(super) fn is_accepted(&self, ir: &mut Ir, op: OpId) -> bool {
        if own_values(ir, op).all(|value| self.is_live(self.graph.nodes[value]))
            || self.is_dead(ir, op)
        {
            return true;
        }
        let mut ends = Vec::new();
        let regions = Vec::from_iter(
            ir.regions(op)
                .to_vec()
                .into_iter()
                .map(|region| self.outline(ir, region, &mut ends)),
        );
        let types = ir.types_of(&kept(ir.results(op), &self.are_live(ir.results(op))));
        let copy = rebuild(ir, op, &types, &regions);
        let keeps = self.kept_operands(ir, op);
        ir.retain_operands(copy, |index, _| keeps[index]);
        let is_valid = ir.passes_own_checks(copy)
            && ends.iter().all(|&end| ir.passes_own_checks(end))
            && ir
                .definition(copy)
                .is_some_and(|found| found.verify_regions(ir, copy).is_ok());
        ir.erase_op(copy);
        is_valid
    }

    /// A region with the live arguments of `region`, and a block for each way out of it.
    fn outline(&self, ir: &mut Ir, region: RegionId, ends: &mut Vec<OpId>) -> RegionId {
        let outline = ir.create_region();
        let Some(entry) = ir.entry_block(region) else {
            return outline;
        };
        let mut types = ir.types_of(&kept(
            ir.arguments(entry),
            &self.are_live(ir.arguments(entry)),
        ));
        let lasts = ir.blocks(region).filter_map(|block| ir.last_op(block));
        for end in Vec::from_iter(lasts.filter(|&end| ir.successors(end).is_empty())) {
            let block = ir.add_block(outline, &std::mem::take(&mut types), ir.location(end));
            let (copy, keeps) = (
                ir.clone_op(end, &mut Mapping::new()),
                self.kept_operands(ir, end),
            );
            ir.append_op(block, copy);
            ir.retain_operands(copy, |index, _| keeps[index]);
            ends.push(copy);
        }
        outline
    }

    pub(super) fn apply(&self, ir: &mut Ir, root: OpId, ops: &[OpId]) -> Result<(), Diagnostic> {
        let dead = Vec::from_iter(ops.iter().copied().filter(|&op| self.is_dead(ir, op)));
        for index in 0..self.graph.calls.functions.len() {
            self.shrink_signature(ir, index);
        }
        for &op in ops.iter().filter(|&&op| !self.graph.jumps(op).is_empty()) {
            let keeps = self.kept_operands(ir, op);
            ir.retain_operands(op, |index, _| keeps[index]);
        }
        ir.try_erase(&dead, &[])?;
        for &op in ops.iter().chain([&root]) {
            if ir.is_erased(op) {
                continue;
            }
            let owns_entries =
                op != root && (self.graph.joined.contains(op) || self.has_exact_body(op));
            let blocks = ir
                .regions(op)
                .iter()
                .flat_map(|&region| ir.blocks(region).skip(usize::from(!owns_entries)));
            for block in Vec::from_iter(blocks) {
                let keeps = self.are_live(ir.arguments(block));
                ir.retain_arguments(block, |index, _| keeps[index]);
            }
            if self.graph.joined.contains(op) {
                self.shrink_results(ir, op);
            }
        }
        Ok(())
    }

    fn has_exact_body(&self, op: OpId) -> bool {
        let function = self
            .graph
            .calls
            .indices
            .get(op)
            .map(|&index| &self.graph.calls.functions[index]);
        function.is_some_and(|function| function.op == op && function.body.is_some())
    }

    /// Changes the type of a function, and the attributes of its arguments and results, also at its calls.
    fn shrink_signature(&self, ir: &mut Ir, index: usize) {
        let function = &self.graph.calls.functions[index];
        let entry = function
            .body
            .filter(|_| function.is_closed)
            .and_then(|body| ir.entry_block(body));
        let (Some(entry), Some((inputs, outputs))) = (entry, ir.signature(function.op)) else {
            return;
        };
        let first = self.graph.returned[index];
        let results = Vec::from_iter((first..first + outputs.len()).map(|node| self.is_live(node)));
        let arguments = self.are_live(ir.arguments(entry));
        if !arguments.contains(&false) && !results.contains(&false) {
            return;
        }
        let ty = Type::function(ir, &kept(inputs, &arguments), &kept(outputs, &results));
        ir.set_attribute(function.op, "function_type", Attribute::of_type(ir, ty));
        for &op in function.callers.iter().chain([&function.op]) {
            retain_annotations(ir, op, "arg_attrs", &arguments);
            retain_annotations(ir, op, "res_attrs", &results);
        }
    }

    fn shrink_results(&self, ir: &mut Ir, op: OpId) {
        let keeps = self.are_live(ir.results(op));
        if !keeps.contains(&false) {
            return;
        }
        let results = kept(ir.results(op), &keeps);
        let regions = Vec::from_iter(
            ir.regions(op)
                .to_vec()
                .into_iter()
                .map(|region| ir.take_region(region)),
        );
        let smaller = rebuild(ir, op, &ir.types_of(&results), &regions);
        for (index, old) in results.into_iter().enumerate() {
            ir.replace_all_uses(old, ir.results(smaller)[index]);
        }
        ir.erase_op(op);
    }
}

/// Creates, just before `op`, an op like it that has other results and regions.
fn rebuild(ir: &mut Ir, op: OpId, types: &[Type], regions: &[RegionId]) -> OpId {
    let (operands, slots) = (ir.operands(op).to_vec(), ir.property_slots(op).to_vec());
    let new = NewOp::new(ir.op_name(op))
        .operands(&operands)
        .result_types(types)
        .regions(regions);
    let new = new.slots(&slots).discardable(ir.discardable_attributes(op));
    Builder::before(ir, op).create(new)
}

fn retain_annotations(ir: &mut Ir, op: OpId, name: &str, keeps: &[bool]) {
    let list = ir.attribute(op, name).and_then(|list| list.as_array(ir));
    let Some(list) = list
        .filter(|list| list.len() == keeps.len())
        .map(|list| kept(list, keeps))
    else {
        return;
    };
    // A list that says nothing has no place in a signature's text.
    if list
        .iter()
        .all(|&member| member == Attribute::EMPTY_DICTIONARY)
    {
        ir.remove_attribute(op, name);
    } else {
        ir.set_attribute(op, name, Attribute::array(ir, &list));
    }
}
