//! Spreads independent work over threads.
//!
//! Invariant: results arrive in the order of the tasks, so no output depends on how many threads ran.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::slice::Chunks;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Mutex, PoisonError};
use std::thread;

use crate::{Ir, OpId};

/// Below this many ops, starting threads costs more than they save.
const LEAST_OPS: usize = 20_000;

/// More and smaller batches even out the load, and keep few results waiting.
const BATCHES_PER_THREAD: usize = 32;

thread_local! {
    /// Whether this thread already shares work with others, and so should start no more.
    static IS_WORKER: Cell<bool> = const { Cell::new(false) };
}

/// How many threads should share `pieces` pieces of work on `ir`.
pub(crate) fn count(ir: &Ir, pieces: usize) -> usize {
    if pieces < 2 || ir.op_count() < LEAST_OPS || IS_WORKER.get() {
        return 1;
    }
    pieces.min(ir.thread_count())
}

/// The threads that the machine can run at once.
pub(crate) fn available() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// One thread's access to the tasks that [`in_order`] shares out.
pub(crate) struct Queue<'a, T, R> {
    tasks: &'a Mutex<dyn Iterator<Item = T> + Send + 'a>,
    /// Where each task's result will arrive. It is short, so that few results wait.
    results: SyncSender<Receiver<R>>,
}

impl<T, R> Queue<'_, T, R> {
    /// Does tasks until none is left or wanted.
    pub(crate) fn serve(self, mut work: impl FnMut(T) -> R) {
        while let Some((task, result)) = self.claim() {
            if result.send(work(task)).is_err() {
                return;
            }
        }
    }

    fn claim(&self) -> Option<(T, SyncSender<R>)> {
        let mut tasks = self.tasks.lock().unwrap_or_else(PoisonError::into_inner);
        let task = tasks.next()?;
        let (sender, receiver) = sync_channel(1);
        self.results.send(receiver).ok()?;
        Some((task, sender))
    }
}

/// Runs `worker` on each of `threads` threads, and hands the tasks' results to `consume` until it breaks.
pub(crate) fn in_order<T, R: Send>(
    tasks: impl Iterator<Item = T> + Send,
    threads: usize,
    worker: impl Fn(Queue<'_, T, R>) + Sync,
    consume: impl FnMut(R) -> ControlFlow<()>,
) {
    let (tasks, worker) = (&Mutex::new(tasks.fuse()), &worker);
    thread::scope(|scope| {
        let (sender, results) = sync_channel(2 * threads);
        for results in std::iter::repeat_n(sender, threads) {
            scope.spawn(move || {
                IS_WORKER.set(true);
                worker(Queue { tasks, results });
            });
        }
        // A result is missing only if its thread has panicked, which the scope passes on.
        let mut results = results.into_iter().map_while(|result| result.recv().ok());
        let _ = results.try_for_each(consume);
    });
}

/// Divides `ops` among `threads` threads.
pub(crate) fn batches(ops: &[OpId], threads: usize) -> Chunks<'_, OpId> {
    ops.chunks(ops.len().div_ceil(threads * BATCHES_PER_THREAD))
}

/// Runs `work` on batches of `ops` on `threads` threads, and hands its results to `consume`.
pub(crate) fn in_batches<R: Send>(
    ops: &[OpId],
    threads: usize,
    work: impl Fn(&[OpId]) -> R + Sync,
    mut consume: impl FnMut(R),
) {
    in_order(
        batches(ops, threads),
        threads,
        |queue| queue.serve(&work),
        |result| {
            consume(result);
            ControlFlow::Continue(())
        },
    );
}
