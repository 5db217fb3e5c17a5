//! The kernels of an asynchronous runtime. The spec says it all: there is no hook to write.
//!
//! ```
//! use kernel::{AllocateOp, FreeOp, NewChainOp};
//! use ods_dialects::func::FuncOp;
//! use ods_ir::{Builder, Ir, Order, Source};
//!
//! let text = "func.func @f(%heap: !kernel.allocator, %size: i64) { return }";
//! let (mut ir, module) = Ir::parse(kernel::tool().context().into(), Source::new("f.mlir", text))?;
//! let function = ir.find_all::<FuncOp>(module, Order::Pre)[0];
//! let entry = ir.entry_block(function.body(&ir)).unwrap();
//! let &[heap, size] = ir.arguments(entry) else { panic!() };
//!
//! // Like the text, the builders need no types.
//! let b = &mut Builder::at_start(&mut ir, entry);
//! let start = NewChainOp::new(b).chain(b);
//! let buffer = AllocateOp::new(b, heap, size).buffer(b);
//! let free = FreeOp::new(b, heap, buffer, start);
//! assert_eq!(ir.display(free.id()).to_string(), "%2 = kernel.free %1 to %arg0 after %0");
//! # Ok::<(), ods_ir::Diagnostics>(())
//! ```

/// The dialect. Its ops and types are generated beside it.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/kernel.ods", local_hooks)]
pub struct Kernel;

/// The command line of `kernel-opt`.
pub fn tool() -> ods_ir::opt::Tool {
    ods_ir::opt::Tool::new("kernel-opt")
        .dialect::<Kernel>()
        .dialect::<ods_dialects::func::Func>()
}
