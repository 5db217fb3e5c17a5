//! MLIR in pure Rust: IR, text format, verifier and passes, with dialects derived from short specs.
//!
//! Write a dialect in the spec language, and [`derive(Dialect)`](macro@Dialect) gives each op a
//! struct, a builder, a verifier, a parser and a printer. What a spec cannot say is a
//! [hook](hooks), in ordinary Rust.
//!
//! ```
//! use ods_ir::{Builder, Context, Ir, Order, Source};
//!
//! #[derive(ods_ir::Dialect)]
//! #[ods(inline = "
//!     dialect calc;
//!
//!     op Input {
//!         result value: AnySignlessInteger;
//!         format attr-dict `:` type($value);
//!     }
//!
//!     op Add: Pure, Commutative {
//!         let T: AnySignlessInteger;
//!         operand lhs: T;
//!         operand rhs: T;
//!         result sum: T;
//!         format $lhs `,` $rhs attr-dict `:` type($sum);
//!     }
//! ")]
//! pub struct Calc;
//!
//! let mut context = Context::new();
//! context.register::<Calc>();
//! let source = Source::new("in.mlir", "%x = calc.input : i32");
//! let (mut ir, module) = Ir::parse(context.into(), source)?;
//!
//! let input = ir.find_all::<InputOp>(module, Order::Pre)[0];
//! let x = input.value(&ir);
//! let add = AddOp::new(&mut Builder::after(&mut ir, input.id()), x, x);
//!
//! ir.verify(module)?;
//! assert_eq!(ir.display(add.id()).to_string(), "%1 = calc.add %0, %0 : i32");
//! # Ok::<(), ods_ir::Diagnostics>(())
//! ```
//!
//! # Where things are
//!
//! | To | See |
//! |---|---|
//! | Define a dialect | [`derive(Dialect)`](macro@Dialect), [`derive(Op)`](macro@Op), [`hooks`], [`syntax`] |
//! | Run a spec with no compiler | `load` |
//! | Make types and attributes | [`Context`], [`Type`], [`Attribute`] |
//! | Read, check and write text | [`Ir::parse`], [`Ir::verify`], [`Ir::print`], [`Diagnostic`] |
//! | Read and write bytecode | [`Ir::parse`], [`Ir::to_bytecode`] |
//! | Build and edit ops | [`Ir`], [`Builder`], [`SymbolTables`], [`Dominance`] |
//! | Ask for an op's effects, callee and flow | [`meaning`] |
//! | Analyse them | [`dataflow`], [`SideTable`] |
//! | Transform them | [`rewrite`], [`pass`] |
//! | Make a tool like `mlir-opt`, and test it | `opt`, [`testing`] |
//!
//! A [`Context`] owns the dialects, types and attributes, and threads can share one. An [`Ir`] owns
//! ops, blocks, regions and values, which are `Copy` ids into it: `&Ir` reads and `&mut Ir` edits.
//! A [`Builder`] dereferences to its `Ir`, and an `Ir` to its `Context`.
//!
//! The only dialect here is [`builtin`]. The crate `ods-dialects` has `func`, `arith` and others.
//!
//! # Features
//!
//! `opt`, which is on by default, adds the module `opt` and `testing::check_folder`, with the
//! dependencies of a command line. It includes `load`, which adds the module `load` and
//! `testing::check_examples`, with the spec compiler.

// Lets `builtin` use the derives, whose code names this crate.
extern crate self as ods_ir;

mod analysis;
mod bytecode;
mod core;
mod engine;
mod support;
#[cfg(test)]
mod tests;
mod text;
mod verify;

pub mod builtin;
pub mod dataflow;
pub mod hooks;
pub mod limits;

#[cfg(feature = "load")]
pub mod load;
pub mod meaning;
#[cfg(feature = "opt")]
pub mod opt;
pub mod pass;
pub mod rewrite;
pub mod testing;

#[doc(hidden)]
pub mod __private {
    pub use crate::engine::exports::*;
}

/// What a `custom<>` directive reads and writes text with.
pub mod syntax {
    pub use crate::engine::{CustomFields, CustomParser, CustomPrinter};
    pub use crate::text::parse::{Checkpoint, ParseError, ParseResult, Parser, TokenKind};
    pub use crate::text::print::Printer;
}

