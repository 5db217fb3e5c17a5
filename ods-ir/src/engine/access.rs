//! What generated getters and setters call.
//!
//! Invariant: on an op that [`Ir::cast`] accepted, and that only setters changed since, nothing
//! here panics.

use std::fmt;
use std::ops::Range;

use ods_program::{Arity, Field, Position, Side, TraitArgument};

use crate::core::definition::NO_OP;
use crate::engine::eval::terms::Fields;
use crate::engine::eval::view::View;
use crate::support::shared::forever;
use crate::{Attribute, Ir, Names, OpId, Value};

pub fn values(ir: &Ir, op: OpId, field: Field) -> &[Value] {
    let layout = ir
        .definition(op)
        .map_or(&NO_OP.layout, |found| &found.layout);
    let (all, position) = match field {
        Field::Operand(index) => (ir.operands(op), layout.operands[index].position),
        Field::Result(index) => (ir.results(op), layout.results[index].position),
        _ => return varying_values(ir, op, field),
    };
    match position.range(all.len()) {
        Some(range) => &all[range],
        None => varying_values(ir, op, field),
    }
}

#[inline(never)]
fn varying_values(ir: &Ir, op: OpId, field: Field) -> &[Value] {
    View::of_op(ir, op).values(field)
}

pub fn optional_value(ir: &Ir, op: OpId, field: Field) -> Option<Value> {
    if let (Field::Operand(index), Some(definition)) = (field, ir.definition(op))
        && let Position::FromStart(place) = definition.layout.operands[index].position
    {
        return ir.operands(op).get(place).copied();
    }
    values(ir, op, field).first().copied()
}

#[track_caller]
pub fn value(ir: &Ir, op: OpId, field: Field) -> Value {
    required_value(ir, op, optional_value(ir, op, field))
}

/// [`value`], for an operand that only single ones come before.
#[track_caller]
pub fn operand_at(ir: &Ir, op: OpId, place: usize) -> Value {
    required_value(ir, op, ir.operands(op).get(place).copied())
}

/// [`value`], for a result that only single ones come before.
#[track_caller]
pub fn result_at(ir: &Ir, op: OpId, place: usize) -> Value {
    required_value(ir, op, ir.results(op).get(place).copied())
}

#[inline]
#[track_caller]
fn required_value(ir: &Ir, op: OpId, value: Option<Value>) -> Value {
    let Some(value) = value else {
        panic!(
            "'{}' has lost an operand or result that its definition requires",
            ir.name(op)
        );
    };
    value
}

pub fn value_groups(ir: &Ir, op: OpId, field: Field) -> Vec<&[Value]> {
    View::of_op(ir, op)
        .groups(field)
        .into_iter()
        .flatten()
        .collect()
}

/// The entry arguments of a region from `position` on; none if it has no block or too few.
pub fn arguments_from(ir: &Ir, op: OpId, region: usize, position: usize) -> &[Value] {
    let entry = ir.entry_block(ir.regions(op)[region]);
    entry
        .and_then(|entry| ir.arguments(entry).get(position..))
        .unwrap_or_default()
}

/// The attribute, or its default.
pub fn attribute(ir: &Ir, op: OpId, index: usize) -> Option<Attribute> {
    let slot = ir
        .definition(op)
        .and_then(|found| found.layout.attributes[index].slot);
    let stored = slot.and_then(|slot| *ir.property_slots(op).get(slot)?);
    stored.or_else(|| unslotted_attribute(ir, op, index))
}

#[inline(never)]
fn unslotted_attribute(ir: &Ir, op: OpId, index: usize) -> Option<Attribute> {
    View::of_op(ir, op).attribute(index)
}

#[track_caller]
pub fn required(attribute: Option<Attribute>, name: &str) -> Attribute {
    let Some(attribute) = attribute else {
        panic!("the required attribute '{name}' was removed");
    };
    attribute
}

pub fn set_attribute(ir: &mut Ir, op: OpId, index: usize, value: Option<Attribute>) {
    let field = &View::of_op(ir, op).layout.attributes[index];
    if let Some(slot) = field.slot {
        return ir.set_property_slot(op, slot, value);
    }
    let name = field.name.clone();
    match value {
        Some(value) => ir.set_attribute(op, &name, value),
        None => drop(ir.remove_attribute(op, &name)),
    }
}

/// Replaces an operand field, and the sizes that are stored for it.
pub fn set_operands(ir: &mut Ir, op: OpId, index: usize, groups: &[&[Value]]) {
    let view = View::of_op(ir, op);
    let (operand_sizes, arity) = (view.layout.operand_sizes, view.layout.operands[index].arity);
    let mut ranges: Vec<_> = view.ranges(Side::Operands).collect();
    let values = groups.concat();
    let replaced = std::mem::replace(&mut ranges[index], 0..values.len());
    ir.splice_operands(op, replaced, &values);
    let mut store = |attribute, sizes: Vec<i32>| {
        let sizes = Attribute::i32_array(ir, &sizes);
        set_attribute(ir, op, attribute, Some(sizes));
    };
    if let Some(attribute) = operand_sizes {
        store(
            attribute,
            ranges.iter().map(|range| range.len() as i32).collect(),
        );
    }
    if let Arity::Groups(attribute) = arity {
        store(
            attribute,
            groups.iter().map(|group| group.len() as i32).collect(),
        );
    }
}

