//! Gathers every way in which control and values pass from one place to another: successors, flow,
//! calls and returns. Both solvers work on this alone.
//!
//! Invariant: a value that the graph does not list as handed over is never assumed to be.

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::analysis::CallGraph;
use crate::meaning::{Destination, Flow};
use crate::{BlockId, Ir, OpId, Order, SideTable, Value};

/// A value, or one result of a function, through which its returns reach its calls.
pub(crate) type Node = usize;

/// A value that becomes another.
#[derive(Clone, Copy)]
pub(crate) struct Handover {
    pub(crate) from: Node,
    pub(crate) to: Node,
    /// The index of `from` among the operands of the op that jumps, if it is one.
    pub(crate) operand: Option<usize>,
}

/// One way in which an op passes control on.
#[derive(Default)]
pub(crate) struct Jump {
    /// What a `choose` hook calls it. A call or a return has no choice.
    pub(crate) destination: Option<Destination>,
    pub(crate) enters: Option<BlockId>,
    pub(crate) handovers: Vec<Handover>,
    /// The values at the destination of which nothing is known.
    pub(crate) supplied: Vec<Value>,
}

#[derive(Default)]
pub(crate) struct Graph {
    pub(crate) calls: CallGraph,
    pub(crate) nodes: SideTable<Value, Node>,
    /// The value of each node, unless it is a function's result.
    pub(crate) values: Vec<Option<Value>>,
    /// The values that the root's ops use, and that are defined outside it.
    pub(crate) captured: Vec<Value>,
    pub(crate) jumps: SideTable<OpId, SmallVec<[Jump; 1]>>,
    /// The ops whose results come from jumps, and so not from their operands.
    pub(crate) joined: SideTable<OpId, ()>,
    /// The first node of the results of each function that has an exact body.
    pub(crate) returned: Vec<Node>,
}

impl Graph {
    pub(crate) fn of(ir: &Ir, root: OpId) -> Self {
        let mut graph = Self {
            calls: CallGraph::of(ir, root),
            ..Self::default()
        };
        let ops = Vec::from_iter(ir.walk(root, Order::Pre));
        for &op in &ops {
            let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
            let arguments = blocks.flat_map(|block| ir.arguments(block));
            let results = ir.results(op).iter().filter(|_| op != root);
            results
                .chain(arguments)
                .for_each(|&value| graph.add_node(value));
        }
        for &operand in ops[1..].iter().flat_map(|&op| ir.operands(op)) {
            if !graph.nodes.contains(operand) {
                graph.add_node(operand);
                graph.captured.push(operand);
            }
        }
        for index in 0..graph.calls.functions.len() {
            graph.add_function(ir, index);
        }
        for &op in &ops[1..] {
            if !ir.successors(op).is_empty() {
                graph.add_branch(ir, op);
            } else if !ir.regions(op).is_empty()
                && let Some(flow) = ir.exact_flow(op)
            {
                graph.add_flow(ir, op, flow);
            }
        }
        graph
    }

    fn add_node(&mut self, value: Value) {
        self.nodes.insert(value, self.values.len());
        self.values.push(Some(value));
    }

    fn add_jump(&mut self, op: OpId, jump: Jump) {
        self.jumps.get_or_insert_with(op, SmallVec::new).push(jump);
    }

    /// Whether the node is one of the captured values, which are numbered together.
    pub(crate) fn is_captured(&self, node: Node) -> bool {
        let first = self.captured.first().map(|&value| self.nodes[value]);
        first.is_some_and(|first| (first..first + self.captured.len()).contains(&node))
    }

    pub(crate) fn jumps(&self, op: OpId) -> &[Jump] {
        self.jumps.get(op).map_or(&[], |jumps| jumps)
    }

