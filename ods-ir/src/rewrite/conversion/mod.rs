//! Converts ops and types to those of other dialects.
//!
//! Where a converted value meets an op that is not converted yet, a cast joins them. Once every op
//! has had its turn, the casts that undo each other are removed.
//!
//! Invariant: edits are made at once and never taken back, and every operand keeps the type that its
//! op expects until that op is converted.

mod casts;
mod converter;
mod retype;
mod types;

use std::fmt;

use ods_program::ConversionTarget;

pub use self::converter::Converter;
use self::retype::Retyper;
pub(crate) use self::retype::check_new_op;
pub(crate) use self::types::TypeConverter;
use self::types::TypeRule;
use super::greedy::has_changed;
use super::rules::{RuleRunner, Selection};
use crate::builtin::UnrealizedConversionCastOp;
use crate::core::definition::DialectDefinition;
use crate::limits::MAX_CONVERSION_DEPTH;
use crate::{Context, Diagnostic, Diagnostics, Ir, Op, OpId, Order, Type};

type Pattern<'p> = Box<dyn Fn(&mut Converter<'_>, OpId) -> bool + Send + Sync + 'p>;

/// Replaces the ops and types of some dialects by those of others.
///
/// An op has its turn before those nested in it, and after those that follow it, so a pattern still
/// sees the ops that define its operands. The first pattern that applies converts the op, and what
/// that creates has its turn next. Any other op is kept, and takes the converted types: functions,
/// calls, returns, branches and ops with declared flow for any number of parts, and the rest if each
/// type gives exactly one.
///
/// ```
/// use std::sync::Arc;
/// use ods_ir::rewrite::Conversion;
/// use ods_ir::{Context, Ir, NewOp, OpName, Source, Type};
///
/// let mut context = Context::new();
/// context.allow_unregistered_dialects(true);
/// let text = r#"
///     %0 = "wide.read"() : () -> i64
///     "wide.write"(%0) : (i64) -> ()
/// "#;
/// let (mut ir, module) = Ir::parse(Arc::new(context), Source::new("wide.mlir", text))?;
///
/// let conversion = Conversion::new()
///     .illegal_dialect("wide")
///     .convert_type(|_, ty| (ty == Type::I64).then(|| vec![Type::I32; 2]))
///     .untyped_pattern(|converter, op| {
///         let Some(mnemonic) = converter.name(op).strip_prefix("wide.") else {
///             return false;
///         };
///         let name = OpName::new(converter, &format!("narrow.{mnemonic}"));
///         let types = converter.types(&converter.types_of(converter.results(op)));
///         let operands = converter.operands_of(op);
///         let new = converter.create(NewOp::new(name).operands(&operands).result_types(&types));
///         converter.replace_with(new);
///         true
///     });
/// conversion.run(&mut ir, module)?;
/// assert!(ir.display(module).to_string().contains(r#""narrow.write"(%0#0, %0#1)"#));
/// # Ok::<(), ods_ir::Diagnostics>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Conversion<'p> {
    patterns: Vec<Pattern<'p>>,
    type_rules: Vec<TypeRule<'p>>,
    /// The rules of a spec, with their dialect and what they convert.
    spec: Option<(Selection, &'p DialectDefinition, &'p ConversionTarget)>,
    illegal_dialects: Vec<String>,
    illegal_ops: Vec<String>,
    kept: Vec<String>,
    partial: bool,
}

/// An op that has yet to have its turn.
struct Pending {
    op: OpId,
    /// How many conversions in a row led to it.
    depth: usize,
    /// Whether it is to be erased if the conversion leaves it unused.
    was_used: bool,
}

