//! Lets the parser and the printer recurse on any thread.
//!
//! Invariant: within the limit on nesting, nothing overflows a 2 MB stack, even in a debug build.

use std::cell::Cell;

/// The stack that recursion may use on a thread whose size we do not know.
const CALLER_BUDGET: usize = 512 << 10;
const FRESH_STACK: usize = 64 << 20;
const FRESH_BUDGET: usize = FRESH_STACK - (2 << 20);

thread_local! {
    /// The address at which the outermost `with_stack` began (0 outside of one), and its budget.
    static STACK: Cell<(usize, usize)> = const { Cell::new((0, CALLER_BUDGET)) };
}

/// Ends the outermost `with_stack` of a thread, also when unwinding.
struct Outermost;

impl Drop for Outermost {
    fn drop(&mut self) {
        STACK.set((0, STACK.get().1));
    }
}

/// Runs one level of a recursion, on a fresh thread if this one has used up its budget of stack.
#[inline]
pub(crate) fn with_stack<R: Send>(level: impl FnOnce() -> R + Send) -> R {
    let marker = 0u8;
    let here = std::ptr::from_ref(&marker).addr();
    let (base, budget) = STACK.get();
    let _outermost = if base == 0 {
        STACK.set((here, budget));
        Some(Outermost)
    } else if base.abs_diff(here) < budget {
        None
    } else {
        let (mut level, mut result) = (Some(level), None);
        on_fresh_stack(&mut || result = level.take().map(|level| level()));
        return result.expect("the thread ran the level");
    };
    level()
}

#[cold]
fn on_fresh_stack(run: &mut (dyn FnMut() + Send)) {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(FRESH_STACK)
            .spawn_scoped(scope, || {
                STACK.set((0, FRESH_BUDGET));
                run();
            })
            .expect("deep nesting needs a thread with a larger stack");
        if let Err(panic) = thread.join() {
            std::panic::resume_unwind(panic);
        }
    });
}
