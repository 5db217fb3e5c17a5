//! Replaces a `tfr.call` by the body of its composition.
//!
//! Invariant: a key names an attribute of its own function, so no copied value keeps one.

use ods_ir::builtin::UnrealizedConversionCastOp;
use ods_ir::rewrite::inline_region;
use ods_ir::{Builder, Ir, Signedness, Traits, Type, Value};

use super::placement;
use crate::arith;
use crate::tfr::{CallOp, FuncOp, TensorListType, TensorType, list_type, tensor_type};

pub(super) fn without_keys(ir: &Ir, ty: Type) -> Type {
    match (TensorType::cast(ir, ty), TensorListType::cast(ir, ty)) {
        (Some(_), _) => tensor_type(ir),
        (_, Some(_)) => list_type(ir),
        _ => ty,
    }
}

/// The value as one of type `to`, if it is one, or is a number of the same kind.
pub(super) fn convert(builder: &mut Builder<'_>, value: Value, to: Type) -> Option<Value> {
    let from = builder.type_of(value);
    let integer = |ty: Type| {
        ty.as_integer(builder)
            .filter(|found| found.1 == Signedness::Signless)
            .map(|found| found.0)
    };
    let float = |ty: Type| ty.as_float(builder).map(|kind| kind.width());
    let op = match (integer(from), integer(to), float(from), float(to)) {
        _ if from == to => return Some(value),
        (Some(1), Some(wide), ..) if wide > 1 => arith::ExtUIOp::new(builder, value, to).id(),
        (Some(narrow), Some(wide), ..) if narrow < wide => {
            arith::ExtSIOp::new(builder, value, to).id()
        }
        (Some(_), Some(_), ..) => arith::TruncIOp::new(builder, value, to).id(),
        (Some(_), None, ..) | (None, Some(_), ..) if [from, to].contains(&Type::INDEX) => {
            arith::IndexCastOp::new(builder, value, to).id()
        }
        (.., Some(narrow), Some(wide)) if narrow < wide => {
            arith::ExtFOp::new(builder, value, to).id()
        }
        (.., Some(wide), Some(narrow)) if narrow < wide => {
            arith::TruncFOp::new(builder, value, to).id()
        }
        _ => return None,
    };
    Some(builder.results(op)[0])
}

/// Says whether the call is gone. If not, unused conversions may stand before it.
pub(super) fn inline(ir: &mut Ir, call: CallOp, callee: FuncOp) -> bool {
    inline_fitting(ir, call, callee).is_some()
}

fn inline_fitting(ir: &mut Ir, call: CallOp, callee: FuncOp) -> Option<()> {
    let (body, inputs) = (callee.body(ir), ir.signature(callee.id())?.0.to_vec());
    let (given, wanted) = (call.args(ir).to_vec(), ir.types_of(call.outs(ir)));
    let returned = ir.operands(*ir.returns(body).first()?).iter();
    let fits = returned
        .map(|&value| without_keys(ir, ir.type_of(value)))
        .eq(wanted);
    // In a graph region a call may take its own result, which nothing could replace.
    if !fits
        || given.len() != inputs.len()
        || given
            .iter()
            .any(|&value| ir.defining_op(value) == Some(call.id()))
    {
        return None;
    }

    let builder = &mut Builder::before(ir, call.id());
    let converted = given.iter().zip(&inputs).map(|(&value, &ty)| {
        let plain = without_keys(builder, ty);
        convert(builder, value, plain)
    });
    let converted = converted.collect::<Option<Vec<_>>>()?;
    let keyed = UnrealizedConversionCastOp::new(builder, &converted, &inputs);
    let arguments = keyed.outputs(ir).to_vec();
    let inlined = inline_region(ir, body, call.id(), &arguments);
    if let Some(inlined) = &inlined {
        let (placement, mut values) = (placement(ir, call.id()), inlined.results.clone());
        for &op in &inlined.ops {
            let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
            let blocks = blocks.chain(ir.successors(op).iter().copied());
            values.extend(
                blocks
                    .flat_map(|block| ir.arguments(block))
                    .chain(ir.results(op)),
            );
            if !ir.has_traits(op, Traits::CONSTANT_LIKE) && !ir.has_traits(op, Traits::TERMINATOR) {
                placement
                    .iter()
                    .for_each(|&(name, value)| ir.set_attribute(op, name, value));
            }
        }
        for value in values {
            ir.set_type(value, without_keys(ir, ir.type_of(value)));
        }
        ir.replace_op(call.id(), &inlined.results);
    }
    ir.replace_op(keyed.id(), &converted);
    inlined.map(drop)
}
