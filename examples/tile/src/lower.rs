//! The pass `lower-tile`, which turns each tensor into one `i32` value for each element.

use ods_dialects::func::FuncOp;
use ods_ir::pass::Pass;
use ods_ir::rewrite::GreedyDriver;
use ods_ir::{BlockId, Builder, Context, Diagnostics, Ir, NewOp, OpId, Order, Type, Value};

use crate::scalarize::{pack, scalar_types, unpack};
use crate::{Scalarize, TensorType};

/// Lowers `tile` to `arith` and `scf`.
#[derive(Clone)]
pub struct LowerTile;

impl Pass for LowerTile {
    fn name(&self) -> &'static str {
        "lower-tile"
    }

    fn description(&self) -> &'static str {
        "Turn tensors into scalars, and tile ops into arith and scf"
    }

    // A function's callers change with it, so the pass needs them all.
    fn anchor(&self) -> Option<&'static str> {
        Some("builtin.module")
    }

    fn run(&mut self, ir: &mut Ir, root: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        for op in ir.walk(root, Order::Post).collect::<Vec<_>>() {
            lower(&mut Builder::before(ir, op), op)?;
        }
        // With no patterns it only folds: the casts, and the arithmetic on constants.
        GreedyDriver::new().run(ir, root)?;
        Ok(())
    }
}

fn lower(b: &mut Builder<'_>, op: OpId) -> Result<(), Diagnostics> {
    if let Some(tile_op) = b.interface::<dyn Scalarize>(op) {
        let scalars = tile_op.scalarize(b);
        pack(b, &scalars, b.results(op)[0]);
        b.erase_op(op);
        return Ok(());
    }
    let blocks: Vec<_> = b.regions(op).iter().flat_map(|&r| b.blocks(r)).collect();
    for block in blocks {
        split_arguments(b, block);
    }
    if let Some(function) = b.cast::<FuncOp>(op) {
        let (inputs, results) = function.signature(b);
        let signature = Type::function(b, &split_types(b, inputs), &split_types(b, results));
        function.set_function_type(b, signature);
    }
    if has_tensors(b, b.operands(op)) || has_tensors(b, b.results(op)) {
        // These two dialects only hand values on, so they can as well hand on the elements.
        if !matches!(b.op_name(op).dialect(b), "func" | "scf") {
            return Err(b.op_error(op, "needs a whole tensor").into());
        }
        split_op(b, op);
    }
    Ok(())
}

fn has_tensors(ir: &Ir, values: &[Value]) -> bool {
    let mut types = values.iter().map(|&value| ir.type_of(value));
    types.any(|ty| TensorType::cast(ir, ty).is_some())
}

fn split_types(ctx: &Context, types: &[Type]) -> Vec<Type> {
    types.iter().flat_map(|&ty| scalar_types(ctx, ty)).collect()
}

/// Gives a block an argument for each element of its tensor arguments.
fn split_arguments(ir: &mut Ir, block: BlockId) {
    let old = ir.arguments(block).to_vec();
    let b = &mut Builder::at_start(ir, block);
    for &argument in &old {
        let location = b.value_location(argument);
        let types = scalar_types(b, b.type_of(argument)).into_iter();
        let scalars: Vec<_> = types
            .map(|ty| b.add_argument(block, ty, location))
            .collect();
        pack(b, &scalars, argument);
    }
    b.retain_arguments(block, |index, _| index >= old.len());
}

/// Replaces a call, a loop or a terminator by one that takes and gives elements.
fn split_op(b: &mut Builder<'_>, op: OpId) {
    let (operands, results) = (b.operands(op).to_vec(), b.results(op).to_vec());
    let operands: Vec<_> = operands.into_iter().flat_map(|v| unpack(b, v)).collect();
    let types = split_types(b, &b.types_of(&results));
    let attributes: Vec<_> = b.attributes(op).collect();
    let regions = b.regions(op).to_vec();
    let regions: Vec<_> = regions.into_iter().map(|r| b.take_region(r)).collect();
    let new = NewOp::new(b.op_name(op))
        .operands(&operands)
        .result_types(&types);
    let new = b.create(new.attributes(&attributes).regions(&regions));

    let mut scalars = b.results(new).to_vec();
    for result in results {
        let count = scalar_types(b, b.type_of(result)).len();
        pack(b, scalars.drain(..count).as_slice(), result);
    }
    b.erase_op(op);
}
