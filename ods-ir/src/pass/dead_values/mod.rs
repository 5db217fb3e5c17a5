//! The pass `remove-dead-values`.
//!
//! Invariant: values that can only go together are tied, so that all are live if one is, and a value
//! that cannot go is pinned as live. So whatever is dead can be removed.

mod shrink;

use ods_program::{Arity, Side};

use self::shrink::Shrink;
use super::Pass;
use crate::dataflow::{Graph, Liveness, Node, solve_backward};
use crate::engine::field_range;
use crate::rewrite::erase_dead_code;
use crate::{Diagnostics, Ir, OpId, Order, Value};

/// How often an op may refuse to shrink before all ops with `flow` are left as they are.
const ATTEMPTS: usize = 3;

/// Removes what is not [live](Liveness): ops, block arguments, the values that an op's `flow` carries,
/// and the arguments and results of private functions.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct RemoveDeadValues;

impl Pass for RemoveDeadValues {
    fn name(&self) -> &'static str {
        "remove-dead-values"
    }

    fn description(&self) -> &'static str {
        "Remove the ops, arguments and results on which nothing observable depends"
    }

    fn run(&mut self, ir: &mut Ir, root: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        let graph = Graph::of(ir, root);
        let ops = Vec::from_iter(ir.walk(root, Order::Pre).skip(1));
        let mut limits = Limits {
            graph: &graph,
            ties: Vec::new(),
            pinned: Vec::new(),
        };
        ops.iter().for_each(|&op| limits.add_jumps(ir, op));
        limits.add_functions(ir);
        let holders = ops
            .iter()
            .copied()
            .filter(|&op| graph.joined.contains(op) && !ir.regions(op).is_empty());
        let holders = Vec::from_iter(holders);
        for attempt in 0.. {
            let live = solve_backward(
                ir,
                root,
                &graph,
                &mut Liveness,
                &limits.ties,
                &limits.pinned,
            );
            let shrink = Shrink {
                graph: &graph,
                live: &live,
            };
            let refusing = Vec::from_iter(
                holders
                    .iter()
                    .copied()
                    .filter(|&op| !shrink.is_accepted(ir, op)),
            );
            if refusing.is_empty() {
                shrink.apply(ir, root, &ops)?;
                break;
            }
            let kept = if attempt < ATTEMPTS {
                &refusing
            } else {
                &holders
            };
            kept.iter()
                .for_each(|&op| limits.pinned.extend(shrink::own_values(ir, op)));
        }
        // A pinned value may have kept alive an op that nothing needs.
        for region in ir.regions(root).to_vec() {
            erase_dead_code(ir, region)?;
        }
        Ok(())
    }
}

/// What keeps values from being removed one by one.
struct Limits<'g> {
    graph: &'g Graph,
    ties: Vec<(Node, Node)>,
    pinned: Vec<Value>,
}

/// For each of the op's operands or results, whether the op stays well formed without it.
fn are_removable(ir: &Ir, op: OpId, side: Side) -> Vec<bool> {
    let count = if side == Side::Operands {
        ir.operands(op).len()
    } else {
        ir.results(op).len()
    };
    let mut removable = vec![false; count];
    let Some(layout) = ir.definition(op).map(|found| &found.layout) else {
        return removable;
    };
    let lists = layout
        .fields(side)
        .iter()
        .enumerate()
        .filter(|(_, field)| field.arity != Arity::Single);
    if lists.clone().count() == 1 && layout.sizes(side).is_none()
        || side == Side::Operands && layout.sizes(side).is_some()
    {
        lists.for_each(|(at, _)| removable[field_range(ir, op, side, (at, at + 1))].fill(true));
    }
    removable
}

/// Whether the op has a rule or a hook that may depend on how many values it has.
fn has_own_rules(ir: &Ir, op: OpId) -> bool {
    ir.definition(op).is_none_or(|found| {
        let (code, layout) = (&found.code, &found.layout);
        code.is_unchecked
            || code.verify_hook.or(code.verify_regions_hook).is_some()
            || code.verify_symbols.is_some()
            || !(layout.required.is_empty() && layout.infer_rules.is_empty())
    })
}

impl Limits<'_> {
    fn pin(&mut self, node: Node) {
        self.pinned.extend(self.graph.values[node]);
    }

    fn add_jumps(&mut self, ir: &Ir, op: OpId) {
        let jumps = self.graph.jumps(op);
        if jumps.is_empty() {
            return;
        }
        let (removable, mut first_targets) = (
            are_removable(ir, op, Side::Operands),
            vec![None; ir.operands(op).len()],
        );
        for jump in jumps {
            self.pinned.extend(&jump.supplied);
            for handover in &jump.handovers {
                let Some(index) = handover.operand else {
                    self.ties.push((handover.from, handover.to));
                    continue;
                };
                if !removable[index] {
                    self.pin(handover.to);
                    self.pin(handover.from);
                    self.ties.push((handover.from, handover.to));
                }
                match first_targets[index] {
                    Some(first) => self.ties.push((first, handover.to)),
                    None => first_targets[index] = Some(handover.to),
                }
            }
        }
        if self.graph.joined.contains(op) {
            let results = ir
                .results(op)
                .iter()
                .zip(are_removable(ir, op, Side::Results));
            self.pinned
                .extend(results.filter(|pair| !pair.1).map(|pair| pair.0));
            // What the verifier does not check may be known to something else, by its position.
            if ir.definition(op).is_some_and(|found| {
                found.code.is_unchecked || found.flow.iter().any(|edge| !edge.is_checked)
            }) {
                self.pinned.extend(shrink::own_values(ir, op));
            }
        }
    }

    /// Pins the signature of each function that cannot change.
    fn add_functions(&mut self, ir: &Ir) {
        for (function, &first) in self.graph.calls.functions.iter().zip(&self.graph.returned) {
            let Some(body) = function.body else { continue };
            let (returns, callers) = (ir.returns(body), &function.callers);
            let is_free = function.is_closed
                && callers
                    .iter()
                    .all(|&op| ir.call(op).is_some_and(|call| call.is_checked))
                && !returns
                    .iter()
                    .chain(callers)
                    .chain([&function.op])
                    .any(|&op| has_own_rules(ir, op));
            if !is_free {
                self.pinned.extend(shrink::own_values(ir, function.op));
                self.pinned
                    .extend(callers.iter().flat_map(|&op| ir.results(op)));
                for (index, &value) in returns
                    .iter()
                    .flat_map(|&end| ir.operands(end).iter().enumerate())
                {
                    self.pinned.push(value);
                    self.ties.push((self.graph.nodes[value], first + index));
                }
            }
        }
    }
}
