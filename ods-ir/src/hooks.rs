//! The traits through which an author supplies, in Rust, what a spec cannot say.
//!
//! A spec declares a hook, and the derive then requires the matching trait:
//!
//! ```
//! use ods_ir::{Diagnostic, Ir, hooks};
//!
//! #[derive(ods_ir::Dialect)]
//! #[ods(inline = "dialect toy; op Sleep { attr seconds: I32Attr; verify; }")]
//! pub struct Toy;
//!
//! impl hooks::Verify for SleepOp {
//!     fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
//!         match self.seconds(ir) % 60 {
//!             0 => Ok(()),
//!             _ => Err(ir.op_error(self.id(), "sleeps for whole minutes only")),
//!         }
//!     }
//! }
//! ```

use crate::meaning::{Destination, Effect};
use crate::rewrite::{Converter, Rewriter};
use crate::syntax::{CustomFields, CustomParser, CustomPrinter, ParseResult};
use crate::{Attribute, Context, Diagnostic, Folded, Ir, Names, OpId, SymbolTables, Type};

/// An op's `verify;`. It runs after the checks that the spec states, and before the nested ops are
/// verified.
#[diagnostic::on_unimplemented(
    message = "the op `{Self}` declares `verify;`, but has no such hook",
    label = "declared in this spec",
    note = "write `impl ods_ir::hooks::Verify for {Self} {{ fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {{ .. }} }}`"
)]
pub trait Verify {
    /// Checks the op. The error may be about any op; [`Ir::op_error`] makes one.
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic>;
}

/// An op's `verify regions;`. It runs after the nested ops are verified.
#[diagnostic::on_unimplemented(
    message = "the op `{Self}` declares `verify regions;`, but has no such hook",
    label = "declared in this spec",
    note = "write `impl ods_ir::hooks::VerifyRegions for {Self} {{ fn verify_regions(self, ir: &Ir) -> Result<(), Diagnostic> {{ .. }} }}`"
)]
pub trait VerifyRegions {
    /// Checks the op against what it holds.
    fn verify_regions(self, ir: &Ir) -> Result<(), Diagnostic>;
}

/// An op's `verify symbols;`. The nearest symbol table runs it, after all of its ops are verified.
#[diagnostic::on_unimplemented(
    message = "the op `{Self}` declares `verify symbols;`, but has no such hook",
    label = "declared in this spec",
    note = "write `impl ods_ir::hooks::VerifySymbols for {Self} {{ fn verify_symbols(self, ir: &Ir, symbols: &mut SymbolTables) -> Result<(), Diagnostic> {{ .. }} }}`"
)]
pub trait VerifySymbols {
    /// Checks the symbols that the op refers to.
    fn verify_symbols(self, ir: &Ir, symbols: &mut SymbolTables) -> Result<(), Diagnostic>;
}

/// An op's `infer;`. The parser, the builder and the verifier all ask it.
#[diagnostic::on_unimplemented(
    message = "the op `{Self}` declares `infer;`, but has no such hook",
    label = "declared in this spec",
    note = "write `impl ods_ir::hooks::InferTypes for {Self} {{ fn infer_types(inputs: &Inputs<'_>) -> Result<Vec<Type>, String> {{ .. }} }}`"
)]
pub trait InferTypes {
    /// The types of all results, or why there are none.
    ///
    /// Each input meets its own constraint. The op's other rules may not have been checked yet.
    fn infer_types(inputs: &crate::Inputs<'_>) -> Result<Vec<Type>, String>;
}

/// An op's `fold;`.
#[diagnostic::on_unimplemented(
    message = "the op `{Self}` declares `fold;`, but has no such hook",
    label = "declared in this spec",
    note = "write `impl ods_ir::hooks::Fold for {Self} {{ fn fold(self, ir: &Ir) -> Option<Folded> {{ .. }} }}`"
)]
pub trait Fold {
    /// The values or constants that can replace the results. [`Ir::constant`] reads an operand.
    ///
    /// It is called only on an op that meets its constraints and traits, and passes its `verify` hook.
    fn fold(self, ir: &Ir) -> Option<Folded>;
}

