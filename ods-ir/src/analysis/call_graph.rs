//! Finds the functions within an op, and who calls each.
//!
//! Invariant: a function is closed only if every mention of its name is one of its `callers`.

use hashbrown::HashSet;

use crate::core::item::Search;
use crate::support::intern::Marks;
use crate::{Attribute, Ir, OpId, Order, RegionId, SideTable, SymbolTables, Traits, Visibility};

pub(crate) struct Function {
    pub(crate) op: OpId,
    /// Its body, if that takes and returns exactly what the signature says.
    pub(crate) body: Option<RegionId>,
    /// The calls of it that fit its signature.
    pub(crate) callers: Vec<OpId>,
    /// The calls in it that are among the callers of any function.
    pub(crate) calls: Vec<OpId>,
    /// Whether nothing but those callers can reach it.
    pub(crate) is_closed: bool,
}

#[derive(Default)]
pub(crate) struct CallGraph {
    /// The functions that are nested in the root.
    pub(crate) functions: Vec<Function>,
    /// The index of each function, and of the function that each of their callers calls.
    pub(crate) indices: SideTable<OpId, usize>,
    /// The callers that are in none of the functions.
    pub(crate) outer_calls: Vec<OpId>,
}

impl CallGraph {
    pub(crate) fn of(ir: &Ir, root: OpId) -> Self {
        let mut graph = Self::default();
        for op in ir.walk(root, Order::Pre).skip(1) {
            if ir.has_traits(op, Traits::FUNCTION_LIKE) {
                graph.indices.insert(op, graph.functions.len());
                let (body, callers, calls) = (ir.exact_body(op), Vec::new(), Vec::new());
                graph.functions.push(Function {
                    op,
                    body,
                    callers,
                    calls,
                    is_closed: false,
                });
            }
        }
        if !graph.functions.is_empty() {
            let mentioned = graph.find_calls(ir, root);
            for function in &mut graph.functions {
                function.is_closed = function.body.is_some()
                    && ir.has_traits(function.op, Traits::SYMBOL)
                    && ir.visibility(function.op) == Visibility::Private
                    && ir
                        .parent_op(function.op)
                        .is_some_and(|op| ir.has_traits(op, Traits::SYMBOL_TABLE))
                    && ir
                        .symbol_name_attribute(function.op)
                        .is_some_and(|name| !mentioned.contains(&name));
            }
        }
        graph
    }

    /// Gives the names that are mentioned in any other way than by a caller.
    fn find_calls(&mut self, ir: &Ir, root: OpId) -> HashSet<Attribute> {
        let (mut symbols, mut search) = (SymbolTables::new(), Search::default());
        let mut mentioned = HashSet::new();
        let mut pending = vec![(root, None::<usize>)];
        while let Some((op, holder)) = pending.pop() {
            let inner = self.indices.get(op).copied().or(holder);
            pending.extend(ir.children(op).rev().map(|child| (child, inner)));
            let mut references = Vec::new();
            if let Some((reference, callee)) = self.fitting_callee(ir, op, &mut symbols) {
                self.indices.insert(op, callee);
                self.functions[callee].callers.push(op);
                holder
                    .map_or(&mut self.outer_calls, |at| &mut self.functions[at].calls)
                    .push(op);
                let mut naming = ir
                    .items(op)
                    .filter(|item| item.extent(ir).has(Marks::SYMBOL));
                if naming.nth(1).is_none()
                    && !ir.discardable_attributes(op).extent(ir).has(Marks::SYMBOL)
                {
                    continue;
                }
                references.push(reference);
            }
            references.extend(ir.new_symbol_references(op, &mut search));
            for (first, nested) in references.iter().filter_map(|one| one.as_symbol_ref(ir)) {
                mentioned.extend(nested.iter().copied().chain([first]));
            }
        }
        mentioned
    }

    fn fitting_callee(
        &self,
        ir: &Ir,
        op: OpId,
        symbols: &mut SymbolTables,
    ) -> Option<(Attribute, usize)> {
        let call = ir
            .call(op)
            .filter(|_| ir.regions(op).is_empty() && ir.successors(op).is_empty())?;
        let callee = ir.callee(op, symbols)?;
        ir.fits_callee(op, &call, callee)
            .then_some((call.callee, *self.indices.get(callee)?))
    }

    /// Each function after those that it calls, and whether it can reach itself, by Tarjan's
    /// algorithm.
    pub(crate) fn bottom_up(&self) -> Vec<(usize, bool)> {
        const DONE: usize = usize::MAX;
        let callee = |function: usize, call: usize| {
            Some(self.indices[*self.functions[function].calls.get(call)?])
        };
        // The lowest place on the stack that each function is known to reach.
        let mut lowest: Vec<Option<usize>> = vec![None; self.functions.len()];
        let (mut order, mut stack) = (Vec::new(), Vec::new());
        for start in 0..self.functions.len() {
            let mut path = Vec::from_iter(lowest[start].is_none().then_some((start, 0, 0)));
            while let Some((function, place, next)) = path.last_mut() {
                let function = *function;
                if lowest[function].is_none() {
                    (*place, lowest[function]) = (stack.len(), Some(stack.len()));
                    stack.push(function);
                }
                match callee(function, *next) {
                    Some(other) if lowest[other].is_none() => path.push((other, 0, 0)),
                    Some(other) => {
                        lowest[function] = lowest[function].min(lowest[other]);
                        *next += 1;
                    }
                    None => {
                        if lowest[function] == Some(*place) {
                            let component = stack.split_off(*place);
                            let is_recursive = component.len() > 1
                                || (0..*next).any(|call| callee(function, call) == Some(function));
                            for member in component {
                                lowest[member] = Some(DONE);
                                order.push((member, is_recursive));
                            }
                        }
                        path.pop();
                    }
                }
            }
        }
        order
    }
}
