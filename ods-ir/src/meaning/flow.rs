//! Works out the edges along which control and values pass through one op's regions.
//!
//! Invariant: every range is within its list, also for an op that is not valid.

use std::ops::Range;

use ods_program::{BlockArguments, FlowSource, FlowTarget, Side, reached_regions, tail_range};

use crate::engine::{field_range, field_values};
use crate::{BlockId, Ir, OpId, RegionId, Value};

/// A place to which control can go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Destination {
    /// The start of a region. If that has no block, its op ends.
    Region(RegionId),
    /// The end of the op that has the `flow`.
    Results,
    /// A successor of a terminator. No [`FlowEdge`] has one.
    Block(BlockId),
}

/// One way in which control may pass, with the values that it carries.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FlowEdge {
    /// The op itself when it starts, or else the terminator that leaves one of its regions.
    pub origin: OpId,
    /// The indices of the sources among the operands of `origin`, if they are operands.
    pub operands: Option<Range<usize>>,
    /// The values that are handed on.
    pub sources: Vec<Value>,
    /// Where control goes.
    pub destination: Destination,
    /// The adjacent block arguments or results that the sources become. The op supplies any value of
    /// the destination that no edge from the same origin gives.
    pub targets: Vec<Value>,
    /// Whether the verifier compares the sources with the targets.
    pub is_checked: bool,
}

/// What an op's `flow` says of one op. [`Ir::flow`] makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Flow {
    /// The edges, in the order of the spec.
    pub edges: Vec<FlowEdge>,
    /// Whether the verifier checks every edge.
    pub is_checked: bool,
}

impl Ir {
    /// The edges through the op's regions, if its spec has `flow`.
    ///
    /// A region ends at its `ReturnLike` terminators, or at the op's implicit terminator.
    pub fn flow(&self, op: OpId) -> Option<Flow> {
        let statements = &self.definition(op)?.flow;
        if statements.is_empty() {
            return None;
        }
        let mut edges = Vec::new();
        self.for_each_edge(op, &mut |edge| {
            edges.push(FlowEdge {
                origin: edge.origin,
                operands: edge.operands,
                sources: edge.sources.to_vec(),
                destination: edge.destination,
                targets: edge.targets.to_vec(),
                is_checked: edge.is_checked,
            });
        });
        let is_checked = statements.iter().all(|statement| statement.is_checked);
        Some(Flow { edges, is_checked })
    }

    /// The op's flow, if control leaves each region only along its edges, and those keep all types.
    pub(crate) fn exact_flow(&self, op: OpId) -> Option<Flow> {
        let flow = self.flow(op)?;
        let mut blocks = self
            .regions(op)
            .iter()
            .flat_map(|&region| self.blocks(region));
        let is_exact = blocks.all(|block| {
            self.last_op(block)
                .is_some_and(|end| self.leaves(op, end) == self.successors(end).is_empty())
        }) && flow
            .edges
            .iter()
            .all(|edge| self.agree_in_types(&edge.sources, &edge.targets));
        is_exact.then_some(flow)
    }

    /// The op's regions that flow back to themselves.
    pub fn loop_regions(&self, op: OpId) -> Vec<RegionId> {
        let Some(definition) = self.definition(op).filter(|found| !found.flow.is_empty()) else {
            return Vec::new();
        };
        let fields = 0..definition.layout.regions.len();
        let loops =
            fields.filter(|&field| reached_regions(&definition.flow, Some(field)).contains(&field));
        loops
            .flat_map(|field| self.region_field(op, field))
            .copied()
            .collect()
    }

    /// Where control goes from this terminator, or from the start of this op, if its `choose` hook
    /// can tell.
    pub fn chosen_destination(&self, op: OpId) -> Option<Destination> {
        let definition = self.definition(op)?;
        let choose = definition.code.choose?;
        definition.verify(self, op).ok()?;
        Some(match choose(self, op)? {
            Destination::Region(region) if self.entry_block(region).is_none() => {
                Destination::Results
            }
            destination => destination,
        })
    }

    /// Whether `end`, which is last in a block of `op`, hands control back to `op`.
    fn leaves(&self, op: OpId, end: OpId) -> bool {
        self.has_traits(end, crate::Traits::RETURN_LIKE)
            || self.op_info(self.op_name(op)).implicit_terminator == Some(self.op_name(end))
    }

