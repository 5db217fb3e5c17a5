//! The passes that replace `tf` ops by their compositions, and turn what is left back into `tf` ops.
//!
//! Each runs on a `func.func`, or on every one in a module, and looks compositions up in that module.

mod decompose;
mod inline;
mod raise;
mod unroll;

use std::collections::HashMap;

pub use decompose::Decompose;
use ods_ir::builtin::ModuleOp;
use ods_ir::rewrite::GreedyDriver;
use ods_ir::{Attribute, Context, Diagnostic, Diagnostics, Ir, OpId, Order};
pub use raise::RaiseToTf;

use super::{FuncOp, Tfr, tf};
use crate::{func, scf};

/// How many ops inlining and unrolling may add to one function.
const MAX_GROWTH: usize = 1_000_000;

fn register_dialects(context: &mut Context) {
    context.register::<Tfr>();
    context.allow_unregistered_dialect("tf");
}

/// The compositions and signatures of a module, by name.
struct Library(HashMap<String, FuncOp>);

impl Library {
    /// The library that is seen from `root`, and the functions to work on.
    fn with_functions(ir: &Ir, root: OpId) -> (Self, Vec<OpId>) {
        let module = ir.cast::<ModuleOp>(root).or_else(|| ir.ancestor(root));
        let body = module.and_then(|module| module.body(ir));
        let members = body.into_iter().flat_map(|body| ir.ops(body));
        let named = members
            .clone()
            .filter_map(|op| Some((ir.symbol_name(op)?.to_owned(), ir.cast(op)?)));
        let functions = match ir.is::<ModuleOp>(root) {
            true => members.filter(|&op| ir.is::<func::FuncOp>(op)).collect(),
            false => Vec::from_iter(ir.is::<func::FuncOp>(root).then_some(root)),
        };
        (Self(named.collect()), functions)
    }

    fn composition(&self, ir: &Ir, name: &str) -> Option<FuncOp> {
        let function = self.0.get(name).copied();
        function.filter(|function| ir.entry_block(function.body(ir)).is_some())
    }

    fn signature(&self, name: &str) -> Option<FuncOp> {
        self.0.get(&format!("{name}_")).copied()
    }
}

impl FuncOp {
    /// An attribute of one argument, such as `tfr.name`.
    fn annotation(self, ir: &Ir, index: usize, key: &str) -> Option<Attribute> {
        self.arg_attrs(ir)?.get(index)?.get(ir, key)
    }

    fn argument_name(self, ir: &Ir, index: usize) -> Option<&str> {
        self.annotation(ir, index, "tfr.name")?.as_str(ir)
    }
}

/// The attributes of `op` that say where it runs.
fn placement(ir: &Ir, op: OpId) -> Vec<(&'static str, Attribute)> {
    tf::PLACEMENT
        .into_iter()
        .filter_map(|name| Some((name, ir.attribute(op, name)?)))
        .collect()
}

/// How many ops one function may still gain.
struct Room(usize);

impl Room {
    fn take(&mut self, ir: &Ir, op: OpId, count: usize) -> Result<(), Diagnostic> {
        self.0 = self.0.checked_sub(count).ok_or_else(|| {
            ir.op_error(
                op,
                format_args!("would make its function grow by more than {MAX_GROWTH} ops"),
            )
        })?;
        Ok(())
    }
}

/// A driver for the canonicalizations. It also erases each `tf.Const` that they leave unused.
fn driver<'p>() -> GreedyDriver<'p> {
    GreedyDriver::new()
        .canonicalization_patterns()
        .untyped_pattern(|rewriter, op| {
            let is_dead = tf::is_const(rewriter, op) && !rewriter.is_used(rewriter.results(op)[0]);
            if is_dead {
                rewriter.erase_op(op);
            }
            is_dead
        })
}

/// Runs the driver, and unrolls the loops whose bounds it makes constant.
fn simplify(
    ir: &mut Ir,
    function: OpId,
    driver: &GreedyDriver<'_>,
    room: &mut Room,
) -> Result<(), Diagnostics> {
    loop {
        driver.run(ir, function)?;
        let mut has_unrolled = false;
        for op in ir.find_all::<scf::ForOp>(function, Order::Pre) {
            has_unrolled |= !ir.is_erased(op.id()) && unroll::unroll(ir, op, room)?;
        }
        if !has_unrolled {
            return Ok(());
        }
    }
}
