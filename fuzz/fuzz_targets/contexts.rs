//! Contexts with all shipped dialects.

use std::sync::{Arc, Mutex};

use ods_ir::Context;

/// One that has seen no input.
pub fn fresh() -> Arc<Context> {
    let mut context = ods_dialects::tool("fuzz").context();
    context.allow_unregistered_dialects(true);
    Arc::new(context)
}

/// Making a context takes longer than reading an input, and one only grows. So each serves a while.
pub fn shared() -> Arc<Context> {
    static CURRENT: Mutex<(usize, Option<Arc<Context>>)> = Mutex::new((0, None));
    let (uses, current) = &mut *CURRENT.lock().expect("a panic ends the process");
    *uses += 1;
    current.take_if(|_| *uses % 1000 == 0);
    Arc::clone(current.get_or_insert_with(fresh))
}
