//! Spreads read-only work on independent ops over threads.
//!
//! Invariant: results arrive in the order of the ops, so no output depends on how many threads ran.

use std::num::NonZeroUsize;
use std::sync::mpsc::sync_channel;
use std::thread;

use crate::{Ir, OpId};

/// Below this many ops, starting threads costs more than they save.
const LEAST_OPS: usize = 20_000;

/// More and smaller batches even out the load, and keep few results waiting.
const BATCHES_PER_THREAD: usize = 32;

/// How many threads should share `pieces` pieces of work on `ir`.
pub(crate) fn count(ir: &Ir, pieces: usize) -> usize {
    if pieces < 2 || ir.op_count() < LEAST_OPS || !ir.allows_threads() {
        return 1;
    }
    pieces.min(ir.thread_count())
}

/// The threads that the machine can run at once.
pub(crate) fn available() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// Runs `work` on batches of `ops` on `threads` threads, and hands its results to `consume`.
pub(crate) fn in_batches<R: Send>(
    ops: &[OpId],
    threads: usize,
    work: impl Fn(&[OpId]) -> R + Sync,
    consume: impl FnMut(R),
) {
    let batches = ops.chunks(ops.len().div_ceil(threads * BATCHES_PER_THREAD));
    thread::scope(|scope| {
        let spawn = |first| {
            let (sender, receiver) = sync_channel(4);
            let own = batches.clone().skip(first).step_by(threads);
            let work = &work;
            scope.spawn(move || own.map(work).try_for_each(|done| sender.send(done).ok()));
            receiver
        };
        let receivers: Vec<_> = (0..threads).map(spawn).collect();
        // The first thread to run out was next in turn, so all batches are done, or it has panicked.
        let results = receivers.iter().cycle().map_while(|next| next.recv().ok());
        results.for_each(consume);
    });
}
