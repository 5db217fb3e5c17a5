//! The pass `inline`.
//!
//! Invariant: a function is finished before it is copied, unless it has one caller. Then it is
//! copied first, so that a long chain of such functions is copied once and not at each link.

use super::{Pass, PassOption, PassRegistry};
use crate::analysis::CallGraph;
use crate::rewrite::Inlinable;
use crate::{Diagnostic, Diagnostics, Ir, OpId, Order, SideTable, SymbolTables, Traits};

/// How many ops and operands may be copied however small the input is.
const BASE_GROWTH: usize = 200_000;

/// Replaces calls by the bodies of their functions, and erases the private functions that nothing
/// refers to any more. It leaves alone the calls of a function that can reach itself.
///
/// See [`inline_call`](crate::rewrite::inline_call) for what can be inlined.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inline {
    /// The general passes that run on each function, joined by commas.
    pub default_pipeline: String,
    /// The most rounds. Simplifying can turn up new calls for the next.
    pub max_iterations: usize,
    /// The pass copies at most 200,000 ops and operands, and this many times those of its input. Then
    /// it leaves the other calls, with a warning.
    pub max_growth: usize,
}

impl Default for Inline {
    fn default() -> Self {
        Self {
            default_pipeline: "canonicalize".to_owned(),
            max_iterations: 4,
            max_growth: 16,
        }
    }
}

impl Pass for Inline {
    fn name(&self) -> &'static str {
        "inline"
    }

    fn description(&self) -> &'static str {
        "Replace calls by the bodies of their functions"
    }

    fn options(&mut self) -> Vec<PassOption<'_>> {
        vec![
            PassOption::new(
                "default-pipeline",
                "The general passes to run on each function",
                &mut self.default_pipeline,
            ),
            PassOption::new(
                "max-iterations",
                "The most rounds of inlining and simplifying",
                &mut self.max_iterations,
            ),
            PassOption::new(
                "max-growth",
                "Stop after copying this many times the input, plus 200,000 ops and operands",
                &mut self.max_growth,
            ),
        ]
    }

    fn run(&mut self, ir: &mut Ir, op: OpId, report: &mut Diagnostics) -> Result<(), Diagnostics> {
        if !ir.has_traits(op, Traits::SYMBOL_TABLE) {
            return Err(ir
                .op_error(op, "is not a symbol table, so `inline` cannot run on it")
                .into());
        }
        let registry = PassRegistry::new();
        let names = self
            .default_pipeline
            .split(',')
            .map(str::trim)
            .filter(|name| !name.is_empty());
        let passes = names
            .map(|name| registry.create(name, ""))
            .collect::<Result<_, _>>();
        let size: usize = ir
            .walk(op, Order::Pre)
            .map(|op| 1 + ir.operands(op).len())
            .sum();
        let limit = size
            .saturating_mul(self.max_growth)
            .saturating_add(BASE_GROWTH);
        let mut inliner = Inliner {
            passes: passes
                .map_err(|error| ir.error_at(op, format_args!("in `default-pipeline`: {error}")))?,
            report,
            limit,
            room: Some(limit),
            simplified: SideTable::new(),
        };
        for round in 0..=self.max_iterations {
            let graph = CallGraph::of(ir, op);
            let order = graph.bottom_up();
            erase_uncalled(ir, &graph, &order)?;
            if round == self.max_iterations || !inliner.round(ir, &graph, &order, round == 0)? {
                break;
            }
        }
        Ok(())
    }
}

fn erase_uncalled(
    ir: &mut Ir,
    graph: &CallGraph,
    order: &[(usize, bool)],
) -> Result<(), Diagnostic> {
    for &(index, _) in order.iter().rev() {
        let function = &graph.functions[index];
        if function.is_closed
            && !ir.is_erased(function.op)
            && function.callers.iter().all(|&call| ir.is_erased(call))
        {
            ir.try_erase(&[function.op], &[])?;
        }
    }
    Ok(())
}

struct Inliner<'r> {
    passes: Vec<Box<dyn Pass>>,
    report: &'r mut Diagnostics,
    limit: usize,
    /// How much may still be copied, until the limit is met.
    room: Option<usize>,
    simplified: SideTable<OpId, ()>,
}

/// A function that calls may be replaced by.
struct Callee {
    body: Inlinable,
    /// Whether its own calls have been left for its caller to inline.
    is_deferred: bool,
}

impl Inliner<'_> {
    /// Says whether anything changed.
    fn round(
        &mut self,
        ir: &mut Ir,
        graph: &CallGraph,
        order: &[(usize, bool)],
        defers: bool,
    ) -> Result<bool, Diagnostics> {
        let (mut callees, mut symbols) = (SideTable::new(), SymbolTables::new());
        let mut has_changed = false;
        for &(index, is_recursive) in order {
            let function = &graph.functions[index];
            if ir.is_erased(function.op) {
                continue;
            }
            if defers
                && function.is_closed
                && !is_recursive
                && let [call] = function.callers[..]
                && !ir.is_erased(call)
                && Inlinable::is_plain_call(ir, call)
                && let Some(body) =
                    Inlinable::function(ir, function.op).filter(Inlinable::has_one_block)
            {
                callees.insert(
                    function.op,
                    Callee {
                        body,
                        is_deferred: true,
                    },
                );
                has_changed = true;
                continue;
            }
            let is_new = self.simplified.insert(function.op, ()).is_none();
            if self.inline_all(ir, &function.calls, &callees, &mut symbols) || is_new {
                has_changed = true;
                self.simplify(ir, function.op)?;
            }
            if !is_recursive
                && !function.callers.is_empty()
                && let Some(body) = Inlinable::function(ir, function.op)
            {
                callees.insert(
                    function.op,
                    Callee {
                        body,
                        is_deferred: false,
                    },
                );
            }
        }
        Ok(self.inline_all(ir, &graph.outer_calls, &callees, &mut symbols) || has_changed)
    }

    fn simplify(&mut self, ir: &mut Ir, function: OpId) -> Result<(), Diagnostics> {
        if !ir.has_traits(function, Traits::ISOLATED_FROM_ABOVE) {
            return Ok(());
        }
        self.passes
            .iter_mut()
            .try_for_each(|pass| pass.run(ir, function, self.report))
    }

    /// Goes from the last call to the first, so that splitting a block moves each op once.
    fn inline_all(
        &mut self,
        ir: &mut Ir,
        calls: &[OpId],
        callees: &SideTable<OpId, Callee>,
        symbols: &mut SymbolTables,
    ) -> bool {
        let (mut pending, mut has_changed) = (calls.to_vec(), false);
        while let Some(call) = pending.pop() {
            if ir.is_erased(call) || !Inlinable::is_plain_call(ir, call) {
                continue;
            }
            let Some((function, callee)) = ir
                .callee(call, symbols)
                .and_then(|op| Some((op, callees.get(op)?)))
            else {
                continue;
            };
            if self.spend(ir, call, callee.body.size)
                && let Some(inlined) = callee.body.replace(ir, call, function)
            {
                has_changed = true;
                if callee.is_deferred {
                    pending.extend(inlined.ops);
                }
            }
        }
        has_changed
    }

    fn spend(&mut self, ir: &Ir, call: OpId, size: usize) -> bool {
        let Some(room) = self.room else { return false };
        self.room = room.checked_sub(size);
        if self.room.is_none() {
            let message = format_args!(
                "inlining stops here, at its limit of {} copied ops and operands; `max-growth` raises it",
                self.limit
            );
            self.report
                .push(Diagnostic::warning(ir.location(call), message));
        }
        self.room.is_some()
    }
}
