//! Carries out a plan: creates its ops, checks them, and puts them in the root's place.
//!
//! Invariant: no op that existed is edited until every check has passed, so giving up only erases.

use std::sync::Arc;

use ods_program::{Arity, Text};
use smallvec::SmallVec;

use super::plan::{Ending, Input, Plan, Planned, PlannedOp};
use super::{RuleHook, effects};
use crate::core::definition::DialectDefinition;
use crate::engine::View;
use crate::engine::exports::OperationState;
use crate::rewrite::conversion::{TypeConverter, check_new_op};
use crate::rewrite::{Converter, Rewriter, fold};
use crate::{Attribute, FoldResult, Ir, Location, NewOp, OpId, RegionId, Traits, Value};

struct Edit<'a> {
    converter: Converter<'a>,
    root: OpId,
    dialect: &'a DialectDefinition,
    /// Without a conversion, each value and type stands for itself.
    converts: bool,
    created: SmallVec<[OpId; 4]>,
    /// The regions whose blocks move at the end, and where to.
    moves: Vec<(RegionId, RegionId)>,
}

fn fused_location(ir: &Ir, root: OpId, matched: &[OpId]) -> Location {
    if matched.is_empty() {
        return ir.location(root);
    }
    let locations = Vec::from_iter(
        [root]
            .iter()
            .chain(matched)
            .map(|&op| ir.resolve_location(ir.location(op))),
    );
    Location::from_attribute(Attribute::fused_location(ir, &locations, None))
}

fn uses_root(ir: &Ir, op: OpId, root: OpId) -> bool {
    let mut operands = ir.operands(op).iter();
    op == root || operands.any(|&operand| ir.defining_op(operand) == Some(root))
}

impl Plan<'_> {
    /// The values that can replace `root` as they are, if the plan creates nothing.
    fn old_values(&self, ir: &Ir, root: OpId) -> Option<SmallVec<[Value; 2]>> {
        let folded = self.ops.is_empty().then(|| self.folded(ir, root))??;
        let values = folded.results().iter().map(|&result| match result {
            FoldResult::Value(value)
                if !ir
                    .defining_op(value)
                    .is_some_and(|op| uses_root(ir, op, root)) =>
            {
                Some(value)
            }
            _ => None,
        });
        values.collect()
    }

    /// Edits the IR, or says why not.
    pub(super) fn apply(
        self,
        ir: &mut Ir,
        root: OpId,
        dialect: &DialectDefinition,
        conversion: Option<&TypeConverter<'_>>,
    ) -> Result<(), String> {
        if conversion.is_none()
            && let Some(values) = self.old_values(ir, root)
        {
            ir.replace_op(root, &values);
            return Ok(());
        }
        let builds = !self.ops.is_empty() || matches!(self.ending, Ending::Hook(..));
        let location = if builds {
            fused_location(ir, root, &self.matched)
        } else {
            ir.location(root)
        };
        let (old_ops, identity) = (ir.op_count(), TypeConverter::default());
        let mut converter = Converter::new(ir, root, conversion.unwrap_or(&identity));
        converter.set_current_location(location);
        let inputs = match &self.ending {
            Ending::Values(inputs) => inputs,
            Ending::Hook(hook, arguments) => {
                effects::check(&converter, root, &self.matched, None)?;
                let has_applied = match hook {
                    RuleHook::Convert(convert) => convert(&mut converter, root, arguments),
                    RuleHook::Rewrite(rewrite) => {
                        let mut rewriter = Rewriter::new(ir, root);
                        rewriter.set_current_location(location);
                        rewrite(&mut rewriter, root, arguments)
                    }
                    RuleHook::Function(_) => false,
                };
                return has_applied
                    .then_some(())
                    .ok_or_else(|| "its hook declined".to_owned());
            }
        };
        let mut edit = Edit {
            converter,
            root,
            dialect,
            converts: conversion.is_some(),
            created: SmallVec::new(),
            moves: Vec::new(),
        };
        match edit.prepare(&self, inputs) {
            Ok(values) => {
                edit.commit(&values, inputs, self.consumed);
                Ok(())
            }
            Err(refusal) => {
                let new_ops: Vec<_> = (old_ops..ir.op_count())
                    .rev()
                    .map(|index| ir.op_at(index))
                    .filter(|&op| !ir.is_erased(op))
                    .collect();
                new_ops.into_iter().for_each(|op| ir.erase_op(op));
                Err(refusal)
            }
        }
    }
}

