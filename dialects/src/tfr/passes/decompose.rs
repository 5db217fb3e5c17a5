//! Replaces each unregistered op that has a composition by a call of it, and inlines the calls.
//!
//! Invariant: an op is replaced whole, or stays as it was and is reported once.

use std::collections::{HashMap, HashSet};

use ods_ir::pass::Pass;
use ods_ir::rewrite::GreedyDriver;
use ods_ir::{Attribute, Builder, Context, Diagnostic, Diagnostics, Ir, OpId, Order, Type, Value};

use super::inline::{convert, inline, without_keys};
use super::{Library, MAX_GROWTH, Room, driver, placement, simplify};
use crate::tfr::signature::keys;
use crate::tfr::{
    BuildListOp, CallOp, FuncOp, GetElementOp, QuantActRangeOp, cast, constant, list_type,
    tensor_type, tf,
};

/// How deep a composition may unfold into itself. A constant argument can end the recursion.
const MAX_RECURSION: usize = 10;

/// `tfr-decompose`: replaces each unregistered op, such as `tf.MyAddN`, by the body of its
/// composition, such as `@tf__my_add_n`, until only calls of functions with no body are left.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Decompose;

impl Pass for Decompose {
    fn name(&self) -> &'static str {
        "tfr-decompose"
    }

    fn description(&self) -> &'static str {
        "Replace tf ops by the bodies of their tfr compositions"
    }

    fn register_dialects(&self, context: &mut Context) {
        super::register_dialects(context);
    }

    fn recovers(&self) -> bool {
        true
    }

    fn run(
        &mut self,
        ir: &mut Ir,
        root: OpId,
        report: &mut Diagnostics,
    ) -> Result<(), Diagnostics> {
        let (library, functions) = Library::with_functions(ir, root);
        for function in functions {
            let mut decomposer = Decomposer {
                library: &library,
                report,
                room: Room(MAX_GROWTH),
                refused: HashSet::new(),
                unfoldings: HashMap::new(),
            };
            decomposer.run(ir, function)?;
        }
        Ok(())
    }
}

/// The composition that an op stands for, or calls.
fn composition(ir: &Ir, library: &Library, op: OpId) -> Option<FuncOp> {
    match ir.cast::<CallOp>(op) {
        Some(call) => library.composition(ir, &call.callee(ir)),
        None if ir.is_registered(op) => None,
        None => library.composition(ir, &tf::function_name(ir.name(op))),
    }
}

fn reaches_itself(ir: &Ir, library: &Library, start: FuncOp) -> bool {
    let (mut seen, mut pending) = (HashSet::new(), vec![start]);
    while let Some(function) = pending.pop() {
        let used = ir
            .walk(function.id(), Order::Pre)
            .filter_map(|op| composition(ir, library, op));
        pending.extend(used.filter(|&used| seen.insert(used)));
    }
    seen.contains(&start)
}

struct Decomposer<'a> {
    library: &'a Library,
    report: &'a mut Diagnostics,
    room: Room,
    refused: HashSet<OpId>,
    /// In how many rounds each composition has been inlined.
    unfoldings: HashMap<FuncOp, usize>,
}

impl Decomposer<'_> {
    fn run(&mut self, ir: &mut Ir, function: OpId) -> Result<(), Diagnostics> {
        let driver = driver();
        loop {
            simplify(ir, function, &driver, &mut self.room)?;
            if !self.round(ir, function)? {
                break;
            }
        }
        GreedyDriver::new()
            .pattern(QuantActRangeOp::decompose)
            .run(ir, function)?;
        Ok(())
    }

    /// Unfolds each op that is there now, and says whether there was any.
    fn round(&mut self, ir: &mut Ir, function: OpId) -> Result<bool, Diagnostic> {
        let ops = ir
            .walk(function, Order::Pre)
            .filter(|op| !self.refused.contains(op));
        let ops =
            Vec::from_iter(ops.filter_map(|op| Some((op, composition(ir, self.library, op)?))));
        let mut unfolded = HashSet::new();
        for &(op, callee) in &ops {
            if unfolded.insert(callee) {
                let rounds = self.unfoldings.entry(callee).or_default();
                *rounds += 1;
                if *rounds > MAX_RECURSION {
                    self.refuse_recursion(ir, op, callee)?;
                }
            }
            if let Err(error) = self
                .room
                .take(ir, op, ir.walk(callee.id(), Order::Pre).count())
            {
                let mut causes = ops
                    .iter()
                    .filter(|&&(op, callee)| !ir.is_erased(op) && unfolded.remove(&callee));
                causes.try_for_each(|&(op, callee)| self.refuse_recursion(ir, op, callee))?;
                return Err(error);
            }
            match ir
                .cast::<CallOp>(op)
                .map_or_else(|| replace_by_call(ir, op, callee), Ok)
            {
                Ok(call) if inline(ir, call, callee) => {}
                Ok(call) => {
                    let message = format_args!(
                        "the call does not fit the body of @{}, and stays",
                        callee.sym_name(ir)
                    );
                    self.report
                        .push(Diagnostic::warning(ir.location(call.id()), message));
                    self.refused.insert(call.id());
                }
                Err(problem) => {
                    self.report.push(problem);
                    self.refused.insert(op);
                }
            }
        }
        Ok(!ops.is_empty())
    }

    fn refuse_recursion(&self, ir: &Ir, op: OpId, callee: FuncOp) -> Result<(), Diagnostic> {
        if !reaches_itself(ir, self.library, callee) {
            return Ok(());
        }
        let error = ir.error_at(
            op,
            format_args!("the composition @{} reaches itself", callee.sym_name(ir)),
        );
        Err(error.with_note(ir.location(callee.id()), "defined here"))
    }
}

