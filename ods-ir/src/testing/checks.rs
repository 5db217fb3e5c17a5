//! What must hold for any module, type or attribute that was made.
//!
//! Invariant: two modules are compared by their structure and never by their text, so a printer
//! cannot hide what it loses.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use hashbrown::HashMap;
use ods_program::BuiltinTrait;

use crate::engine::Build;
use crate::rewrite::GreedyDriver;
use crate::{
    Attribute, BytecodeOptions, Context, Diagnostics, Ir, NamedAttribute, OpId, OpName, Order,
    PrintOptions, Source, Type,
};

/// What went wrong, with the text that shows it.
pub(super) type Checked<T = ()> = Result<T, String>;

/// Runs one step, in which a hook may panic.
pub(super) fn guarded<T>(doing: &str, step: impl FnOnce() -> T) -> Checked<T> {
    catch_unwind(AssertUnwindSafe(step)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message
            .or(panic.downcast_ref::<&str>().copied())
            .unwrap_or_default();
        format!("{doing} panicked: {message}")
    })
}

fn print(ir: &Ir, module: OpId, options: &PrintOptions) -> Checked<String> {
    let mut text = Vec::new();
    guarded("printing", || ir.print(module, options, &mut text))?
        .map_err(|error| error.to_string())?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

fn generic() -> PrintOptions {
    PrintOptions::new().generic(true)
}

/// Adds the module to a failure's message.
pub(super) fn showing<T>(ir: &Ir, module: OpId, checked: Checked<T>) -> Checked<T> {
    checked.map_err(|problem| {
        let text = print(ir, module, &generic()).unwrap_or_else(|error| error);
        format!("{problem}\n\nthe IR, in generic form:\n{}", text.trim_end())
    })
}

/// Whether the module is valid, and if not, why.
pub(super) fn verify(ir: &Ir, module: OpId) -> Checked<Result<(), Diagnostics>> {
    showing(ir, module, guarded("verifying", || ir.verify(module)))
}

fn parse(ir: &Ir, text: &str) -> Checked<Result<(Ir, OpId), Diagnostics>> {
    let parsed = guarded("parsing", || {
        Ir::parse(ir.context().clone(), Source::new("printed.mlir", text))
    });
    parsed.map_err(|problem| format!("{problem}\n\nthe text:\n{}", text.trim_end()))
}

fn cast_and_fold(ir: &Ir, module: OpId) -> Checked {
    ir.walk(module, Order::Pre).try_for_each(|op| {
        guarded("casting", || ir.is_well_formed(op))?;
        guarded("folding", || drop(ir.fold(op)))
    })
}

/// Checks a module that does not verify.
pub(super) fn invalid(ir: &Ir, module: OpId) -> Checked {
    let check = || {
        cast_and_fold(ir, module)?;
        if let Ok((ir, module)) = parse(ir, &print(ir, module, &PrintOptions::new())?)? {
            verify(&ir, module).map(drop)?;
        }
        Ok(())
    };
    showing(ir, module, check())
}

/// Checks a module that verifies, and gives its text.
pub(super) fn valid(ir: &Ir, module: OpId, locations: bool) -> Checked<String> {
    let check = || {
        cast_and_fold(ir, module)?;
        reads_back(ir, module, &generic(), "generic")?;
        survives_bytecode(ir, module)?;
        let options = PrintOptions::new()
            .assume_verified(true)
            .debug_info(locations);
        if locations {
            reads_back(ir, module, &options.clone().local_scope(true), "local")?;
        }
        let (text, mut copy, root) = reads_back(ir, module, &options, "custom")?;
        guarded("canonicalizing", || {
            crate::rewrite::check_hooks(&copy, root)
        })?
        .map_err(|errors| errors.to_string())?;
        guarded("canonicalizing", || {
            drop(
                GreedyDriver::new()
                    .canonicalization_patterns()
                    .run(&mut copy, root),
            )
        })?;
        Ok(text)
    };
    showing(ir, module, check())
}

/// Checks whatever a text turns out to be.
pub(super) fn text(like: &Ir, text: &str) -> Checked {
    match parse(like, text)? {
        Ok((ir, module)) if verify(&ir, module)?.is_ok() => valid(&ir, module, false).map(drop),
        Ok((ir, module)) => invalid(&ir, module),
        Err(_) => Ok(()),
    }
}

fn reads_back(
    ir: &Ir,
    module: OpId,
    options: &PrintOptions,
    form: &str,
) -> Checked<(String, Ir, OpId)> {
    let text = print(ir, module, options)?;
    let fail = |problem: String| {
        format!(
            "its {form} form {problem}\n\nthe {form} form:\n{}",
            text.trim_end()
        )
    };
    let (copy, root) =
        parse(ir, &text)?.map_err(|errors| fail(format!("does not parse:\n{errors}")))?;
    if outline(ir, module) != outline(&copy, root) {
        let read = print(&copy, root, &generic())?;
        return Err(fail(format!(
            "reads back as other IR:\n{}",
            read.trim_end()
        )));
    }
    Ok((text, copy, root))
}

/// Writes the properties of the ops as one attribute, and then in their own layout.
fn survives_bytecode(ir: &Ir, module: OpId) -> Checked {
    let mut ops = ir
        .walk(module, Order::Pre)
        .filter_map(|op| ir.definition(op));
    if ops.any(|op| op.traits.contains(&BuiltinTrait::CustomPropertiesEncoding)) {
        return Ok(());
    }
    let version = BytecodeOptions::LATEST_VERSION - ir.op_count() as u32 % 2;
    let plain = BytecodeOptions::new().version(version);
    let known = ir
        .dialects()
        .fold(plain.clone(), BytecodeOptions::reader_knows);
    for options in [plain, known] {
        let read = ir.to_bytecode(module, &options).and_then(|bytes| {
            Ir::parse(ir.context().clone(), Source::new("written.mlirbc", bytes))
        });
        let (copy, root) =
            read.map_err(|errors| format!("it does not survive bytecode:\n{errors}"))?;
        if outline(ir, module) != outline(&copy, root) {
            let read = print(&copy, root, &generic())?;
            return Err(format!(
                "its bytecode reads back as other IR:\n{}",
                read.trim_end()
            ));
        }
    }
    Ok(())
}

/// Checks a type or an attribute, alone and before other text.
pub(super) fn value(ctx: &Context, value: Attribute) -> Checked {
    let show = |value: Attribute| guarded("printing", || value.display(ctx).to_string());
    for value in [value, Attribute::array(ctx, &[value, value])] {
        let text = show(value)?;
        let fail = |problem: &dyn Display| format!("`{text}` {problem}");
        match guarded("parsing", || Attribute::parse(ctx, &text))
            .map_err(|problem| fail(&problem))?
        {
            Ok(read) if read == value => {}
            Ok(read) => {
                return Err(fail(&format_args!(
                    "reads back with other parameters, as `{}`",
                    show(read)?
                )));
            }
            Err(errors) => return Err(fail(&format_args!("does not parse:\n{errors}"))),
        }
    }
    Ok(())
}

/// All that an op says, with values and blocks as numbers.
#[derive(PartialEq)]
struct Outline {
    name: OpName,
    operands: Vec<Option<usize>>,
    results: Vec<Type>,
    attributes: Vec<NamedAttribute>,
    successors: Vec<Option<usize>>,
    /// For each block of each region, the types of its arguments and the number of its ops.
    regions: Vec<Vec<(Vec<Type>, usize)>>,
}

fn outline(ir: &Ir, module: OpId) -> Vec<Outline> {
    let (mut values, mut blocks) = (HashMap::new(), HashMap::new());
    for op in ir.walk(module, Order::Pre) {
        let inner = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
        for block in inner.clone() {
            blocks.insert(block, blocks.len());
        }
        for &value in inner
            .flat_map(|block| ir.arguments(block))
            .chain(ir.results(op))
        {
            values.insert(value, values.len());
        }
    }
    let block = |block| (ir.types_of(ir.arguments(block)), ir.ops(block).count());
    let outlines = ir.walk(module, Order::Pre).map(|op| Outline {
        name: ir.op_name(op),
        operands: ir
            .operands(op)
            .iter()
            .map(|value| values.get(value).copied())
            .collect(),
        results: ir.types_of(ir.results(op)),
        attributes: ir
            .attributes(op)
            .filter(|entry| !is_default(ir, op, *entry))
            .collect(),
        successors: ir
            .successors(op)
            .iter()
            .map(|block| blocks.get(block).copied())
            .collect(),
        regions: ir
            .regions(op)
            .iter()
            .map(|&region| ir.blocks(region).map(block).collect())
            .collect(),
    });
    outlines.collect()
}

fn is_default(ir: &Ir, op: OpId, entry: NamedAttribute) -> bool {
    let Some(definition) = ir.definition(op) else {
        return false;
    };
    let mut fields = definition.layout.attributes.iter();
    let field = fields.find(|field| field.name == entry.name.as_str(ir));
    let default = field.and_then(|field| field.default.as_ref());
    default.is_some_and(|default| default.build(&definition.env(ir)) == entry.value)
}
