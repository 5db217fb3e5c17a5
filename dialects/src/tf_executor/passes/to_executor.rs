//! Wraps a function's body in a graph.

use ods_ir::pass::Pass;
use ods_ir::{Builder, Diagnostics, Ir, Op, OpId};

use crate::func::{FuncOp, ReturnOp};
use crate::tf_executor::edit::build_island;
use crate::tf_executor::{FetchOp, GraphOp};

/// `tf-functional-to-executor-conversion`: moves a function's ops into the one island of a new
/// graph.
///
/// It skips a function that does not have exactly one block, that does not end in `func.return`,
/// or that is a graph already.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FunctionalToExecutor;

impl Pass for FunctionalToExecutor {
    fn name(&self) -> &'static str {
        "tf-functional-to-executor-conversion"
    }

    fn description(&self) -> &'static str {
        "Wrap the body of each function in a tf_executor graph of one island"
    }

    fn anchor(&self) -> Option<&'static str> {
        Some(FuncOp::NAME)
    }

    fn run(&mut self, ir: &mut Ir, op: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        if let Some(function) = ir.cast(op) {
            wrap_body(ir, function);
        }
        Ok(())
    }
}

fn wrap_body(ir: &mut Ir, function: FuncOp) {
    let Some(block) = ir.only_block(function.body(ir)) else {
        return;
    };
    let mut ops: Vec<_> = ir.ops(block).collect();
    let Some(end) = ops.pop().and_then(|op| ir.cast::<ReturnOp>(op)) else {
        return;
    };
    if matches!(ops[..], [only] if ir.is::<GraphOp>(only)) {
        return;
    }

    let (returned, location) = (end.operands(ir).to_vec(), ir.location(function.id()));
    let types = ir.types_of(&returned);
    let builder = &mut Builder::before(ir, end.id()).with_location(location);
    let graph = GraphOp::new(builder, &types);
    builder.set_point_at_end(graph.block(builder));
    let island = build_island(builder, &[], &returned);
    // Something must be fetched, or the island need not run.
    let fetched = match island.outputs(builder) {
        [] => vec![island.control(builder)],
        outputs => outputs.to_vec(),
    };
    FetchOp::new(builder, &fetched);

    let terminator = island.terminator(ir).id();
    for op in ops {
        ir.move_op_before(op, terminator);
    }
    let results = graph.results(ir).to_vec();
    end.set_operands(ir, &results);
}