    /// Pairs the sources with the targets. `first` is the index of the first source as an operand.
    fn pair(&self, sources: &[Value], first: Option<usize>, targets: &[Value]) -> Vec<Handover> {
        let pairs = sources.iter().zip(targets).enumerate();
        let handovers = pairs.map(|(at, (&from, &to))| Handover {
            from: self.nodes[from],
            to: self.nodes[to],
            operand: first.map(|first| first + at),
        });
        handovers.collect()
    }

    fn add_function(&mut self, ir: &Ir, index: usize) {
        let (function, first) = (&self.calls.functions[index], self.values.len());
        self.returned.push(first);
        let (Some(body), Some((_, outputs))) = (function.body, ir.signature(function.op)) else {
            return;
        };
        self.values.resize(first + outputs.len(), None);
        let (callers, entry) = (function.callers.clone(), ir.entry_block(body));
        for end in ir.returns(body) {
            let handovers = ir
                .operands(end)
                .iter()
                .enumerate()
                .map(|(at, &value)| Handover {
                    from: self.nodes[value],
                    to: first + at,
                    operand: Some(at),
                });
            self.add_jump(
                end,
                Jump {
                    handovers: handovers.collect(),
                    ..Jump::default()
                },
            );
        }
        for (op, call) in callers
            .into_iter()
            .filter_map(|op| Some((op, ir.call(op)?)))
        {
            let arguments = entry.map_or(&[][..], |entry| ir.arguments(entry));
            let start = call.operands.start;
            let handovers = self.pair(&ir.operands(op)[call.operands], Some(start), arguments);
            let mut jump = Jump {
                enters: entry,
                handovers,
                ..Jump::default()
            };
            for (at, &result) in ir.results(op).iter().enumerate() {
                if call.results.contains(&at) {
                    let (from, to) = (first + at - call.results.start, self.nodes[result]);
                    jump.handovers.push(Handover {
                        from,
                        to,
                        operand: None,
                    });
                } else {
                    jump.supplied.push(result);
                }
            }
            self.add_jump(op, jump);
            self.joined.insert(op, ());
        }
    }

    fn add_branch(&mut self, ir: &Ir, op: OpId) {
        let forwarded = ir.successor_operands(op).unwrap_or_default();
        for (index, &block) in ir.successors(op).iter().enumerate() {
            let range = forwarded.get(index).cloned().unwrap_or_default();
            let (start, arguments) = (range.start, ir.arguments(block));
            let handovers = self.pair(
                ir.operands(op).get(range).unwrap_or_default(),
                Some(start),
                arguments,
            );
            let supplied = arguments[handovers.len()..].to_vec();
            let destination = Some(Destination::Block(block));
            self.add_jump(
                op,
                Jump {
                    destination,
                    enters: Some(block),
                    handovers,
                    supplied,
                },
            );
        }
    }

    fn add_flow(&mut self, ir: &Ir, op: OpId, flow: Flow) {
        self.joined.insert(op, ());
        let (mut jumps, mut places) = (Vec::<(OpId, Jump)>::new(), HashMap::new());
        for edge in flow.edges {
            let place = *places
                .entry((edge.origin, edge.destination))
                .or_insert_with(|| {
                    let enters = match edge.destination {
                        Destination::Region(region) => ir.entry_block(region),
                        Destination::Results | Destination::Block(_) => None,
                    };
                    jumps.push((
                        edge.origin,
                        Jump {
                            destination: Some(edge.destination),
                            enters,
                            ..Jump::default()
                        },
                    ));
                    jumps.len() - 1
                });
            let first = edge.operands.map(|range| range.start);
            jumps[place]
                .1
                .handovers
                .extend(self.pair(&edge.sources, first, &edge.targets));
        }
        for (origin, mut jump) in jumps {
            let mut given = Vec::from_iter(jump.handovers.iter().map(|handover| handover.to));
            given.sort_unstable();
            let all = jump
                .enters
                .map_or(ir.results(op), |block| ir.arguments(block))
                .iter();
            jump.supplied
                .extend(all.filter(|&&value| given.binary_search(&self.nodes[value]).is_err()));
            self.add_jump(origin, jump);
        }
    }
}
