//! Gives the converted types to an op that a conversion keeps.
//!
//! Invariant: an op takes all of its new types or none, and its terminators follow it.

use std::ops::Range;

use hashbrown::HashSet;
use ods_program::{Arity, Field, Side};

use super::{Converter, TypeConverter};
use crate::builtin::UnrealizedConversionCastOp;
use crate::engine::{Accepts, Fields, View};
use crate::{Attribute, Diagnostic, Ir, NewOp, OpId, RegionId, Traits, Type, Value};

pub(super) struct Retyper<'a> {
    types: &'a TypeConverter<'a>,
    /// The ops with regions that keep their old types.
    unchanged: HashSet<OpId>,
}

/// Why an op that was just created is not valid. What its regions hold is not converted yet, so
/// such an op is held only to the constraints of its fields.
pub(crate) fn check_new_op(ir: &Ir, op: OpId) -> Result<(), String> {
    let Some(definition) = ir.definition(op) else {
        return Ok(());
    };
    if ir.regions(op).is_empty() {
        return definition.verify(ir, op).map_err(|errors| {
            errors
                .iter()
                .next()
                .map_or_else(String::new, |error| error.message().to_owned())
        });
    }
    let (view, layout) = (View::of_op(ir, op), &definition.layout);
    let fields = [Side::Operands, Side::Results]
        .into_iter()
        .flat_map(|side| {
            layout
                .fields(side)
                .iter()
                .enumerate()
                .map(move |(index, field)| (side.field(index), field))
        });
    let mut refusing = fields.filter(|(field, declared)| {
        !view
            .values(*field)
            .iter()
            .all(|&value| declared.test.accepts(&view.env, ir.type_of(value)))
    });
    let mut attributes = layout
        .attributes
        .iter()
        .enumerate()
        .filter(|(index, field)| {
            view.attribute(*index).map_or(!field.optional, |value| {
                !field.test.accepts(&view.env, value)
            })
        });
    let refusal = refusing
        .next()
        .map(|(_, field)| (&field.name, &field.description))
        .or_else(|| {
            attributes
                .next()
                .map(|(_, field)| (&field.name, &field.description))
        });
    refusal.map_or(Ok(()), |(name, description)| {
        Err(format!(
            "`{name}` of '{}' must be {description}",
            definition.name
        ))
    })
}

fn entry_arguments(ir: &Ir, op: OpId) -> impl Iterator<Item = Value> {
    ir.regions(op)
        .iter()
        .filter_map(|&region| ir.entry_block(region))
        .flat_map(|block| ir.arguments(block))
        .copied()
}

/// Whether the op's values mean the same when each is replaced by several.
fn only_hands_on(ir: &Ir, op: OpId) -> bool {
    let has_flow = |op: OpId| {
        ir.has_traits(op, Traits::FUNCTION_LIKE)
            || ir
                .definition(op)
                .is_some_and(|definition| !definition.flow.is_empty())
    };
    let ends_region = ir.has_traits(op, Traits::TERMINATOR) && ir.successors(op).is_empty();
    has_flow(op)
        || call_operands(ir, op).is_some()
        || ends_region && ir.parent_op(op).is_some_and(has_flow)
        || !ir.successors(op).is_empty() && ir.successor_operands(op).is_some()
}

/// The operands that a call passes, whether it names its callee or takes it as its first operand.
fn call_operands(ir: &Ir, op: OpId) -> Option<Range<usize>> {
    ir.call(op).map(|call| call.operands).or_else(|| {
        let (callee, arguments) = ir
            .operands(op)
            .split_first()
            .filter(|_| ir.is_registered(op))?;
        let (inputs, results) = ir.type_of(*callee).as_function(ir)?;
        (ir.types_of(arguments) == inputs && ir.types_of(ir.results(op)) == results)
            .then(|| 1..1 + arguments.len())
    })
}

impl<'a> Retyper<'a> {
    pub(super) fn new(types: &'a TypeConverter<'a>) -> Self {
        Self {
            types,
            unchanged: HashSet::new(),
        }
    }

