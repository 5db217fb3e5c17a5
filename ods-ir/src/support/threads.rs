//! Spreads independent work over threads.
//!
//! Invariant: results arrive in the order of the tasks, so no output depends on how many threads ran.

use std::cell::Cell;
use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::slice::Chunks;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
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
    if ir.op_count() < LEAST_OPS {
        return 1;
    }
    count_large(ir, pieces)
}

/// The same for pieces of which each is known to repay a thread.
pub(crate) fn count_large(ir: &Ir, pieces: usize) -> usize {
    if pieces < 2 || IS_WORKER.get() {
        return 1;
    }
    pieces.min(ir.thread_count())
}

/// The threads that the machine can run at once.
pub(crate) fn available() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

type Consume<'a, R> = &'a mut (dyn FnMut(R) -> ControlFlow<()> + Send);

/// What the threads of one [`in_order`] share.
struct Work<'a, T, R> {
    tasks: &'a mut (dyn Iterator<Item = T> + Send),
    /// For each task that was started and is not consumed, its result if that is ready.
    results: VecDeque<Option<R>>,
    consumed: usize,
    /// A thread takes this out while it consumes.
    consume: Option<Consume<'a, R>>,
    is_stopped: bool,
}

/// One thread's access to the tasks that [`in_order`] shares out.
pub(crate) struct Queue<'q, 'a, T, R> {
    work: &'q Mutex<Work<'a, T, R>>,
    has_room: &'q Condvar,
    /// How many results may wait.
    room: usize,
}

impl<'a, T, R> Queue<'_, 'a, T, R> {
    /// Does tasks until none is left or wanted.
    pub(crate) fn serve(self, mut run: impl FnMut(T) -> R) {
        while let Some((index, task)) = self.claim() {
            self.deliver(index, run(task));
        }
    }

    fn lock(&self) -> MutexGuard<'_, Work<'a, T, R>> {
        self.work.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn claim(&self) -> Option<(usize, T)> {
        let is_full =
            |work: &mut Work<'a, T, R>| !work.is_stopped && work.results.len() >= self.room;
        let work = self.has_room.wait_while(self.lock(), is_full);
        let mut work = work.ok().filter(|work| !work.is_stopped)?;
        let task = work.tasks.next()?;
        work.results.push_back(None);
        Some((work.consumed + work.results.len() - 1, task))
    }

    /// A result is most often consumed by the thread that made it, and so while it is in the cache.
    fn deliver(&self, index: usize, result: R) {
        let mut work = self.lock();
        let place = index - work.consumed;
        work.results[place] = Some(result);
        let Some(consume) = work.consume.take() else {
            return;
        };
        while !work.is_stopped
            && let Some(result) = work.results.front_mut().and_then(Option::take)
        {
            drop(work);
            let flow = consume(result);
            work = self.lock();
            work.results.pop_front();
            work.consumed += 1;
            work.is_stopped |= flow.is_break();
            self.has_room.notify_all();
        }
        work.consume = Some(consume);
    }
}

impl<T, R> Drop for Queue<'_, '_, T, R> {
    /// After a panic a result is missing, and the other threads must not wait for it.
    fn drop(&mut self) {
        if thread::panicking() {
            self.lock().is_stopped = true;
            self.has_room.notify_all();
        }
    }
}

/// Puts [`IS_WORKER`] back, also when unwinding.
struct WasWorker(bool);

impl Drop for WasWorker {
    fn drop(&mut self) {
        IS_WORKER.set(self.0);
    }
}

/// Runs `worker` on up to `threads` threads, of which this is one, and hands the tasks' results to
/// `consume` until it breaks.
pub(crate) fn in_order<T, R: Send>(
    tasks: impl Iterator<Item = T> + Send,
    threads: usize,
    worker: impl Fn(Queue<'_, '_, T, R>) + Sync,
    mut consume: impl FnMut(R) -> ControlFlow<()> + Send,
) {
    let mut tasks = tasks.fuse();
    let work = Mutex::new(Work {
        tasks: &mut tasks,
        results: VecDeque::new(),
        consumed: 0,
        consume: Some(&mut consume),
        is_stopped: false,
    });
    let has_room = Condvar::new();
    let take_part = || {
        let _restore = WasWorker(IS_WORKER.replace(true));
        worker(Queue {
            work: &work,
            has_room: &has_room,
            room: 2 * threads,
        });
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // A thread that cannot be started leaves its share to the others.
            let _ = thread::Builder::new().spawn_scoped(scope, take_part);
        }
        take_part();
    });
}

/// As [`in_order`], for tasks that can fail: returns the error of the first that does.
pub(crate) fn try_all<T, E: Send>(
    tasks: impl Iterator<Item = T> + Send,
    threads: usize,
    worker: impl Fn(Queue<'_, '_, T, Result<(), E>>) + Sync,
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
    mut consume: impl FnMut(R) + Send,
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

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;
    use std::panic::catch_unwind;

    use super::in_order;

    /// Task numbers, from threads that often let each other pass.
    fn consumed(threads: usize, last_wanted: usize, fatal: usize) -> Vec<usize> {
        let mut seen = Vec::new();
        let run = |task: usize| {
            assert!(task != fatal, "the task is fatal");
            (0..task % 5).for_each(|_| std::thread::yield_now());
            task
        };
        let consume = |task| {
            seen.push(task);
            if task == last_wanted {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        in_order(0..500, threads, |queue| queue.serve(run), consume);
        seen
    }

    #[test]
    fn results_come_in_order_until_no_more_are_wanted() {
        for threads in [1, 2, 7] {
            assert_eq!(consumed(threads, 999, 999), Vec::from_iter(0..500));
            assert_eq!(consumed(threads, 123, 999), Vec::from_iter(0..=123));
        }
    }

    #[test]
    fn a_panic_ends_all_threads() {
        for fatal in [0, 1, 250] {
            assert!(catch_unwind(|| consumed(4, 999, fatal)).is_err());
        }
    }
}
