//! Builds and recognises the few `tf` ops that `tfr` needs, and names the others.

use ods_ir::{Attribute, BlockId, Builder, Ir, NewOp, OpId, OpName, Traits, Type, Value};

use crate::tf_type::ShapeAttr;

const CONST: &str = "tf.Const";

/// How many of the ops that start a block are searched for a constant to reuse.
const REUSED_CONSTANTS: usize = 256;

/// The attributes that say where an op runs, and so pass to the ops that replace it.
pub(super) const PLACEMENT: [&str; 2] = ["device", "_tpu_replicate"];

/// The name of an op's composition: `tf__my_add_n` for `tf.MyAddN`.
pub(super) fn function_name(op: &str) -> String {
    let mut name = String::new();
    for character in op.chars() {
        match character {
            '.' => name.push('_'),
            'A'..='Z' => name.extend(['_', character.to_ascii_lowercase()]),
            _ => name.push(character),
        }
    }
    name
}

/// The other way round.
pub(super) fn op_name(function: &str) -> Option<String> {
    let (dialect, words) = function.split_once("__")?;
    let mut name = format!("{dialect}.");
    for mut word in words.split('_').map(str::chars) {
        name.extend(
            word.next()
                .map(|first| first.to_ascii_uppercase())
                .into_iter()
                .chain(word),
        );
    }
    Some(name)
}

fn with_property(
    builder: &mut Builder<'_>,
    name: &str,
    operands: &[Value],
    (key, value): (&str, Attribute),
    ty: Type,
) -> Value {
    let properties = Attribute::dictionary(builder, [(builder.identifier(key), value)]);
    let types = [ty];
    let new = NewOp::new(OpName::new(builder, name))
        .operands(operands)
        .result_types(&types);
    let op = builder.create(new.opaque_properties(properties));
    builder.results(op)[0]
}

/// Builds a `tf.Cast` of a tensor to the type `ty`.
pub(super) fn cast(builder: &mut Builder<'_>, tensor: Value, ty: Type) -> Value {
    with_property(
        builder,
        "tf.Cast",
        &[tensor],
        ("Truncate", Attribute::FALSE),
        ty,
    )
}

/// Builds a `tf.EnsureShape` that gives a tensor the ranked type `ty`.
pub(super) fn ensure_shape(builder: &mut Builder<'_>, tensor: Value, ty: Type) -> Option<Value> {
    let shape = ShapeAttr::new(builder, Some(ty.shape(builder)?)).ok()?;
    Some(with_property(
        builder,
        "tf.EnsureShape",
        &[tensor],
        ("shape", shape.into()),
        ty,
    ))
}

pub(super) fn is_const(ir: &Ir, op: OpId) -> bool {
    ir.name(op) == CONST
        && ir.operands(op).is_empty()
        && ir.results(op).len() == 1
        && ir.regions(op).is_empty()
}

/// The value of a `tf.Const`, or of any other constant.
pub(super) fn constant_value(ir: &Ir, value: Value) -> Option<Attribute> {
    match ir.defining_op(value)? {
        op if is_const(ir, op) => ir.attribute(op, "value"),
        _ => ir.constant(value),
    }
}

/// The block at whose start the constants for `op` stand.
fn home(ir: &Ir, op: OpId) -> Option<BlockId> {
    let mut inner = std::iter::once(op).chain(ir.ancestors(op));
    let outermost = inner.find(|&op| {
        ir.parent_op(op).is_some_and(|parent| {
            !ir.is_registered(parent)
                || ir.has_traits(parent, Traits::ISOLATED_FROM_ABOVE)
                || ir.has_traits(parent, Traits::CONSTANT_SCOPE)
        })
    })?;
    ir.entry_block(ir.parent_region(outermost)?)
}

/// A `tf.Const` of these elements that `user` can use. It stands where a registered constant would be
/// hoisted to, and an equal one is reused.
pub(super) fn constant(
    builder: &mut Builder<'_>,
    user: OpId,
    elements: Attribute,
) -> Option<Value> {
    let (ty, home) = (elements.ty(builder)?, home(builder, user)?);
    let ir: &Ir = builder;
    let is_constant =
        |&op: &OpId| op != user && (is_const(ir, op) || ir.has_traits(op, Traits::CONSTANT_LIKE));
    let equal = ir
        .ops(home)
        .take(REUSED_CONSTANTS)
        .take_while(is_constant)
        .find(|&op| {
            is_const(ir, op)
                && ir.attribute(op, "value") == Some(elements)
                && ir.attributes(op).count() == 1
                && ir.type_of(ir.results(op)[0]) == ty
        });
    if let Some(op) = equal {
        return Some(ir.results(op)[0]);
    }
    let location = builder.current_location();
    let start = &mut Builder::at_start(builder, home).with_location(location);
    Some(with_property(start, CONST, &[], ("value", elements), ty))
}