    /// Fails if the op has a type that cannot be converted.
    pub(super) fn check_types(&self, ir: &Ir, op: OpId) -> Result<(), Diagnostic> {
        if self.types.is_identity() {
            return Ok(());
        }
        let arguments = ir
            .regions(op)
            .iter()
            .flat_map(|&region| ir.blocks(region))
            .flat_map(|block| ir.arguments(block));
        let values = ir
            .operands(op)
            .iter()
            .chain(ir.results(op))
            .chain(arguments)
            .map(|&value| ir.type_of(value));
        let held = ir
            .property_slots(op)
            .iter()
            .filter_map(|slot| slot.as_ref()?.as_type(ir));
        values
            .chain(held)
            .try_for_each(|ty| match self.types.convert(ir, ty) {
                Ok(_) => Ok(()),
                Err(why) => Err(ir.op_error(
                    op,
                    format_args!(
                        "has the type '{}', which cannot be converted: {why}",
                        ty.display(ir)
                    ),
                )),
            })
    }

    fn count(&self, ir: &Ir, ty: Type) -> usize {
        self.types.convert_or_keep(ir, ty).len()
    }

    fn counts(&self, ir: &Ir, values: &[Value]) -> Vec<usize> {
        values
            .iter()
            .map(|&value| self.count(ir, ir.type_of(value)))
            .collect()
    }

    /// Converts the blocks inside the op, and with `may_change` the op itself if it can be.
    pub(super) fn retype(&mut self, ir: &mut Ir, op: OpId, may_change: bool) {
        if self.types.is_identity() || ir.is::<UnrealizedConversionCastOp>(op) {
            return;
        }
        for region in ir.regions(op).to_vec() {
            self.convert_inner_blocks(ir, op, region);
        }
        let ends_unchanged = ir.might_have_traits(op, Traits::TERMINATOR)
            && ir.next_op(op).is_none()
            && ir.successors(op).is_empty()
            && ir
                .parent_op(op)
                .is_some_and(|parent| self.unchanged.contains(&parent));
        if (!may_change || ends_unchanged || self.change(ir, op).is_none())
            && !ir.regions(op).is_empty()
        {
            self.unchanged.insert(op);
        }
    }

    /// Converts the blocks that only branches reach, if all of those can follow.
    fn convert_inner_blocks(&self, ir: &mut Ir, op: OpId, region: RegionId) {
        let blocks: Vec<_> = ir.blocks(region).skip(1).collect();
        let can_follow = |&block: &crate::BlockId| {
            self.counts(ir, ir.arguments(block))
                .iter()
                .all(|&count| count == 1)
                || ir
                    .block_uses(block)
                    .all(|branch| ir.successor_operands(branch.op).is_some())
        };
        if blocks.iter().all(can_follow) {
            blocks
                .into_iter()
                .for_each(|block| Converter::new(ir, op, self.types).convert_arguments(block));
        }
    }

    fn change(&self, ir: &mut Ir, op: OpId) -> Option<()> {
        let old_slots = ir.property_slots(op).to_vec();
        let mut slots = old_slots.clone();
        if ir.is_registered(op) {
            for slot in slots.iter_mut().flatten() {
                *slot = self.types.attribute(ir, *slot).ok()?;
            }
        }
        let own = || ir.operands(op).iter().chain(ir.results(op)).copied();
        let values = || {
            own()
                .chain(entry_arguments(ir, op))
                .map(|value| ir.type_of(value))
        };
        if slots == old_slots && !values().any(|ty| self.types.changes(ir, ty)) {
            return Some(());
        }
        if values().any(|ty| self.count(ir, ty) != 1) && !only_hands_on(ir, op) {
            return None;
        }
        self.resize(ir, op, &mut slots)?;
        let op = match own().next() {
            Some(_) => self.recreate(ir, op, &slots)?,
            None => {
                slots
                    .into_iter()
                    .enumerate()
                    .for_each(|(slot, value)| ir.set_property_slot(op, slot, value));
                op
            }
        };
        for region in ir.regions(op).to_vec() {
            ir.entry_block(region)
                .into_iter()
                .for_each(|block| Converter::new(ir, op, self.types).convert_arguments(block));
        }
        Some(())
    }