    fn region_field(&self, op: OpId, field: usize) -> &[RegionId] {
        let regions = self.regions(op);
        let is_variadic = self
            .definition(op)
            .is_some_and(|found| found.layout.regions[field].variadic);
        &regions[tail_range(field, is_variadic, regions.len())]
    }

    fn named_arguments(&self, region: RegionId, named: BlockArguments) -> &[Value] {
        let all = self
            .entry_block(region)
            .map_or(&[][..], |entry| self.arguments(entry));
        &all[tail_range(named.first, named.takes_rest, all.len())]
    }

    /// Whether the values agree with those that they become, along each edge that is checked.
    pub(crate) fn flow_agrees(&self, op: OpId) -> bool {
        let mut agrees = true;
        self.for_each_edge(op, &mut |edge| {
            agrees &= !edge.is_checked || self.agree_in_types(edge.sources, edge.targets);
        });
        agrees
    }

    fn for_each_edge<'a>(&'a self, op: OpId, visit: &mut dyn FnMut(Edge<'a>)) {
        for statement in self.definition(op).map_or(&[][..], |found| &found.flow) {
            let source = statement.source;
            let mut start_at = |origin, region| {
                let start = self.edge_start(origin, region, source, statement.is_checked);
                for &target in &statement.targets {
                    self.end_edges(op, &start, target, source.has_values(), visit);
                }
            };
            let Some(field) = source.region() else {
                start_at(op, None);
                continue;
            };
            for &region in self.region_field(op, field) {
                let ends = self.blocks(region).filter_map(|block| self.last_op(block));
                ends.filter(|&end| self.leaves(op, end))
                    .for_each(|end| start_at(end, Some(region)));
            }
        }
    }

    /// An edge without an end yet, from the op itself or from a terminator in its `region`.
    fn edge_start(
        &self,
        origin: OpId,
        region: Option<RegionId>,
        source: FlowSource,
        is_checked: bool,
    ) -> Edge<'_> {
        let count = self.operands(origin).len();
        let operands = match source {
            FlowSource::Operands(field) => Some(match field.values() {
                Some((_, Some(at))) => field_range(self, origin, Side::Operands, (at, at + 1)),
                _ => 0..count,
            }),
            FlowSource::Yielded(_, first) => Some(first.min(count)..count),
            FlowSource::Start | FlowSource::End(_) | FlowSource::Arguments(_) => None,
        };
        let sources = match (source, region) {
            (FlowSource::Arguments(named), Some(region)) => self.named_arguments(region, named),
            _ => &self.operands(origin)[operands.clone().unwrap_or_default()],
        };
        Edge {
            origin,
            operands,
            sources,
            destination: Destination::Results,
            targets: &[],
            is_checked,
        }
    }

    /// Visits the edges from `start` to `target`. One into a region without a block leaves the op.
    fn end_edges<'a>(
        &'a self,
        op: OpId,
        start: &Edge<'a>,
        target: FlowTarget,
        has_values: bool,
        visit: &mut dyn FnMut(Edge<'a>),
    ) {
        let edge = |destination, targets: &'a [Value]| Edge {
            destination,
            targets: if has_values { targets } else { &[] },
            ..start.clone()
        };
        match target {
            FlowTarget::Exit => visit(start.clone()),
            FlowTarget::Results(field) => {
                visit(edge(Destination::Results, field_values(self, op, field)));
            }
            FlowTarget::Arguments(named) => {
                for &region in self.region_field(op, named.region) {
                    visit(match self.entry_block(region) {
                        Some(_) => edge(
                            Destination::Region(region),
                            self.named_arguments(region, named),
                        ),
                        None => Edge {
                            operands: None,
                            sources: &[],
                            ..start.clone()
                        },
                    });
                }
            }
        }
    }
}

/// A [`FlowEdge`] that borrows its values.
#[derive(Clone)]
struct Edge<'a> {
    origin: OpId,
    operands: Option<Range<usize>>,
    sources: &'a [Value],
    destination: Destination,
    targets: &'a [Value],
    is_checked: bool,
}