/// An op's `canonicalize;`.
#[diagnostic::on_unimplemented(
    message = "the op `{Self}` declares `canonicalize;`, but has no such hook",
    label = "declared in this spec",
    note = "write `impl ods_ir::hooks::Canonicalize for {Self} {{ fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {{ .. }} }}`"
)]
pub trait Canonicalize {
    /// Rewrites the op to something simpler, and says whether it changed anything.
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool;
}

/// An op's `effects;`.
#[diagnostic::on_unimplemented(
    message = "the op `{Self}` declares `effects;`, but has no such hook",
    label = "declared in this spec",
    note = "write `impl ods_ir::hooks::Effects for {Self} {{ fn effects(self, ir: &Ir, effects: &mut Vec<Effect>) {{ .. }} }}`"
)]
pub trait Effects {
    /// Adds the effects that this op has beyond those that its spec lists.
    fn effects(self, ir: &Ir, effects: &mut Vec<Effect>);
}

/// An op's `speculate;`.
#[diagnostic::on_unimplemented(
    message = "the op `{Self}` declares `speculate;`, but has no such hook",
    label = "declared in this spec",
    note = "write `impl ods_ir::hooks::Speculate for {Self} {{ fn is_speculatable(self, ir: &Ir) -> bool {{ .. }} }}`"
)]
pub trait Speculate {
    /// Whether the op itself always ends and never traps, whatever its traits say.
    #[expect(
        clippy::wrong_self_convention,
        reason = "an op is a handle, which every hook takes by value"
    )]
    fn is_speculatable(self, ir: &Ir) -> bool;
}

/// The `choose;` of a terminator, or of an op with `flow`.
#[diagnostic::on_unimplemented(
    message = "the op `{Self}` declares `choose;`, but has no such hook",
    label = "declared in this spec",
    note = "write `impl ods_ir::hooks::Choose for {Self} {{ fn choose(self, ir: &Ir) -> Option<Destination> {{ .. }} }}`"
)]
pub trait Choose {
    /// Where control goes next, if the operands that [`Ir::constant`] knows decide that.
    fn choose(self, ir: &Ir) -> Option<Destination>;
}

/// An op's `names;`.
#[diagnostic::on_unimplemented(
    message = "the op `{Self}` declares `names;`, but has no such hook",
    label = "declared in this spec",
    note = "write `impl ods_ir::hooks::NameValues for {Self} {{ fn name_values(self, ir: &Ir, names: &mut Names) {{ .. }} }}`"
)]
pub trait NameValues {
    /// Suggests how the op's results and its regions' arguments print.
    fn name_values(self, ir: &Ir, names: &mut Names);
}

/// The `verify;` of a type or attribute. It runs when one is read or created.
#[diagnostic::on_unimplemented(
    message = "`{Self}` declares `verify;`, but has no such hook",
    label = "declared in this spec",
    note = "write `impl ods_ir::hooks::VerifyParameters for {Self} {{ fn verify(self, ctx: &Context) -> Result<(), String> {{ .. }} }}`"
)]
pub trait VerifyParameters {
    /// Checks the parameters, and otherwise says what is wrong with them.
    fn verify(self, ctx: &Context) -> Result<(), String>;
}

/// A `trait Name hook;`. Its struct holds the arguments that the op gave it.
#[diagnostic::on_unimplemented(
    message = "the trait `{Self}` declares a `hook`, but has none",
    label = "declared in this spec",
    note = "write `impl ods_ir::hooks::VerifyTrait for {Self} {{ fn verify(self, ir: &Ir, op: OpId) -> Result<(), Diagnostic> {{ .. }} }}`"
)]
pub trait VerifyTrait {
    /// Checks an op that has the trait.
    fn verify(self, ir: &Ir, op: OpId) -> Result<(), Diagnostic>;
}