impl Edit<'_> {
    /// Creates the ops, and gives the values that replace the root.
    fn prepare(&mut self, plan: &Plan<'_>, inputs: &[Input]) -> Result<Vec<Value>, String> {
        for planned in &plan.ops {
            let op = match planned {
                Planned::Op(op) => self.create(op)?,
                &Planned::Constant(value, ty, user) => {
                    let ctx = Arc::clone(self.converter.context());
                    let names = user.into_iter().chain([self.converter.op_name(self.root)]);
                    let dialects = names
                        .filter_map(|name| ctx.op_info(name).dialect.as_deref())
                        .chain([self.dialect]);
                    let sources = &self.converter.type_converter().sources;
                    // A constant of a dialect that is being converted would be converted again, for ever.
                    let made = fold::materialize_in(
                        &mut self.converter,
                        dialects,
                        &|name| !sources.iter().any(|source| source == name),
                        value,
                        ty,
                    );
                    made.ok_or_else(|| {
                        format!(
                            "no dialect has a constant `{}` of type '{}'",
                            value.display(&ctx),
                            ty.display(&ctx)
                        )
                    })?
                }
            };
            self.created.push(op);
        }
        let given = self.values(inputs)?;
        let values = match self.converts {
            true => self.converter.all_values(&given),
            false => given.clone(),
        };
        let (ir, root): (&Ir, _) = (&self.converter, self.root);
        let (found, mut wanted) = (ir.types_of(&values), ir.types_of(ir.results(root)));
        if self.converts {
            wanted = self.converter.types(&wanted);
        }
        if found != wanted {
            let list = |types: &[crate::Type]| {
                Vec::from_iter(types.iter().map(|ty| ty.display(ir).to_string())).join(", ")
            };
            return Err(format!(
                "it gives ({}) where ({}) is needed",
                list(&found),
                list(&wanted)
            ));
        }

        if given
            .iter()
            .filter_map(|&value| ir.defining_op(value))
            .any(|op| uses_root(ir, op, root))
        {
            return Err("an op would use its own result".to_owned());
        }
        effects::check(ir, root, &plan.matched, Some(&self.created))?;
        Ok(values)
    }

    fn values(&mut self, inputs: &[Input]) -> Result<Vec<Value>, String> {
        let mut values = Vec::new();
        for input in inputs {
            match input {
                Input::Created(index, field) => values.extend_from_slice(
                    View::of_op(&self.converter, self.created[*index]).values(*field),
                ),
                Input::Old(value, _) if self.converter.defining_op(*value) == Some(self.root) => {
                    return Err("an op would use its own result".to_owned());
                }
                Input::Old(value, None) if !self.converts => values.push(*value),
                Input::Old(value, None) => values.extend(self.converter.values(*value)),
                Input::Old(value, Some(part)) => {
                    values.extend_from_slice(&self.converter.values(*value)[part.clone()])
                }
            }
        }
        Ok(values)
    }

    fn create(&mut self, planned: &PlannedOp) -> Result<OpId, String> {
        let operands = planned
            .operands
            .iter()
            .map(|inputs| self.values(inputs))
            .collect::<Result<Vec<_>, _>>()?;
        let ctx = Arc::clone(self.converter.context());
        let Some(definition) = ctx.op_info(planned.name).definition.as_deref() else {
            let (operands, types) = (operands.concat(), planned.results.concat());
            return Ok(self.converter.create(
                NewOp::new(planned.name)
                    .operands(&operands)
                    .result_types(&types)
                    .attributes(&planned.attributes),
            ));
        };
        let (layout, name) = (&definition.layout, &definition.name);
        if definition.code.is_unchecked {
            return Err(format!("a hook that checks '{name}' is not loaded"));
        }
        let op = if (operands.len(), planned.results.len())
            == (layout.operands.len(), layout.results.len())
        {
            let sizes = operands
                .iter()
                .map(Vec::len)
                .chain(planned.results.iter().map(|types| types.len()));
            let fields = layout.operands.iter().chain(&layout.results);
            if let Some((field, size)) = fields
                .zip(sizes)
                .find(|&(field, size)| field.arity == Arity::Single && size != 1)
            {
                return Err(format!(
                    "`{}` of '{name}' is one value, and would be {size}",
                    field.name
                ));
            }
            let mut state = OperationState::new(definition);
            operands
                .iter()
                .enumerate()
                .filter(|(_, values)| !values.is_empty())
                .for_each(|(index, values)| state.operands(index, &[values]));
            planned
                .results
                .iter()
                .enumerate()
                .for_each(|(index, types)| state.results(index, &[types]));
            planned
                .successors
                .iter()
                .enumerate()
                .for_each(|(index, blocks)| state.successors(index, &[blocks]));
            let op = state.create(&mut self.converter);
            planned.attributes.iter().for_each(|entry| {
                self.converter
                    .set_attribute(op, entry.name.as_str(&ctx), entry.value)
            });
            op
        } else {
            // An op in quotes may still be registered.
            let (operands, types) = (operands.concat(), planned.results.concat());
            self.converter.create(
                NewOp::new(planned.name)
                    .operands(&operands)
                    .result_types(&types)
                    .attributes(&planned.attributes),
            )
        };
        for (region, &source) in self
            .converter
            .regions(op)
            .to_vec()
            .into_iter()
            .zip(&planned.regions)
        {
            self.converter
                .entry_block(region)
                .into_iter()
                .for_each(|block| self.converter.erase_block(block));
            self.moves.extend(source.map(|source| (source, region)));
        }
        if self.converter.has_traits(op, Traits::TERMINATOR) {
            self.converter.move_op_after(op, self.root);
        }
        check_new_op(&self.converter, op).map(|()| op)
    }

    fn commit(mut self, values: &[Value], inputs: &[Input], consumed: &[Text]) {
        for (source, target) in std::mem::take(&mut self.moves) {
            self.converter.move_blocks(source, target);
        }
        let replacing = inputs.iter().filter_map(|input| {
            if let Input::Created(index, _) = input {
                Some(self.created[*index])
            } else {
                None
            }
        });
        let is_void = |op: &OpId| {
            self.converter.results(*op).is_empty() && self.converter.results(self.root).is_empty()
        };
        let heirs: SmallVec<[OpId; 2]> = replacing
            .chain(self.created.last().copied().filter(is_void))
            .collect();
        for heir in heirs {
            inherit_attributes(&mut self.converter, self.root, heir, consumed);
        }
        match self.converts {
            true => self.converter.replace(values),
            false => self.converter.replace_op(self.root, values),
        }
    }
}

/// Gives a new op the root's discardable attributes, but for those that either op has a use for.
fn inherit_attributes(ir: &mut Ir, root: OpId, heir: OpId, consumed: &[Text]) {
    if ir.discardable_attributes(root) == Attribute::EMPTY_DICTIONARY {
        return;
    }
    let ctx = Arc::clone(ir.context());
    // Constants are merged by their values alone.
    let entries = ir
        .discardable_attributes(root)
        .as_dictionary(&ctx)
        .filter(|_| !ir.has_traits(heir, Traits::CONSTANT_LIKE));
    for entry in entries.unwrap_or_default() {
        let name = entry.name.as_str(&ctx);
        let is_declared = View::of_op(ir, heir)
            .layout
            .attributes
            .iter()
            .any(|field| field.name == name);
        if !is_declared
            && !consumed.iter().any(|own| own == name)
            && ir.attribute(heir, name).is_none()
        {
            let kept = ir
                .discardable_attributes(heir)
                .as_dictionary(&ctx)
                .unwrap_or_default()
                .iter()
                .chain([entry]);
            ir.set_discardable_attributes(
                heir,
                Attribute::dictionary(&ctx, kept.map(|entry| (entry.name, entry.value))),
            );
        }
    }
}