    /// Brings the properties that count or describe values in line with the converted values.
    fn resize(&self, ir: &Ir, op: OpId, slots: &mut [Option<Attribute>]) -> Option<()> {
        let Some(definition) = ir.definition(op) else {
            return Some(());
        };
        let (view, layout) = (View::of_op(ir, op), &definition.layout);
        let total = |values: &[Value]| self.counts(ir, values).into_iter().sum::<usize>();
        let mut store = |attribute: usize, sizes: Vec<usize>| {
            slots[layout.attributes[attribute].slot?] = Some(Attribute::i32_array(
                ir,
                &Vec::from_iter(sizes.into_iter().map(|size| size as i32)),
            ));
            Some(())
        };
        for side in [Side::Operands, Side::Results] {
            let (mut sizes, mut shared) = (Vec::new(), Vec::new());
            for (index, field) in layout.fields(side).iter().enumerate() {
                let size = total(view.values(side.field(index)));
                match field.arity {
                    Arity::Single if size != 1 => return None,
                    Arity::Optional if size > 1 => return None,
                    Arity::Single => {}
                    Arity::Optional | Arity::Variadic => shared.push(size),
                    Arity::Groups(attribute) => store(
                        attribute,
                        view.groups(side.field(index))?.map(total).collect(),
                    )?,
                }
                sizes.push(size);
            }
            match layout.sizes(side) {
                Some(attribute) => store(attribute, sizes)?,
                None => shared
                    .windows(2)
                    .all(|pair| pair[0] == pair[1])
                    .then_some(())?,
            }
        }
        let described = match (ir.signature(op), call_operands(ir, op)) {
            (Some((inputs, results)), _) => [inputs.to_vec(), results.to_vec()],
            (None, Some(operands)) => [
                ir.types_of(ir.operands(op).get(operands)?),
                ir.types_of(view.values(Field::Results)),
            ],
            (None, None) => return Some(()),
        };
        for (name, types) in ["arg_attrs", "res_attrs"].into_iter().zip(described) {
            let Some(slot) = definition.slot(name) else {
                continue;
            };
            if let Some(lists) = slots[slot]
                .and_then(|lists| lists.as_array(ir))
                .filter(|lists| lists.len() == types.len())
            {
                let spread = lists
                    .iter()
                    .zip(types)
                    .flat_map(|(&list, ty)| std::iter::repeat_n(list, self.count(ir, ty)));
                let spread: Vec<_> = spread.collect();
                slots[slot] = (!spread.is_empty()).then(|| Attribute::array(ir, &spread));
            }
        }
        Some(())
    }

    /// Replaces the op by one like it with converted operands and results, if that is valid.
    fn recreate(&self, ir: &mut Ir, op: OpId, slots: &[Option<Attribute>]) -> Option<OpId> {
        // A missing hook might refuse the new types.
        ir.definition(op)
            .is_none_or(|definition| !definition.code.is_unchecked)
            .then_some(())?;
        let (old_ops, old_regions, successors) = (
            ir.op_count(),
            ir.regions(op).to_vec(),
            ir.successors(op).to_vec(),
        );
        let mut converter = Converter::new(ir, op, self.types);
        let (operands, types) = (
            converter.operands_of(op),
            converter.types(&converter.types_of(converter.results(op))),
        );
        let regions: Vec<_> = old_regions
            .iter()
            .map(|_| converter.create_region())
            .collect();
        let new = NewOp::new(converter.op_name(op))
            .operands(&operands)
            .result_types(&types)
            .slots(slots);
        let new = new
            .discardable(converter.discardable_attributes(op))
            .regions(&regions)
            .successors(&successors);
        let new = converter.create(new);
        if converter.might_have_traits(op, Traits::TERMINATOR) && converter.results(op).is_empty() {
            converter.move_op_after(new, op);
        }
        if check_new_op(&converter, new).is_err() {
            ir.erase_op(new);
            super::casts::erase_unused_since(ir, old_ops);
            return None;
        }
        old_regions
            .into_iter()
            .zip(regions)
            .for_each(|(old, new)| converter.move_blocks(old, new));
        converter.replace_with(new);
        Some(new)
    }
}
