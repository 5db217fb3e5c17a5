//! Checks the ops in a symbol table that refer to symbols.
//!
//! Invariant: the first fault is the one that MLIR's order meets first, on any number of threads.

use hashbrown::HashMap;

use super::meaning::{self, Signature};
use super::traits::for_each_within;
use crate::support::threads;
use crate::{Attribute, Diagnostics, Ir, OpId, SymbolTables, Traits};

const HOLDERS_PER_THREAD: usize = 64;

pub(super) fn check(ir: &Ir, table: OpId) -> Result<(), Diagnostics> {
    let (mut checker, mut holders) = (Checker::new(ir, table), Vec::new());
    for op in ir.children(table) {
        checker.visit(op)?;
        if !ir.regions(op).is_empty() && !ir.has_traits(op, Traits::SYMBOL_TABLE) {
            holders.push(op);
        }
    }
    holders.reverse();
    // Each thread reads the table for itself, which only many holders repay.
    let count = threads::count(ir, holders.len() / HOLDERS_PER_THREAD);
    if count == 1 {
        return checker.within(&holders);
    }
    threads::try_all(threads::batches(&holders, count), count, |queue| {
        let mut checker = Checker::new(ir, table);
        queue.serve(|batch| checker.within(batch));
    })
}

struct Checker<'a> {
    ir: &'a Ir,
    table: OpId,
    tables: SymbolTables,
    /// What each callee has turned out to be, when it was looked up in `table`.
    signatures: HashMap<Attribute, Signature<'a>>,
}

impl<'a> Checker<'a> {
    fn new(ir: &'a Ir, table: OpId) -> Self {
        Self {
            ir,
            table,
            tables: SymbolTables::new(),
            signatures: HashMap::new(),
        }
    }

    fn within(&mut self, holders: &[OpId]) -> Result<(), Diagnostics> {
        let ir = self.ir;
        for &holder in holders {
            ir.prefetch(holder);
            for &region in ir.regions(holder).iter().rev() {
                let ops = |block| ir.ops(block);
                for_each_within(ir, region, Traits::SYMBOL_TABLE, ops, |op| self.visit(op))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn visit(&mut self, op: OpId) -> Result<(), Diagnostics> {
        match self.ir.op_info(self.ir.op_name(op)).uses_symbols {
            true => self.check_user(op),
            false => Ok(()),
        }
    }

    #[inline(never)]
    fn check_user(&mut self, user: OpId) -> Result<(), Diagnostics> {
        let ir = self.ir;
        if let Some(call) = ir.call(user).filter(|call| call.is_checked) {
            meaning::call(ir, user, &call, self.signature(user, call.callee))?;
        }
        let verify = ir
            .definition(user)
            .and_then(|found| found.code.verify_symbols);
        verify.map_or(Ok(()), |verify| Ok(verify(ir, user, &mut self.tables)?))
    }

    fn signature(&mut self, user: OpId, callee: Attribute) -> Option<Signature<'a>> {
        let ir = self.ir;
        // An unregistered op on the way up may be a table, with a symbol of the same name.
        let mut between = ir.ancestors(user).take_while(|&op| op != self.table);
        let is_plain =
            !ir.has_traits(user, Traits::SYMBOL_TABLE) && between.all(|op| ir.is_registered(op));
        if is_plain && let Some(&known) = self.signatures.get(&callee) {
            return Some(known);
        }
        let signature = ir.signature(ir.callee(user, &mut self.tables)?)?;
        self.signatures
            .extend(is_plain.then_some((callee, signature)));
        Some(signature)
    }
}
