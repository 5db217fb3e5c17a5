//! Runs the IR examples in a spec's doc comments.

use std::sync::Arc;

use super::checks;

use crate::{Attribute, Context, Diagnostic, Diagnostics, FoldResult, Ir, OpId, Order, Source};

/// How many examples [`check_examples`] found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Examples {
    /// Those that were run.
    pub passed: usize,
    /// Those that need a hook which a loaded dialect does not have.
    pub skipped: usize,
}

/// Runs the code blocks marked `mlir` in the doc comments of a dialect of `context`. Messages call
/// its spec `file`.
///
/// Each must verify, and read back the same from its custom and its generic form. If it ends in
/// `// = A; B`, its last op must fold to those constants, which need no type. Ops of unregistered
/// dialects may supply values. To show a fragment, mark it `mlir,ignore`.
///
/// ```
/// #[derive(ods_ir::Dialect)]
/// #[ods(inline = "dialect clock;
///     /// ```mlir
///     /// clock.sleep 60
///     /// ```
///     op Sleep { attr seconds: I32Attr; format $seconds attr-dict; }")]
/// struct Clock;
///
/// let mut context = ods_ir::Context::new();
/// context.register::<Clock>();
/// let examples = ods_ir::testing::check_examples("clock", "clock.ods", &context).unwrap();
/// assert_eq!(examples.passed, 1);
/// ```
///
/// # Errors
///
/// What is wrong with each example that fails, at its place in the spec.
///
/// # Panics
///
/// If `context` has no such dialect.
pub fn check_examples(
    dialect: &str,
    file: &str,
    context: &Context,
) -> Result<Examples, Diagnostics> {
    let Some(definition) = context.dialect(dialect) else {
        panic!("the context has no dialect named `{dialect}`")
    };
    let mut context = context.with_same_dialects();
    context.allow_unregistered_dialects(true);
    let context = Arc::new(context);
    let (mut examples, mut failures) = (Examples::default(), Diagnostics::default());
    for (line, text) in ods_spec::Source::new(file, &*definition.spec).examples() {
        match run(
            &context,
            Source::new(file, &*text).with_first_line(line as u32),
            &text,
        ) {
            Ok(true) => examples.passed += 1,
            Ok(false) => examples.skipped += 1,
            Err(errors) if errors.iter().any(Diagnostic::needs_hook) => examples.skipped += 1,
            Err(errors) => failures.extend(errors),
        }
    }
    if failures.is_empty() {
        Ok(examples)
    } else {
        Err(failures)
    }
}

/// Says whether all of the example could be run.
fn run(context: &Arc<Context>, source: Source, text: &str) -> Result<bool, Diagnostics> {
    let (ir, module) = Ir::parse(Arc::clone(context), source)?;
    ir.verify(module)?;
    let last = ir.walk(module, Order::Pre).last().unwrap_or(module);
    checks::valid(&ir, module, false).map_err(|problem| {
        ir.error_at(last, format_args!("this example is valid, but {problem}"))
    })?;
    match text
        .trim_end()
        .lines()
        .last()
        .and_then(|line| line.split_once("// ="))
    {
        Some(_)
            if ir
                .definition(last)
                .is_some_and(|definition| definition.code.lacks_fold) =>
        {
            Ok(false)
        }
        Some((_, expected)) => Ok(check_fold(&ir, last, expected.trim()).map(|()| true)?),
        None => Ok(true),
    }
}

fn check_fold(ir: &Ir, op: OpId, expected: &str) -> Result<(), Diagnostic> {
    let Some(folded) = ir.fold(op) else {
        return Err(ir.op_error(
            op,
            format_args!("does not fold, but should give {expected}"),
        ));
    };
    let is_constant = |(text, (result, &value)): (&str, (&FoldResult, _))| {
        let typed = format!("{text} : {}", ir.type_of(value).display(ir));
        let wanted = Attribute::parse(ir, &typed).or_else(|_| Attribute::parse(ir, text));
        wanted.is_ok_and(|wanted| *result == wanted.into())
    };
    let results = folded.results().iter().zip(ir.results(op));
    if expected.split(';').count() == results.len()
        && expected.split(';').zip(results).all(is_constant)
    {
        return Ok(());
    }
    let shown = folded.results().iter().map(|result| match result {
        FoldResult::Constant(constant) => constant.display(ir).to_string(),
        FoldResult::Value(_) => "a value that is no constant".to_owned(),
    });
    let shown = shown.collect::<Vec<_>>().join("; ");
    Err(ir.op_error(
        op,
        format_args!("folds to {shown}, but should give {expected}"),
    ))
}