/// A `predicate trait`. Its struct holds the arguments that the op gave it.
#[diagnostic::on_unimplemented(
    message = "the predicate trait `{Self}` has no hook",
    label = "declared in this spec",
    note = "write `impl ods_ir::hooks::Predicate for {Self} {{ fn holds(self, ir: &Ir, op: OpId) -> Result<bool, Diagnostic> {{ .. }} }}`"
)]
pub trait Predicate {
    /// Whether the trait holds of the op. An error means no, and is reported first, as the reason.
    fn holds(self, ir: &Ir, op: OpId) -> Result<bool, Diagnostic>;
}

/// The `hook` in a constraint on types.
#[diagnostic::on_unimplemented(
    message = "the constraint `{Self}` declares a `hook`, but has none",
    label = "declared in this spec",
    note = "write `impl ods_ir::hooks::TypeConstraint for {Self} {{ fn accepts(ctx: &Context, ty: Type) -> bool {{ .. }} }}`"
)]
pub trait TypeConstraint {
    /// Whether the type passes.
    fn accepts(ctx: &Context, ty: Type) -> bool;
}

/// The `hook` in a constraint on attributes.
#[diagnostic::on_unimplemented(
    message = "the constraint `{Self}` declares a `hook`, but has none",
    label = "declared in this spec",
    note = "write `impl ods_ir::hooks::AttributeConstraint for {Self} {{ fn accepts(ctx: &Context, attribute: Attribute) -> bool {{ .. }} }}`"
)]
pub trait AttributeConstraint {
    /// Whether the attribute passes.
    fn accepts(ctx: &Context, attribute: Attribute) -> bool;
}

/// A format's `custom<Name>(...)`.
#[diagnostic::on_unimplemented(
    message = "the directive `custom<{Self}>` has no hook",
    label = "used in this spec",
    note = "write `impl ods_ir::hooks::CustomSyntax for {Self} {{ fn parse(parser: &mut CustomParser<'_, '_>) -> ParseResult {{ .. }} fn print(printer: &mut CustomPrinter<'_, '_>) {{ .. }} }}`"
)]
pub trait CustomSyntax {
    /// Reads the text into the directive's fields.
    fn parse(parser: &mut CustomParser<'_, '_>) -> ParseResult;

    /// Writes the directive's fields.
    fn print(printer: &mut CustomPrinter<'_, '_>);

    /// Whether `parse` would give these fields back. If not, the op prints in another form.
    fn fits(_fields: &CustomFields<'_>) -> bool {
        true
    }
}

/// A `function` of rules, which gives a `T`. Its struct holds the arguments.
#[diagnostic::on_unimplemented(
    message = "the function `{Self}` has no hook",
    label = "declared in this spec",
    note = "write `impl ods_ir::hooks::Function<{T}> for {Self} {{ fn call(self, ir: &Ir) -> Option<{T}> {{ .. }} }}`"
)]
pub trait Function<T> {
    /// The function's value. With `None`, the rule that asked does not apply.
    fn call(self, ir: &Ir) -> Option<T>;
}

/// A rule's `=> hook`. Its struct holds the root as `op`, and the variables of the pattern.
#[diagnostic::on_unimplemented(
    message = "a rule ends in the hook `{Self}`, but there is none",
    label = "declared in this spec",
    note = "write `impl ods_ir::hooks::Rewrite for {Self} {{ fn rewrite(self, rewriter: &mut Rewriter<'_>) -> bool {{ .. }} }}`"
)]
pub trait Rewrite {
    /// Rewrites the matched ops, or changes nothing and returns `false`.
    fn rewrite(self, rewriter: &mut Rewriter<'_>) -> bool;
}

/// A rule's `=> hook` in a `conversion`. Its struct holds the root as `op`, and the variables of the
/// pattern, whose values are not converted yet.
#[diagnostic::on_unimplemented(
    message = "a rule ends in the hook `{Self}`, but there is none",
    label = "declared in this spec",
    note = "write `impl ods_ir::hooks::Convert for {Self} {{ fn convert(self, converter: &mut Converter<'_>) -> bool {{ .. }} }}`"
)]
pub trait Convert {
    /// Converts the root, or changes nothing and returns `false`.
    fn convert(self, converter: &mut Converter<'_>) -> bool;
}
