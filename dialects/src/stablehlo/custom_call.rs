//! The effects of a `custom_call`, and the checks of its layouts, aliases and buffers.

use std::collections::HashSet;

use ods_ir::meaning::Effect;
use ods_ir::{Attribute, AttributeKind, Context, Diagnostic, Ir, Type, hooks};

use super::{CustomCallOp, OutputOperandAliasAttr};
use crate::support::may_be_equal;

impl hooks::Effects for CustomCallOp {
    fn effects(self, ir: &Ir, effects: &mut Vec<Effect>) {
        let mut types = ir.types_of(&[self.inputs(ir), self.results(ir)].concat());
        let mut has_effects = self.has_side_effect(ir) == Some(true);
        while let Some(ty) = types.pop().filter(|_| !has_effects) {
            has_effects = ty.is_memref(ir);
            types.extend(ty.as_tuple(ir).unwrap_or_default());
        }
        if has_effects {
            effects.extend(Effect::ANY);
        }
    }
}

impl hooks::Verify for CustomCallOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        let (operands, results) = (ir.types_of(self.inputs(ir)), ir.types_of(self.results(ir)));
        // Several results count as one tuple, and one tuple as several results.
        let (whole, parts) = match results[..] {
            [only] => (only, only.as_tuple(ir).unwrap_or(&results)),
            _ => (Type::tuple(ir, &results), &results[..]),
        };
        let aliases = self.output_operand_aliases(ir).unwrap_or_default();
        check_layouts(ir, "operand", &operands, self.operand_layouts(ir))
            .and_then(|()| check_layouts(ir, "result", parts, self.result_layouts(ir)))
            .and_then(|()| {
                aliases
                    .iter()
                    .try_for_each(|&alias| check_alias(ir, alias, &operands, whole))
            })
            .and_then(|()| {
                check_buffers(ir, &self.call_target_name(ir), &operands, whole, &aliases)
            })
            .map_err(|message| ir.op_error(self.id(), message))
    }
}

fn check_layouts(
    ctx: &Context,
    noun: &str,
    types: &[Type],
    layouts: Option<&[Attribute]>,
) -> Result<(), String> {
    let Some(layouts) = layouts else {
        return Ok(());
    };
    if layouts.len() != types.len() {
        return Err(format!(
            "has {} {noun}s, but {} layouts for them",
            types.len(),
            layouts.len()
        ));
    }
    for (index, (ty, layout)) in types.iter().zip(layouts).enumerate() {
        let AttributeKind::DenseElements(layout) = layout.kind(ctx) else {
            continue;
        };
        let rank = match ty.shape(ctx) {
            _ if ty.as_tuple(ctx).is_some() => {
                return Err(format!(
                    "cannot have a layout for {noun} #{index}, which is a tuple"
                ));
            }
            None if ty.is_shaped(ctx) => continue,
            shape => shape.map_or(0, <[_]>::len),
        };
        let mut named = Vec::from_iter(
            layout
                .iter(ctx)
                .take(rank + 1)
                .filter_map(|one| one.as_i64(ctx)),
        );
        named.sort_unstable();
        if !named.into_iter().eq(0..rank as i64) {
            return Err(format!(
                "needs a layout for {noun} #{index} that names each of its {rank} dimensions once"
            ));
        }
    }
    Ok(())
}

fn member(types: &[Type], index: i64) -> Option<Type> {
    types.get(usize::try_from(index).ok()?).copied()
}

fn check_alias(
    ctx: &Context,
    alias: OutputOperandAliasAttr,
    operands: &[Type],
    result: Type,
) -> Result<(), String> {
    let part = |whole, path: Vec<i64>| {
        path.into_iter()
            .try_fold(whole, |ty: Type, index| member(ty.as_tuple(ctx)?, index))
    };
    let operand = member(operands, alias.operand_index(ctx))
        .and_then(|whole| part(whole, alias.operand_tuple_indices(ctx)));
    match (operand, part(result, alias.output_tuple_indices(ctx))) {
        (None, _) => Err("has an alias of an operand that it does not have".to_owned()),
        (_, None) => Err("has an alias of a result that it does not have".to_owned()),
        (Some(operand), Some(result)) if operand != result => Err(format!(
            "cannot alias an operand of type '{}' and a result of type '{}'",
            operand.display(ctx),
            result.display(ctx)
        )),
        (Some(_), Some(_)) => Ok(()),
    }
}

/// Checks that each buffer in `result` is made by a built-in target, or aliases an operand.
fn check_buffers(
    ctx: &Context,
    target: &str,
    operands: &[Type],
    result: Type,
    aliases: &[OutputOperandAliasAttr],
) -> Result<(), String> {
    let is_pinned = |tensor: Type, buffer: Type| {
        let (sizes, own) = (
            tensor.shape(ctx).unwrap_or_default(),
            buffer.shape(ctx).unwrap_or_default(),
        );
        tensor.is_tensor(ctx)
            && buffer.is_memref(ctx)
            && tensor.element_type(ctx) == buffer.element_type(ctx)
            && (tensor.shape(ctx).is_none() || may_be_equal(sizes, own))
    };
    let (fits, job) = match target {
        "CreateBuffer" => (
            operands.is_empty() && result.is_memref(ctx),
            "nothing to a buffer",
        ),
        "Pin" => (
            matches!(*operands, [only] if is_pinned(only, result)),
            "a tensor to a buffer like it",
        ),
        "Unpin" => (
            matches!(*operands, [only] if is_pinned(result, only)),
            "a buffer to a tensor like it",
        ),
        _ => return check_aliased(ctx, result, aliases),
    };
    fits.then_some(())
        .ok_or_else(|| format!("calls '{target}', which goes from {job}"))
}

fn check_aliased(
    ctx: &Context,
    result: Type,
    aliases: &[OutputOperandAliasAttr],
) -> Result<(), String> {
    let aliased =
        HashSet::<_>::from_iter(aliases.iter().map(|alias| alias.output_tuple_indices(ctx)));
    let mut pending = vec![(result, Vec::new())];
    while let Some((ty, path)) = pending.pop() {
        if ty.is_memref(ctx) && !aliased.contains(&path) {
            return Err(format!(
                "gives a '{}' that aliases no operand",
                ty.display(ctx)
            ));
        }
        let members = (0..).zip(ty.as_tuple(ctx).unwrap_or_default());
        pending.extend(members.map(|(at, &member)| (member, [&path[..], &[at]].concat())));
    }
    Ok(())
}