/// Refuses an attribute of the op that its composition would lose.
fn check_attributes(ir: &Ir, op: OpId, callee: FuncOp) -> Result<(), Diagnostic> {
    let (inputs, outputs) = ir.signature(callee.id()).unwrap_or_default();
    let is_known = |name: &str| {
        tf::PLACEMENT.contains(&name)
            || name == "asymmetric_quantize_inputs"
            || (0..inputs.len()).any(|index| callee.argument_name(ir, index) == Some(name))
            || inputs
                .iter()
                .chain(outputs)
                .any(|&ty| keys(ir, ty).iter().any(|key| key == name))
    };
    match ir
        .attributes(op)
        .map(|entry| entry.name.as_str(ir))
        .find(|name| !is_known(name))
    {
        Some(name) => Err(ir.error_at(
            op,
            format_args!("Denied unregistered attribute was found: {name}"),
        )),
        None => Ok(()),
    }
}

fn replace_by_call(ir: &mut Ir, op: OpId, callee: FuncOp) -> Result<CallOp, Diagnostic> {
    check_attributes(ir, op, callee)?;
    let before = ir.previous_op(op);
    let built = build_call(&mut Builder::before(ir, op), op, callee);
    let made = std::iter::successors(ir.previous_op(op), |&op| ir.previous_op(op));
    let made = Vec::from_iter(made.take_while(|&op| Some(op) != before));
    let problem = match (built, made.iter().find_map(|&new| ir.verify(new).err())) {
        (Ok((call, results)), None) => {
            ir.replace_op(op, &results);
            return Ok(call);
        }
        (Ok(_), Some(_)) => "a `tfr.cast` cannot convert one of its operands or results".to_owned(),
        (Err(problem), _) => problem,
    };
    ir.try_erase(&made, &[])?;
    let message = format_args!("'{}' is not decomposed: {problem}", ir.name(op));
    Err(Diagnostic::warning(ir.location(op), message))
}

/// Builds the call, and the values that stand for the op's results.
fn build_call(
    builder: &mut Builder<'_>,
    op: OpId,
    callee: FuncOp,
) -> Result<(CallOp, Vec<Value>), String> {
    if !builder.regions(op).is_empty()
        || !builder.successors(op).is_empty()
        || builder.next_op(op).is_none()
    {
        return Err("it has regions, or ends its block".to_owned());
    }
    let (inputs, outputs) = builder.signature(callee.id()).unwrap_or_default();
    let [inputs, outputs] = [inputs, outputs]
        .map(|types| Vec::from_iter(types.iter().map(|&ty| without_keys(builder, ty))));
    let arguments = build_arguments(builder, op, callee, &inputs)?;
    let name = callee.sym_name(builder).into_owned();
    let call = CallOp::new(builder, &name, &arguments, &outputs);
    for (name, value) in placement(builder, op) {
        builder.set_attribute(call.id(), name, value);
    }

    let (wanted, mut results) = (builder.types_of(builder.results(op)), Vec::new());
    let miscount = || format!("@{name} gives another number of results");
    for out in call.outs(builder).to_vec() {
        if builder.type_of(out) == tensor_type(builder) {
            results.push(cast(
                builder,
                out,
                *wanted.get(results.len()).ok_or_else(miscount)?,
            ));
            continue;
        }
        for (index, &ty) in wanted[results.len()..].iter().enumerate() {
            let index = Attribute::integer(builder, Type::INDEX, index as i64);
            let index = constant(builder, index).expect("an integer is a constant");
            let member = GetElementOp::new(builder, out, index).out(builder);
            results.push(cast(builder, member, ty));
        }
    }
    if results.len() == wanted.len() {
        Ok((call, results))
    } else {
        Err(miscount())
    }
}

fn build_arguments(
    builder: &mut Builder<'_>,
    op: OpId,
    callee: FuncOp,
    inputs: &[Type],
) -> Result<Vec<Value>, String> {
    let (tensor, list) = (tensor_type(builder), list_type(builder));
    let (mut operands, mut arguments) = (builder.operands(op).to_vec().into_iter(), Vec::new());
    let name = callee.sym_name(builder).into_owned();
    let miscount = || format!("@{name} takes another number of tensors");
    for (index, &ty) in inputs.iter().enumerate() {
        arguments.push(if ty == tensor {
            cast(builder, operands.next().ok_or_else(miscount)?, tensor)
        } else if ty == list {
            let members = Vec::from_iter(
                operands
                    .by_ref()
                    .map(|operand| cast(builder, operand, tensor)),
            );
            BuildListOp::new(builder, &members, list).out(builder)
        } else {
            let name = callee
                .argument_name(builder, index)
                .unwrap_or_default()
                .to_owned();
            let value = attribute_argument(builder, op, callee, index)
                .ok_or_else(|| format!("it has no attribute `{name}`"))?;
            let value = constant(builder, value).and_then(|value| convert(builder, value, ty));
            value.ok_or_else(|| {
                format!(
                    "its attribute `{name}` is not a constant of type '{}'",
                    ty.display(builder)
                )
            })?
        });
    }
    if operands.len() == 0 {
        Ok(arguments)
    } else {
        Err(miscount())
    }
}

fn attribute_argument(ir: &Ir, op: OpId, callee: FuncOp, index: usize) -> Option<Attribute> {
    let name = callee.argument_name(ir, index)?;
    let out_type = || {
        let element = ir.type_of(*ir.results(op).first()?).element_type(ir);
        Some(Attribute::of_type(
            ir,
            element.filter(|_| name == "out_type")?,
        ))
    };
    ir.attribute(op, name)
        .or_else(out_type)
        .or_else(|| callee.annotation(ir, index, "tfr.default"))
}
