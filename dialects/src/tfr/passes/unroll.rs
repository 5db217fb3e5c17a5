//! Replaces an `scf.for` whose bounds are constant by a copy of its body for each turn.

use ods_ir::{Attribute, Builder, Diagnostic, Ir, Mapping, Order, Value};

use super::Room;
use crate::scf::ForOp;
use crate::tfr::constant;

/// The counter's first value, its step, and the number of turns.
fn turns(ir: &Ir, op: ForOp) -> Option<(i128, i128, i128)> {
    let number = |value: Value| {
        let integer = ir.constant(value)?.as_integer(ir)?;
        match op.unsigned_cmp(ir) {
            true => integer.to_u64().map(i128::from),
            false => integer.to_i64().map(i128::from),
        }
    };
    let (lower, upper) = (number(op.lower_bound(ir))?, number(op.upper_bound(ir))?);
    let step = number(op.step(ir)).filter(|&step| step > 0)?;
    let is_narrow = ir
        .type_of(op.step(ir))
        .bit_width(ir)
        .is_none_or(|width| width <= 64);
    is_narrow.then(|| (lower, step, ((upper - lower).max(0) + step - 1) / step))
}

/// Says whether the loop is gone.
pub(super) fn unroll(ir: &mut Ir, op: ForOp, room: &mut Room) -> Result<bool, Diagnostic> {
    let (Some((first, step, turns)), Some(body)) = (turns(ir, op), ir.only_block(op.region(ir)))
    else {
        return Ok(false);
    };
    // In a graph region a loop may use its own results, which nothing could replace.
    let mut used = ir
        .walk(op.id(), Order::Pre)
        .flat_map(|inner| ir.operands(inner));
    if used.any(|&value| ir.defining_op(value) == Some(op.id())) {
        return Ok(false);
    }
    let size = ir.walk(op.id(), Order::Pre).count();
    room.take(
        ir,
        op.id(),
        usize::try_from(turns)
            .unwrap_or(usize::MAX)
            .saturating_mul(size),
    )?;
    let (arguments, mut ops) = (ir.arguments(body).to_vec(), Vec::from_iter(ir.ops(body)));
    let yielded = ops
        .pop()
        .map_or(Vec::new(), |end| ir.operands(end).to_vec());
    let (mut carried, ty) = (op.init_args(ir).to_vec(), ir.type_of(arguments[0]));
    let builder = &mut Builder::before(ir, op.id());
    for turn in 0..turns {
        // An unsigned counter keeps its bits.
        let counter = Attribute::integer(builder, ty, (first + turn * step) as i64);
        let counter = constant(builder, counter).expect("an integer is a constant");
        let mut mapping = Mapping::new();
        for (&argument, value) in arguments.iter().zip([counter].into_iter().chain(carried)) {
            mapping.map_value(argument, value);
        }
        for &inner in &ops {
            builder.insert_clone(inner, &mut mapping);
        }
        carried = yielded.iter().map(|&value| mapping.value(value)).collect();
    }
    ir.replace_op(op.id(), &carried);
    Ok(true)
}
