//! The pass `symbol-dce`.
//!
//! Invariant: a symbol stays if it can be seen from outside, or if anything that stays
//! refers to it.

use hashbrown::HashSet;

use super::Pass;
use crate::{AttributeKind, Diagnostics, Ir, OpId, Order, SymbolTables, Traits, Visibility};

/// Erases the symbols that cannot be seen from outside and that nothing live refers to.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SymbolDce;

impl Pass for SymbolDce {
    fn name(&self) -> &'static str {
        "symbol-dce"
    }

    fn description(&self) -> &'static str {
        "Remove private symbols that nothing refers to"
    }

    fn run(&mut self, ir: &mut Ir, op: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        if !ir.has_traits(op, Traits::SYMBOL_TABLE) {
            let message = "is not a symbol table, so `symbol-dce` cannot run on it";
            return Err(ir.op_error(op, message).into());
        }
        let mut liveness = Liveness::default();
        liveness.seed(ir, op);
        liveness.propagate(ir);
        let mut dead = liveness.discardable;
        dead.retain(|symbol| !liveness.live.contains(symbol));
        Ok(ir.try_erase(&dead, &[])?)
    }
}

fn is_symbol(ir: &Ir, op: OpId) -> bool {
    ir.has_traits(op, Traits::SYMBOL) && ir.symbol_name_attribute(op).is_some()
}

#[derive(Default)]
struct Liveness {
    discardable: Vec<OpId>,
    live: HashSet<OpId>,
    /// Live ops whose references have yet to be followed, each with the table that it is in.
    pending: Vec<(OpId, OpId)>,
}

impl Liveness {
    fn keep(&mut self, op: OpId, table: OpId) {
        if self.live.insert(op) {
            self.pending.push((op, table));
        }
    }

    fn seed(&mut self, ir: &Ir, root: OpId) {
        let is_private = |op| ir.visibility(op) == Visibility::Private;
        // Nothing outside can name a symbol in a hidden table.
        let is_hidden = ir.parent_op(root).is_none() || !is_symbol(ir, root) || is_private(root);
        let mut tables = vec![(root, is_hidden)];
        while let Some((table, is_hidden)) = tables.pop() {
            for op in ir.children(table) {
                let is_unseen = is_hidden || !is_symbol(ir, op) || is_private(op);
                if ir.has_traits(op, Traits::SYMBOL_TABLE) {
                    tables.push((op, is_unseen));
                }
                let is_used = ir.results(op).iter().any(|&result| ir.is_used(result));
                if is_symbol(ir, op)
                    && is_unseen
                    && ir.visibility(op) != Visibility::Public
                    && !is_used
                {
                    self.discardable.push(op);
                } else {
                    self.keep(op, table);
                }
            }
        }
    }

    fn propagate(&mut self, ir: &Ir) {
        let mut tables = SymbolTables::new();
        while let Some((holder, table)) = self.pending.pop() {
            let mut walk = ir.walk(holder, Order::Pre);
            while let Some(op) = walk.next() {
                if ir.has_traits(op, Traits::SYMBOL_TABLE) {
                    walk.skip_nested();
                }
                for reference in ir.symbol_references(op) {
                    let AttributeKind::SymbolRef { root, nested } = reference.kind(ir) else {
                        continue;
                    };
                    // Each table on the way to a nested symbol stays too.
                    let mut table = table;
                    for &name in std::iter::once(root).chain(nested) {
                        let Some(symbol) = tables.lookup_attribute(ir, table, name) else {
                            break;
                        };
                        self.keep(symbol, table);
                        table = symbol;
                    }
                }
            }
        }
    }
}
