//! Prints the ops of a block, and shares them out among threads where that pays.
//!
//! Invariant: the text is that of one thread.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use super::{OpPrinter, Printer};
use crate::support::threads;
use crate::{OpId, Traits};

/// How many ops in a row repay starting threads.
const LONG_BLOCK: usize = 8192;

/// How many listed elements of constants repay a thread.
const ELEMENTS_PER_THREAD: u64 = 8192;

/// IR of few ops has many such elements only if it was read from this much text.
const LARGE_SOURCE: usize = 256 << 10;

impl OpPrinter<'_> {
    /// Prints each op on a line of its own, on several threads if they are many or hold much.
    pub(super) fn print_lines(&mut self, ops: impl Iterator<Item = OpId>) {
        let ir = self.ir();
        if !self.may_spawn {
            return self.print_batch(ops);
        }
        if threads::count(ir, usize::MAX) == 1 {
            return match ir.source().map_or(0, |source| source.bytes().len()) {
                ..LARGE_SOURCE => self.print_batch(ops),
                _ => self.print_constants(ops),
            };
        }
        // An op with a long block of its own shares that out, and so is no part of a batch.
        let is_long = |&op: &OpId| {
            let mut entries = ir
                .regions(op)
                .iter()
                .filter_map(|&region| ir.entry_block(region));
            entries.any(|entry| ir.length_hint(entry) >= LONG_BLOCK)
        };
        for run in Vec::from_iter(ops).split_inclusive(is_long) {
            let (short, long) =
                run.split_at(run.len() - usize::from(run.last().is_some_and(is_long)));
            let is_large = |&&op: &&OpId| ir.has_traits(op, Traits::ISOLATED_FROM_ABOVE);
            let pieces = match short.len() {
                ..LONG_BLOCK => short.iter().filter(is_large).count(),
                length => length,
            };
            self.print_shared(short, threads::count(ir, pieces));
            self.print_batch(long.iter().copied());
        }
    }

    /// Prints few ops, of which some may hold many numbers.
    fn print_constants(&mut self, ops: impl Iterator<Item = OpId>) {
        let (ops, mut start) = (Vec::from_iter(ops), 0);
        let weights = Vec::from_iter(ops.iter().map(|&op| self.listed_elements(op)));
        for run in weights.chunk_by(|first, next| first.is_some() && next.is_some()) {
            let pieces = run.iter().flatten().sum::<u64>() / ELEMENTS_PER_THREAD;
            let count = threads::count_large(self.ir(), run.len().min(pieces as usize));
            self.print_shared(&ops[start..][..run.len()], count);
            start += run.len();
        }
    }

    /// How many elements the op's constants list. It is `None` if the op may hold hexadecimal data,
    /// which goes straight to the output, and which another thread would have to copy.
    fn listed_elements(&self, op: OpId) -> Option<u64> {
        let ir = self.ir();
        let slots = ir.property_slots(op).iter().flatten().copied();
        let attributes = slots
            .chain([ir.discardable_attributes(op)])
            .flat_map(|stored| {
                let entries = stored.as_dictionary(ir).into_iter().flatten();
                entries.map(|entry| entry.value).chain([stored])
            });
        let constants = attributes.filter_map(|value| value.as_dense_elements(ir));
        let lengths = constants
            .filter(|elements| !elements.is_splat())
            .map(|elements| elements.len());
        let listed = lengths.map(|length| (length <= self.sizes.listed).then_some(length));
        listed.sum::<Option<u64>>().filter(|_| ir.is_flat(op))
    }

    fn print_shared(&mut self, ops: &[OpId], count: usize) {
        let ir = self.ir();
        if count == 1 {
            return self.print_batch(ops.iter().copied());
        }
        let (naming, options) = (&self.naming, self.options);
        let (indentation, default_dialect) = (self.indentation, self.default_dialect);
        let aliases = std::mem::take(&mut self.printer.aliases);
        // Buffers go round, so that their memory is touched for the first time only once.
        let spare = Mutex::new(Vec::new());
        let spare = || spare.lock().unwrap_or_else(PoisonError::into_inner);
        threads::in_order(
            threads::batches(ops, count),
            count,
            |queue| {
                let printer = Printer::with_aliases(ir, &aliases);
                let mut worker = OpPrinter::new(printer, ir, naming.share(ops), options);
                (worker.indentation, worker.default_dialect) = (indentation, default_dialect);
                queue.serve(|batch| {
                    worker.buffer = spare().pop().unwrap_or_default();
                    worker.print_batch(batch.iter().copied());
                    std::mem::take(&mut worker.buffer)
                });
            },
            |mut text| {
                self.printer.write_large(&text);
                text.clear();
                spare().push(text);
                ControlFlow::Continue(())
            },
        );
        self.aliases = aliases;
    }

    fn print_batch(&mut self, ops: impl Iterator<Item = OpId>) {
        for op in ops {
            self.newline();
            self.print_op(op);
        }
    }
}