/// Generates a dialect from its spec, on a unit struct.
///
/// | In `#[ods(...)]` | Meaning |
/// |---|---|
/// | `spec = "src/NAME.ods"` | The spec's file: beside this source file, or else under the crate's root |
/// | `inline = "..."` | The spec's text, in place of `spec` |
/// | `ops(A, path::B)` | The dialect's ops that [`derive(Op)`](macro@Op) defines |
/// | `local_hooks` | No hook panics if the function around its op has no parent, so passes may use [threads](pass::Pass::fork) |
/// | `crate = path` | The path of `ods-ir`, if that is not `::ods_ir` |
///
/// The spec's items appear in the struct's module, with its visibility and with their doc comments:
///
/// | In the spec | In Rust |
/// |---|---|
/// | `op Add` | `AddOp`, an [`Op`](trait@Op) with `new`, `id`, and a getter and a setter for its fields |
/// | `type Chan`, `attribute Shape` | `ChanType` and `ShapeAttr`, with `new`, `cast` and getters |
/// | `enum Mode`, `flags Access` | An enum `Mode`, and a set of bits `Access` |
/// | `trait Cheap`, a constraint with a `hook`, `custom<Name>` | A struct of that name, for its [hook](hooks) |
/// | `interface Cost` | Nothing: you write `trait Cost`, and [`Ir::interface`] reaches it |
///
/// A mistake in the spec is a compile error that shows the spec's own line. Another spec, in this
/// crate or another, can `use` the dialect by the struct's path.
///
/// ```
/// use ods_ir::{Builder, Context, Ir, Type};
///
/// #[derive(ods_ir::Dialect)]
/// #[ods(inline = "
///     dialect queue;
///     type Chan { param element: AnyType; }
///     enum Mode { Sync, Async }
///     op Open {
///         attr mode: Mode = Sync;
///         result channel: Chan;
///         format $mode attr-dict `:` qualified(type($channel));
///     }
/// ")]
/// pub struct Queue;
///
/// let mut context = Context::new();
/// context.register::<Queue>();
/// let mut ir = Ir::new(context.into());
///
/// let bytes = ChanType::new(&ir, Type::I8)?;
/// let open = OpenOp::new(&mut Builder::new(&mut ir), bytes.into());
/// open.set_mode(&mut ir, Mode::Async);
/// assert_eq!(ir.display(open.id()).to_string().trim(), "%0 = queue.open async : !queue.chan<i8>");
/// # Ok::<(), ods_ir::InvalidParameters>(())
/// ```
///
pub use ods_macros::Dialect;
/// Defines an op on your own `struct Name(OpId)`, with all that an op in a spec has.
///
/// | In `#[ods(...)]` | Meaning |
/// |---|---|
/// | `dialect = path::Demo` | The dialect, which must list the struct in its `ops(...)`. The op can name its items |
/// | `mnemonic = "mul"` | The name after the dialect's. By default it is the struct's in snake case, less a final `Op` |
/// | `traits(Pure, Binary<I32>)` | What a spec writes after the op's `:` |
/// | `inline = "..."` | What a spec writes between the op's braces |
/// | `crate = path` | The path of `ods-ir`, if that is not `::ods_ir` |
///
/// The derive also implements `Clone`, `Copy`, `Debug`, `PartialEq`, `Eq` and `Hash`.
///
/// ```
/// use ods_ir::{Context, Ir, OpId, Order, Source};
///
/// #[derive(ods_ir::Dialect)]
/// #[ods(inline = "dialect clock; constraint Span = I32Attr & IntPositive;", ops(Sleep))]
/// pub struct Clock;
///
/// /// Does nothing for a while.
/// #[derive(ods_ir::Op)]
/// #[ods(dialect = Clock, inline = "attr seconds: Span; format $seconds attr-dict;")]
/// pub struct Sleep(OpId);
///
/// let mut context = Context::new();
/// context.register::<Clock>();
/// let (ir, module) = Ir::parse(context.into(), Source::new("in.mlir", "clock.sleep 60"))?;
/// assert_eq!(ir.find_all::<Sleep>(module, Order::Pre)[0].seconds(&ir), 60);
/// # Ok::<(), ods_ir::Diagnostics>(())
/// ```
///
pub use ods_macros::Op;

pub use crate::analysis::{Dominance, SymbolTables, Visibility};
pub use crate::bytecode::BytecodeOptions;
pub use crate::core::attributes::{
    AffineConstraint, AffineExpr, AffineExprKind, AffineMap, AffineOperator, AffineSet, Attribute,
    AttributeKind, DenseArray, DenseElements, Element, Float, FloatKind, Integer, LocationKind,
    NamedAttribute, Opaque, Parametric, Resource, StridedLayout,
};
pub use crate::core::context::{Context, Identifier, OpName};
pub use crate::core::diagnostic::{Diagnostic, Diagnostics, Location, Position, Severity};
pub use crate::core::folded::{FoldResult, Folded};
pub use crate::core::handles::{Dialect, Op};
pub use crate::core::interface::{DeclaredTrait, Interface};
pub use crate::core::ir::{
    BlockId, Builder, InsertionPoint, Ir, Mapping, NewOp, OpId, Order, RegionId, Use, Value, Walk,
};
pub use crate::core::side_table::{Key, SideTable};
pub use crate::core::source::Source;
pub use crate::core::traits::Traits;
pub use crate::core::types::{DYNAMIC, Dimension, Signedness, Type, TypeKind};
pub use crate::engine::{Inputs, InvalidParameters};
pub use crate::text::print::{Names, PrintOptions};