impl<'p> Conversion<'p> {
    /// A conversion that changes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    pub(crate) fn of_spec(
        selection: Selection,
        dialect: &'p DialectDefinition,
        target: &'p ConversionTarget,
    ) -> Self {
        Self {
            spec: Some((selection, dialect, target)),
            illegal_dialects: target.sources.iter().map(ToString::to_string).collect(),
            kept: target.kept.iter().map(ToString::to_string).collect(),
            partial: target.partial,
            ..Self::default()
        }
    }

    /// Asks that no op of this dialect is left, but for those that are [kept](Self::keep_op).
    pub fn illegal_dialect(mut self, name: impl Into<String>) -> Self {
        self.illegal_dialects.push(name.into());
        self
    }

    /// Asks that no op with this full name is left.
    pub fn illegal_op(mut self, name: impl Into<String>) -> Self {
        self.illegal_ops.push(name.into());
        self
    }

    /// Lets the op with this full name stay, although its dialect is illegal.
    pub fn keep_op(mut self, name: impl Into<String>) -> Self {
        self.kept.push(name.into());
        self
    }

    /// Adds a rule that gives the parts of a type, or `None` to leave it to later rules.
    ///
    /// The parts are converted in turn. A type that no rule takes keeps its kind, and the types
    /// inside it are converted.
    pub fn convert_type(
        mut self,
        rule: impl Fn(&Context, Type) -> Option<Vec<Type>> + Send + Sync + 'p,
    ) -> Self {
        self.type_rules.push(Box::new(rule));
        self
    }

    /// Adds a pattern for ops of type `T`. It converts the op and returns `true`, or changes nothing.
    pub fn pattern<T: Op>(
        self,
        pattern: impl Fn(&mut Converter<'_>, T) -> bool + Send + Sync + 'p,
    ) -> Self {
        self.untyped_pattern(move |converter, op| {
            converter.cast(op).is_some_and(|op| pattern(converter, op))
        })
    }

    /// Adds a pattern that is tried on every op, registered or not.
    pub fn untyped_pattern(
        mut self,
        pattern: impl Fn(&mut Converter<'_>, OpId) -> bool + Send + Sync + 'p,
    ) -> Self {
        self.patterns.push(Box::new(pattern));
        self
    }

    /// Whether illegal ops and `unrealized_conversion_cast`s may be left. By default they may not.
    pub fn partial(self, partial: bool) -> Self {
        Self { partial, ..self }
    }

    /// Converts the ops nested in `root`, and the signature of `root` itself.
    ///
    /// # Errors
    ///
    /// If a type cannot be converted, or patterns go on for ever; and unless the conversion is partial,
    /// if an illegal op or a cast is left. The IR is then converted in part.
    pub fn run(&self, ir: &mut Ir, root: OpId) -> Result<(), Diagnostics> {
        let spec = self
            .spec
            .map(|(_, dialect, target)| (dialect, &target.types));
        let types = TypeConverter::new(&self.type_rules, spec, &self.illegal_dialects);
        let (old_ops, outer_edit) = (ir.op_count(), ir.oldest_edited);
        let outcome = self.convert_all(ir, root, &types).and_then(|()| {
            let left = casts::reconcile(ir, root, old_ops, &types);
            left.filter(|_| !self.partial)
                .map_or(Ok(()), |cast| Err(casts::explain(ir, cast, &types)))
        });
        ir.oldest_edited = outer_edit.min(root.index());
        outcome.map_err(|error| ir.locate(error))
    }

    fn convert_all(
        &self,
        ir: &mut Ir,
        root: OpId,
        types: &TypeConverter<'_>,
    ) -> Result<(), Diagnostic> {
        let pending = |ir: &Ir, op: OpId, depth| Pending {
            op,
            depth,
            was_used: ir.results(op).iter().any(|&result| ir.is_used(result)),
        };
        let mut stack: Vec<_> = ir
            .walk(root, Order::Post)
            .filter(|&op| op != root)
            .map(|op| pending(ir, op, 0))
            .collect();
        let (mut retyper, mut runner) = (Retyper::new(types), RuleRunner::default());
        retyper.check_types(ir, root)?;
        retyper.retype(
            ir,
            root,
            ir.results(root).is_empty() && ir.operands(root).is_empty(),
        );
        while let Some(Pending {
            op,
            depth,
            was_used,
        }) = stack.pop()
        {
            if ir.is_erased(op) || was_used && ir.is_dead(op) && ir.try_erase(&[op], &[]).is_ok() {
                continue;
            }
            retyper.check_types(ir, op)?;
            let (old_ops, name, location) = (ir.op_count(), ir.op_name(op), ir.location(op));
            runner.applied = (depth == MAX_CONVERSION_DEPTH).then(Vec::new);
            if !self.apply_patterns(ir, op, types, &mut runner)? {
                let is_illegal = self.is_illegal(ir, op);
                if is_illegal && !self.partial {
                    return Err(self.explain(ir, op, types));
                }
                retyper.retype(ir, op, !is_illegal);
                continue;
            }
            if let Some(rules) = runner.applied.take() {
                let message = format!(
                    "'{}' op is still being converted after {MAX_CONVERSION_DEPTH} steps; patterns may be undoing each other",
                    name.as_str(ir)
                );
                return Err(rules
                    .iter()
                    .fold(Diagnostic::error(location, message), |error, rule| {
                        error.with_note(location, format_args!("the last was {rule}"))
                    }));
            }
            if !ir.is_erased(op) && self.is_illegal(ir, op) && !self.partial {
                return Err(ir.op_error(op, "is still there after its pattern returned `true`"));
            }
            let created = (old_ops..ir.op_count()).map(|index| ir.op_at(index));
            let mut created: Vec<_> = created
                .filter(|&new| !ir.is_erased(new) && !ir.is::<UnrealizedConversionCastOp>(new))
                .collect();
            // Those that hold others come last, and so have their turn first.
            created.sort_by_cached_key(|&new| {
                let depth =
                    || std::iter::successors(Some(new), |&op| ir.visible_parent_op(op)).count();
                (!ir.regions(new).is_empty()).then(|| std::cmp::Reverse(depth()))
            });
            stack.extend(created.into_iter().map(|new| Pending {
                op: new,
                depth: depth + 1,
                was_used: false,
            }));
        }
        Ok(())
    }

    fn apply_patterns(
        &self,
        ir: &mut Ir,
        op: OpId,
        types: &TypeConverter<'_>,
        runner: &mut RuleRunner,
    ) -> Result<bool, Diagnostic> {
        let (name, location, old_ops) = (ir.op_name(op), ir.location(op), ir.op_count());
        ir.oldest_edited = usize::MAX;
        for pattern in self
            .spec
            .iter()
            .map(|spec| Ok(spec.0))
            .chain(self.patterns.iter().map(Err))
        {
            let has_applied = match pattern {
                Ok(selection) => runner.run(ir, op, selection, Some(types)),
                Err(pattern) => pattern(&mut Converter::new(ir, op, types), op),
            };
            if has_applied {
                return Ok(true);
            }
            casts::erase_unused_since(ir, old_ops);
            if has_changed(ir, old_ops) {
                let message = format_args!(
                    "a pattern for '{}' changed the IR, and then returned `false`",
                    name.as_str(ir)
                );
                return Err(Diagnostic::error(location, message));
            }
        }
        Ok(false)
    }

    fn is_illegal(&self, ir: &Ir, op: OpId) -> bool {
        let has = |names: &[String], name: &str| names.iter().any(|own| own == name);
        has(&self.illegal_ops, ir.name(op))
            || has(&self.illegal_dialects, ir.op_name(op).dialect(ir))
                && !has(&self.kept, ir.name(op))
    }

    fn explain(&self, ir: &mut Ir, op: OpId, types: &TypeConverter<'_>) -> Diagnostic {
        let error = ir.error_at(
            op,
            format_args!("failed to legalize operation '{}'", ir.name(op)),
        );
        let (mut runner, location) = (RuleRunner::default(), ir.location(op));
        runner.refusals = Some(Vec::new());
        self.spec
            .iter()
            .for_each(|&(selection, ..)| _ = runner.run(ir, op, selection, Some(types)));
        runner
            .refusals
            .into_iter()
            .flatten()
            .fold(error, |error, refusal| error.with_note(location, refusal))
    }
}

impl fmt::Debug for Conversion<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Conversion")
            .field("illegal_dialects", &self.illegal_dialects)
            .field("partial", &self.partial)
            .finish_non_exhaustive()
    }
}
