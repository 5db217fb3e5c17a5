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
    results: Results<'a, R>,
}

enum Results<'a, R> {
    /// Where each task's result will arrive. The channel is short, so that few results wait.
    Sent(SyncSender<Receiver<R>>),
    /// No thread could be started, so the caller does the tasks itself.
    Consumed(&'a mut dyn FnMut(R) -> ControlFlow<()>),
}

impl<T, R> Queue<'_, T, R> {
    /// Does tasks until none is left or wanted.
    pub(crate) fn serve(self, mut work: impl FnMut(T) -> R) {
        let tasks = || self.tasks.lock().unwrap_or_else(PoisonError::into_inner);
        let results = match self.results {
            Results::Sent(results) => results,
            Results::Consumed(consume) => {
                let _ =
                    std::iter::from_fn(|| tasks().next()).try_for_each(|task| consume(work(task)));
                return;
            }
        };
        let claim = || {
            // The lock is held until the result has its place in the order.
            let mut tasks = tasks();
            let task = tasks.next()?;
            let (sender, receiver) = sync_channel(1);
            results.send(receiver).ok()?;
            Some((task, sender))
        };
        while let Some((task, result)) = claim() {
            if result.send(work(task)).is_err() {
                return;
            }
        }
    }
}

/// Runs `worker` on up to `threads` threads, and hands the tasks' results to `consume` until it breaks.
pub(crate) fn in_order<T, R: Send>(
    tasks: impl Iterator<Item = T> + Send,
    threads: usize,
    worker: impl Fn(Queue<'_, T, R>) + Sync,
    mut consume: impl FnMut(R) -> ControlFlow<()>,
) {
    let (tasks, worker) = (&Mutex::new(tasks.fuse()), &worker);
    thread::scope(|scope| {
        let (sender, results) = sync_channel(2 * threads);
        let start = |sender| {
            let thread = thread::Builder::new().spawn_scoped(scope, move || {
                IS_WORKER.set(true);
                let results = Results::Sent(sender);
                worker(Queue { tasks, results });
            });
            thread.ok()
        };
        if std::iter::repeat_n(sender, threads)
            .map_while(start)
            .count()
            == 0
        {
            let results = Results::Consumed(&mut consume);
            return worker(Queue { tasks, results });
        }
        // A result is missing only if its thread has panicked, which the scope passes on.
        let mut results = results.into_iter().map_while(|result| result.recv().ok());
        let _ = results.try_for_each(consume);
    });
}

/// As [`in_order`], for tasks that can fail: returns the error of the first that does.
pub(crate) fn try_all<T, E: Send>(
    tasks: impl Iterator<Item = T> + Send,
    threads: usize,
    worker: impl Fn(Queue<'_, T, Result<(), E>>) + Sync,
) -> Result<(), E> {
    let mut outcome = Ok(());
    in_order(tasks, threads, worker, |result| {
        outcome = result;
        match outcome {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    });
    outcome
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
