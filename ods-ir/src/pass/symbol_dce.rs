//! The pass `symbol-dce`.
//!
//! Invariant: a symbol stays if it can be seen from outside, or if anything that stays
//! refers to it.

use hashbrown::{HashMap, HashSet};

use super::Pass;
use crate::core::item::Search;
use crate::{Attribute, Diagnostics, Ir, OpId, Order, SymbolTables, Traits, Visibility};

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
        let liveness = Liveness::of(ir, op);
        let mut dead = liveness.discardable;
        dead.retain(|symbol| !liveness.live.contains(symbol));
        Ok(ir.try_erase(&dead, &[])?)
    }
}

fn is_symbol(ir: &Ir, op: OpId) -> bool {
    ir.has_traits(op, Traits::SYMBOL) && ir.symbol_name_attribute(op).is_some()
}

fn is_table(ir: &Ir, op: OpId) -> bool {
    ir.has_traits(op, Traits::SYMBOL_TABLE)
}

/// Whether the op's name is hidden from all that is outside the table that it is in.
fn is_hidden(ir: &Ir, op: OpId) -> bool {
    !is_symbol(ir, op) || ir.visibility(op) == Visibility::Private
}

struct Liveness<'a> {
    ir: &'a Ir,
    root: OpId,
    tables: SymbolTables,
    /// For each table, the types and attributes whose references have been looked up from it.
    searched: HashMap<OpId, Search>,
    discardable: Vec<OpId>,
    live: HashSet<OpId>,
    /// Live ops whose references have yet to be followed, each with the table that it is in.
    pending: Vec<(OpId, OpId)>,
}

impl<'a> Liveness<'a> {
    fn of(ir: &'a Ir, root: OpId) -> Self {
        let mut liveness = Self {
            ir,
            root,
            tables: SymbolTables::new(),
            searched: HashMap::new(),
            discardable: Vec::new(),
            live: HashSet::new(),
            pending: vec![(root, root)],
        };
        while let Some((holder, table)) = liveness.pending.pop() {
            let mut walk = ir.walk(holder, Order::Pre);
            while let Some(op) = walk.next() {
                liveness.follow_references(op, table);
                if is_table(ir, op) {
                    walk.skip_nested();
                    // A table's own attributes may name a symbol in it, such as an entry point.
                    liveness.follow_references(op, op);
                    liveness.enter(op);
                }
            }
        }
        liveness
    }

    fn keep(&mut self, op: OpId, table: OpId) {
        if self.live.insert(op) {
            self.pending.push((op, table));
        }
    }

    /// `op` and the ops around it, up to the root.
    fn path(&self, op: OpId) -> impl Iterator<Item = OpId> + use<'a> {
        let (ir, root) = (self.ir, self.root);
        std::iter::successors(Some(op), move |&op| ir.parent_op(op).filter(|_| op != root))
    }

    /// Keeps the ops of a live table that stay even if nothing refers to them.
    fn enter(&mut self, table: OpId) {
        let ir = self.ir;
        // An op that is no table may reach the symbols inside it in a way of its own.
        let is_plain = self.path(table).all(|op| is_table(ir, op));
        let mut path = self.path(table);
        let is_unseen = path.any(|op| ir.parent_op(op).is_none() || is_hidden(ir, op));
        for op in ir.children(table) {
            if is_plain
                && is_symbol(ir, op)
                && (is_unseen || is_hidden(ir, op))
                && ir.visibility(op) != Visibility::Public
                && !ir.results(op).iter().any(|&result| ir.is_used(result))
            {
                self.discardable.push(op);
            } else {
                self.keep(op, table);
            }
        }
    }

    fn follow_references(&mut self, op: OpId, table: OpId) {
        let search = self.searched.entry(table).or_default();
        for reference in self.ir.new_symbol_references(op, search) {
            self.follow(reference, table);
        }
    }

    /// Keeps the symbol that `reference` names, and each table on the way to it.
    fn follow(&mut self, reference: Attribute, nearest: OpId) -> Option<()> {
        let ir = self.ir;
        let (root, nested) = reference.as_symbol_ref(ir)?;
        // Some dialects look further out for a name that the nearest table does not have.
        let mut table = self
            .path(nearest)
            .find(|&op| is_table(ir, op) && self.tables.lookup_attribute(ir, op, root).is_some())?;
        for &name in std::iter::once(&root).chain(nested) {
            let symbol = self.tables.lookup_attribute(ir, table, name)?;
            self.keep(symbol, table);
            table = symbol;
        }
        Some(())
    }
}
