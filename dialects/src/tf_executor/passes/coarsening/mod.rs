//! Merges the islands of a graph into as few as its other nodes allow.
//!
//! Invariant: whatever ran before a node still does.

mod grouping;
mod groups;
mod sweep;

use hashbrown::{HashMap, HashSet};
use ods_ir::pass::Pass;
use ods_ir::{Builder, Diagnostics, Ir, Op, OpId, Order, Use};

use crate::func::FuncOp;
use crate::tf_executor::edit::{build_island, erase_nodes, move_ops_before};
use crate::tf_executor::{GraphOp, IslandOp};

/// `tf-executor-island-coarsening`: merges each island into its earliest consumer or its latest
/// producer, for as long as that is an island too.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct IslandCoarsening;

impl Pass for IslandCoarsening {
    fn name(&self) -> &'static str {
        "tf-executor-island-coarsening"
    }

    fn description(&self) -> &'static str {
        "Merge the islands of each tf_executor graph"
    }

    fn anchor(&self) -> Option<&'static str> {
        Some(FuncOp::NAME)
    }

    fn run(&mut self, ir: &mut Ir, function: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        for graph in ir.find_all::<GraphOp>(function, Order::Post) {
            add_fetch_island(ir, graph);
            let nodes: Vec<_> = ir.ops(graph.block(ir)).collect();
            let islands: Vec<_> = nodes
                .iter()
                .map(|&node| ir.cast::<IslandOp>(node))
                .collect();
            let is_island: Vec<_> = islands.iter().map(Option::is_some).collect();
            for group in grouping::group_islands(&is_island, edges(ir, &nodes)) {
                let members: Vec<_> = group
                    .members
                    .iter()
                    .filter_map(|&node| islands[node])
                    .collect();
                merge(ir, graph, &members, nodes[group.anchor]);
            }
        }
        Ok(())
    }
}

/// Routes all that is fetched through one island, so that islands which meet only in the fetch
/// can merge.
fn add_fetch_island(ir: &mut Ir, graph: GraphOp) {
    let fetch = graph.fetch(ir);
    let (data, controls) = (fetch.data(ir).to_vec(), fetch.controls(ir).to_vec());
    let island = build_island(&mut Builder::before(ir, fetch.id()), &controls, &data);
    let mut fetches = island.outputs(ir).to_vec();
    if !controls.is_empty() {
        fetches.push(island.control(ir));
    }
    fetch.set_fetches(ir, &fetches);
}

/// A pair of a producer and a consumer for each use of one node's result, at any depth, in another.
fn edges(ir: &Ir, nodes: &[OpId]) -> Vec<(usize, usize)> {
    let mut earlier = HashMap::with_capacity(nodes.len());
    let mut edges = Vec::new();
    for (consumer, &node) in nodes.iter().enumerate() {
        let used = ir.walk(node, Order::Pre).flat_map(|op| ir.operands(op));
        let producers = used.filter_map(|&value| earlier.get(&ir.defining_op(value)?));
        edges.extend(producers.map(|&producer| (producer, consumer)));
        earlier.insert(node, consumer);
    }
    edges
}

/// Replaces `members`, producers first, by one island at the place of `anchor`.
fn merge(ir: &mut Ir, graph: GraphOp, members: &[IslandOp], anchor: OpId) {
    let nodes: HashSet<_> = members.iter().map(|member| member.id()).collect();
    let body = graph.body(ir);
    let is_outside = |ir: &Ir, Use { op, .. }: Use| {
        ir.ancestor_in(op, body)
            .is_none_or(|node| !nodes.contains(&node))
    };

    let (mut controls, mut seen) = (Vec::new(), HashSet::new());
    let (mut outputs, mut yielded) = (Vec::new(), Vec::new());
    for member in members {
        for &control in member.control_inputs(ir) {
            let is_own = ir
                .defining_op(control)
                .is_some_and(|op| nodes.contains(&op));
            if !is_own && seen.insert(control) {
                controls.push(control);
            }
        }
        for index in 0..member.outputs(ir).len() {
            let (output, value) = (member.outputs(ir)[index], member.yielded(ir)[index]);
            ir.replace_uses_if(output, value, |ir, operand| !is_outside(ir, operand));
            if ir.is_used(output) {
                outputs.push(output);
                yielded.push(value);
            }
        }
    }

    let merged = build_island(&mut Builder::before(ir, anchor), &controls, &yielded);
    for (index, output) in outputs.into_iter().enumerate() {
        ir.replace_all_uses(output, merged.outputs(ir)[index]);
    }
    let (control, end) = (merged.control(ir), merged.terminator(ir).id());
    for member in members {
        ir.replace_uses_if(member.control(ir), control, is_outside);
    }
    for &member in members {
        move_ops_before(ir, member, end);
    }
    erase_nodes(ir, members.iter().map(|member| member.id()));
}