/// For each successor, the indices of the operands that become its arguments. A list of
/// successors that forwards groups has one range for each group.
pub(crate) fn forwarded_operands(ir: &Ir, op: OpId) -> Vec<Range<usize>> {
    let view = View::of_op(ir, op);
    let mut forwarded = Vec::with_capacity(ir.successors(op).len());
    for field in &view.layout.successors {
        let operand = field.forwards;
        let all = operand.and_then(|operand| view.ranges(Side::Operands).nth(operand));
        let all = all.unwrap_or_default();
        match operand.map(|operand| view.layout.operands[operand].arity) {
            Some(Arity::Groups(sizes)) => {
                let mut start = all.start;
                forwarded.extend(view.sizes(sizes).iter().map(|&size| {
                    let end = all.end.min(start + size.max(0) as usize);
                    std::mem::replace(&mut start, end)..end
                }));
            }
            _ if field.variadic => forwarded.resize(ir.successors(op).len(), all),
            _ => forwarded.push(all),
        }
    }
    forwarded
}

/// The indices of the values that the fields from `first` up to `end` have together.
pub(crate) fn field_range(
    ir: &Ir,
    op: OpId,
    side: Side,
    (first, end): (usize, usize),
) -> Range<usize> {
    if first == end {
        return 0..0;
    }
    let view = View::of_op(ir, op);
    let range = view.range(side, first);
    match end - first {
        1 => range,
        _ => range.start..view.range(side, end - 1).end.max(range.start),
    }
}

/// Names an op's results after their fields.
pub(crate) fn name_results(ir: &Ir, op: OpId, names: &mut Names) {
    let view = View::of_op(ir, op);
    for (field, range) in view.layout.results.iter().zip(view.ranges(Side::Results)) {
        if !range.is_empty() && !field.name.is_empty() {
            names.set_text(ir.results(op)[range.start], &field.name);
        }
    }
}

/// The argument of a declared trait, for a parameter that is an `Operand` or a `Result`.
pub fn value_argument(ir: &Ir, op: OpId, argument: &TraitArgument) -> Value {
    match *argument {
        TraitArgument::Value(field) => value(ir, op, field),
        _ => unreachable!("{ARGUMENTS_FIT}"),
    }
}

pub fn string_argument(argument: &TraitArgument) -> &'static str {
    match argument {
        TraitArgument::String(text) => forever(text),
        _ => unreachable!("{ARGUMENTS_FIT}"),
    }
}

pub fn integer_argument(argument: &TraitArgument) -> i64 {
    match *argument {
        TraitArgument::Integer(value) => value,
        _ => unreachable!("{ARGUMENTS_FIT}"),
    }
}

const ARGUMENTS_FIT: &str = "the checker gives each parameter an argument of its kind";

pub fn debug_handle(out: &mut fmt::Formatter<'_>, name: &str, id: &dyn fmt::Debug) -> fmt::Result {
    out.debug_tuple(name).field(id).finish()
}

pub fn find<T: Copy>(cases: &[T], is_wanted: impl Fn(T) -> bool) -> Option<T> {
    cases.iter().copied().find(|&case| is_wanted(case))
}

/// Attributes as the Rust types of getters. One of another kind reads as zero or as empty.
pub mod read {
    use std::borrow::Cow;

    use crate::{Attribute, AttributeKind, Context, Type};

    pub fn integer(ctx: &Context, value: Attribute) -> i128 {
        value.as_number(ctx).unwrap_or_default()
    }

    pub fn bits(ctx: &Context, value: Attribute) -> u64 {
        value.as_u64(ctx).unwrap_or_default()
    }

    pub fn float(ctx: &Context, value: Attribute) -> f64 {
        value.as_f64(ctx).unwrap_or_default()
    }

    /// A string, or the name of a symbol.
    pub fn bytes(ctx: &Context, value: Attribute) -> &[u8] {
        let string = match *value.kind(ctx) {
            AttributeKind::SymbolRef { root, .. } => root,
            _ => value,
        };
        string.as_bytes(ctx).unwrap_or_default()
    }

    pub fn text(ctx: &Context, value: Attribute) -> Cow<'_, str> {
        String::from_utf8_lossy(bytes(ctx, value))
    }

    pub fn held_type(ctx: &Context, value: Attribute) -> Type {
        value.as_type(ctx).unwrap_or(Type::NONE)
    }

    pub fn array(ctx: &Context, value: Attribute) -> &[Attribute] {
        value.as_array(ctx).unwrap_or_default()
    }

    pub fn i32_array(ctx: &Context, value: Attribute) -> &[i32] {
        value.as_i32_array(ctx).unwrap_or_default()
    }

    pub fn i64_array(ctx: &Context, value: Attribute) -> &[i64] {
        value.as_i64_array(ctx).unwrap_or_default()
    }

    pub fn each<T>(members: &[Attribute], read: impl Fn(Attribute) -> T) -> Vec<T> {
        members.iter().map(|&member| read(member)).collect()
    }
}

/// The Rust types of setters as attributes.
pub mod write {

    use ods_program::{Cases, Term};

    use crate::core::links::Env;
    use crate::engine::{self, EvaluateTerm};
    use crate::{Attribute, Context};

    pub fn integer(ctx: &Context, ty: &Term, value: i128) -> Attribute {
        engine::integer(ctx, ty.fixed(&Env::unlinked(ctx)), value)
    }

    pub fn case(ctx: &Context, cases: &Cases, bits: u64) -> Attribute {
        engine::case_attribute(ctx, cases, bits)
    }

    pub fn flat_symbol(ctx: &Context, name: &str) -> Attribute {
        Attribute::symbol_ref(ctx, name, &[])
    }

    pub fn each<T: Copy>(
        ctx: &Context,
        members: &[T],
        write: impl Fn(T) -> Attribute,
    ) -> Attribute {
        Attribute::array(
            ctx,
            &members
                .iter()
                .map(|&member| write(member))
                .collect::<Vec<_>>(),
        )
    }
}
