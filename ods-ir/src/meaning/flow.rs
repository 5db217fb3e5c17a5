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
        for statement in statements {
            for start in self.edge_starts(op, statement.source, statement.is_checked) {
                for &target in &statement.targets {
                    self.add_edges(
                        op,
                        &start,
                        target,
                        statement.source.has_values(),
                        &mut edges,
                    );
                }
            }
        }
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

    /// An edge for each origin of `source`, with no target yet.
    fn edge_starts(&self, op: OpId, source: FlowSource, is_checked: bool) -> Vec<FlowEdge> {
        let start = |origin: OpId, region: Option<RegionId>| {
            let count = self.operands(origin).len();
            let operands = match source {
                FlowSource::Operands(field) => Some(match field.values() {
                    Some((_, Some(at))) => field_range(self, op, Side::Operands, (at, at + 1)),
                    _ => 0..count,
                }),
                FlowSource::Yielded(_, first) => Some(first.min(count)..count),
                FlowSource::Start | FlowSource::End(_) | FlowSource::Arguments(_) => None,
            };
            let sources = match (source, region) {
                (FlowSource::Arguments(named), Some(region)) => self.named_arguments(region, named),
                _ => &self.operands(origin)[operands.clone().unwrap_or_default()],
            };
            FlowEdge {
                origin,
                operands,
                sources: sources.to_vec(),
                destination: Destination::Results,
                targets: Vec::new(),
                is_checked,
            }
        };
        let Some(field) = source.region() else {
            return vec![start(op, None)];
        };
        let mut starts = Vec::new();
        for &region in self.region_field(op, field) {
            let ends = self.blocks(region).filter_map(|block| self.last_op(block));
            starts.extend(
                ends.filter(|&end| self.leaves(op, end))
                    .map(|end| start(end, Some(region))),
            );
        }
        starts
    }

    fn add_edges(
        &self,
        op: OpId,
        start: &FlowEdge,
        target: FlowTarget,
        has_values: bool,
        edges: &mut Vec<FlowEdge>,
    ) {
        let edge = |destination, targets: &[Value]| FlowEdge {
            destination,
            targets: if has_values {
                targets.to_vec()
            } else {
                Vec::new()
            },
            ..start.clone()
        };
        match target {
            FlowTarget::Exit => edges.push(start.clone()),
            FlowTarget::Results(field) => {
                edges.push(edge(Destination::Results, field_values(self, op, field)))
            }
            FlowTarget::Arguments(named) => {
                for &region in self.region_field(op, named.region) {
                    edges.push(match self.entry_block(region) {
                        Some(_) => edge(
                            Destination::Region(region),
                            self.named_arguments(region, named),
                        ),
                        None => FlowEdge {
                            operands: None,
                            sources: Vec::new(),
                            ..start.clone()
                        },
                    });
                }
            }
        }
    }
}
