//! Moves the body of a `cluster` or a `launch` into a function, and calls that.

use ods_ir::builtin::ModuleOp;
use ods_ir::pass::Pass;
use ods_ir::{
    Attribute, Builder, Diagnostic, Diagnostics, Ir, Mapping, Op, OpId, Order, RegionId,
    SymbolTables, Type, Value,
};

use crate::func::{FuncOp, ReturnOp};
use crate::tf_device::structure::{block, terminator};
use crate::tf_device::{ClusterFuncOp, ClusterOp, LaunchFuncOp, LaunchOp};
use crate::tf_executor::edit::require_inlinable;

/// The attribute with which an op names its function.
const FUNCTION_NAME: &str = "_cluster_outlined_function_name";

/// `tf-device-cluster-outlining`: replaces each `cluster` by a `cluster_func` that calls a new
/// private function. The values that the body captures become its arguments.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ClusterOutlining;

impl Pass for ClusterOutlining {
    fn name(&self) -> &'static str {
        "tf-device-cluster-outlining"
    }

    fn description(&self) -> &'static str {
        "Move the body of each tf_device.cluster into a function"
    }

    fn anchor(&self) -> Option<&'static str> {
        Some(ModuleOp::NAME)
    }

    fn run(&mut self, ir: &mut Ir, module: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        let mut symbols = SymbolTables::new();
        for cluster in ir.find_all::<ClusterOp>(module, Order::Post) {
            let callee = outline(ir, &mut symbols, cluster.id(), cluster.body(ir))?;
            let builder = &mut Builder::before(ir, cluster.id());
            let call =
                ClusterFuncOp::new(builder, &callee.arguments, &callee.name, &callee.results);
            replace(ir, cluster.id(), call.id());
            call.set_func(ir, &callee.name);
        }
        Ok(())
    }
}

/// `tf-device-launch-outlining`: replaces each `launch` by a `launch_func` that calls a new private
/// function. The values that the body captures become its arguments.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LaunchOutlining;

impl Pass for LaunchOutlining {
    fn name(&self) -> &'static str {
        "tf-device-launch-outlining"
    }

    fn description(&self) -> &'static str {
        "Move the body of each tf_device.launch into a function"
    }

    fn anchor(&self) -> Option<&'static str> {
        Some(ModuleOp::NAME)
    }

    fn run(&mut self, ir: &mut Ir, module: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        let mut symbols = SymbolTables::new();
        for launch in ir.find_all::<LaunchOp>(module, Order::Post) {
            let Callee {
                name,
                arguments,
                results,
            } = outline(ir, &mut symbols, launch.id(), launch.body(ir))?;
            let device = launch.device(ir).into_owned();
            let builder = &mut Builder::before(ir, launch.id());
            let call = LaunchFuncOp::new(builder, &arguments, &device, &name, &results);
            replace(ir, launch.id(), call.id());
            call.set_func(ir, &name);
        }
        Ok(())
    }
}

/// What a call of an outlined function is made of.
struct Callee {
    name: String,
    arguments: Vec<Value>,
    results: Vec<Type>,
}

/// Adds a function that does what the `body` of `op` does, to the table in which its call, and the
/// calls in it, will look for names.
fn outline(
    ir: &mut Ir,
    symbols: &mut SymbolTables,
    op: OpId,
    body: RegionId,
) -> Result<Callee, Diagnostic> {
    require_inlinable(ir, op)?;
    let table = symbols.nearest(ir, op).expect("the pass runs on a module");
    let wanted = ir
        .attribute(op, FUNCTION_NAME)
        .and_then(|name| name.as_str(ir))
        .map(str::to_owned);
    if wanted.is_some() {
        ir.remove_attribute(op, FUNCTION_NAME);
    }
    let name = symbols.unique_name(ir, table, wanted.as_deref().unwrap_or("_func"));
    let (arguments, location) = (ir.captured_values(body), ir.location(op));
    let (inputs, results) = (ir.types_of(&arguments), ir.types_of(ir.results(op)));

    let signature = Type::function(ir, &inputs, &results);
    let function = FuncOp::new(
        &mut Builder::new(ir).with_location(location),
        &name,
        signature,
    );
    function.set_sym_visibility(ir, Some("private"));
    symbols.insert(ir, table, function.id());
    let entry = ir.add_block(function.body(ir), &inputs, location);

    let mut mapping = Mapping::new();
    for (&captured, &argument) in arguments.iter().zip(ir.arguments(entry)) {
        mapping.map_value(captured, argument);
    }
    let end = terminator(ir, body);
    let ops: Vec<_> = ir
        .ops(block(ir, body))
        .filter(|&op| op != end.id())
        .collect();
    let builder = &mut Builder::at_end(ir, entry);
    for op in ops {
        builder.insert_clone(op, &mut mapping);
    }
    let returned: Vec<_> = end
        .results(builder)
        .iter()
        .map(|&value| mapping.value(value))
        .collect();
    builder.set_current_location(builder.location(end.id()));
    ReturnOp::new(builder, &returned);
    Ok(Callee {
        name,
        arguments,
        results,
    })
}

/// Puts `call` in the place of `op`, with all of its attributes: even a stray `func`.
fn replace(ir: &mut Ir, op: OpId, call: OpId) {
    let attributes =
        Attribute::dictionary(ir, ir.attributes(op).map(|entry| (entry.name, entry.value)));
    ir.set_discardable_attributes(call, attributes);
    let results = ir.results(call).to_vec();
    ir.replace_op(op, &results);
}
