//! The checks of the structural traits, which generated verifiers call.
//!
//! Invariant: a check that looks inside an op stops at nested ops with the same trait,
//! so that each op is looked at once.

use hashbrown::HashMap;

use crate::{BlockId, Diagnostic, Diagnostics, Ir, OpId, RegionId, Traits};

fn fail(error: Diagnostic) -> Result<(), Diagnostics> {
    Err(error.into())
}

/// The op is the last of its block.
pub(crate) fn terminator(ir: &Ir, op: OpId) -> Result<(), Diagnostics> {
    if ir.parent_block(op).is_none() || ir.next_op(op).is_some() {
        return fail(ir.op_error(op, "must be the last operation in the parent block"));
    }
    Ok(())
}

/// Each region has at most one block, which is not empty if it needs a terminator.
pub(crate) fn single_block(ir: &Ir, op: OpId) -> Result<(), Diagnostics> {
    for (index, &region) in ir.regions(op).iter().enumerate() {
        let Some(entry) = ir.entry_block(region) else {
            continue;
        };
        if ir.next_block(entry).is_some() {
            let message = format_args!("expects region #{index} to have 0 or 1 blocks");
            return fail(ir.op_error(op, message));
        }
        if ir.first_op(entry).is_none() && !ir.has_traits(op, Traits::NO_TERMINATOR) {
            return fail(ir.op_error(op, "expects a non-empty block"));
        }
    }
    Ok(())
}

/// The operands for each successor match its arguments in number and type.
pub(crate) fn branch(ir: &Ir, op: OpId) -> Result<(), Diagnostics> {
    let Some(forwarded) = ir.successor_operands(op) else {
        return Ok(());
    };
    let successors = ir.successors(op);
    if forwarded.len() != successors.len() {
        let (given, wanted) = (forwarded.len(), successors.len());
        let message = format_args!("has operands for {given} successors, but {wanted} successors");
        return fail(ir.op_error(op, message));
    }
    for (successor, (&block, range)) in successors.iter().zip(forwarded).enumerate() {
        let operands = ir.operands(op).get(range).unwrap_or_default();
        let arguments = ir.arguments(block);
        if operands.len() != arguments.len() {
            let (given, wanted) = (operands.len(), arguments.len());
            let message = format_args!(
                "branch has {given} operands for successor #{successor}, but target block has {wanted}"
            );
            return fail(ir.error_at(op, message));
        }
        let mut pairs = operands.iter().zip(arguments);
        if let Some(index) = pairs.position(|(&a, &b)| ir.type_of(a) != ir.type_of(b)) {
            let message =
                format_args!("type mismatch for bb argument #{index} of successor #{successor}");
            return fail(ir.error_at(op, message));
        }
    }
    Ok(())
}

/// The op has a name and a valid visibility, and lies in a symbol table. An op that
/// declares `sym_name` as optional and has none passes.
pub(crate) fn symbol(ir: &Ir, op: OpId) -> Result<(), Diagnostics> {
    if ir.symbol_name_attribute(op).is_none() {
        let slot = ir
            .definition(op)
            .and_then(|definition| definition.slot("sym_name"));
        return match slot.is_some_and(|slot| ir.property_slots(op)[slot].is_none()) {
            true => Ok(()),
            false => fail(ir.op_error(op, "requires string attribute 'sym_name'")),
        };
    }
    if let Some(visibility) = ir.attribute(op, "sym_visibility") {
        let expected = match visibility.as_bytes(ir) {
            Some(b"public" | b"private" | b"nested") => None,
            Some(_) => Some(r#"visibility expected to be one of ["public", "private", "nested"]"#),
            None => Some("requires visibility attribute 'sym_visibility' to be a string attribute"),
        };
        if let Some(expected) = expected {
            let found = visibility.display(ir);
            return fail(ir.op_error(op, format_args!("{expected}, but got {found}")));
        }
    }
    if !ir.results(op).is_empty() {
        return fail(ir.op_error(op, "symbols must not have results"));
    }
    if ir
        .visible_parent_op(op)
        .is_some_and(|parent| !ir.might_have_traits(parent, Traits::SYMBOL_TABLE))
    {
        return fail(ir.op_error(op, "symbol's parent must have the SymbolTable trait"));
    }
    Ok(())
}

/// The op has one block, in which no name is defined twice, and each op within that
/// refers to symbols accepts what it finds.
pub(crate) fn symbol_table(ir: &Ir, op: OpId) -> Result<(), Diagnostics> {
    let must_have = |what| format!("Operations with a 'SymbolTable' must have exactly one {what}");
    let &[body] = ir.regions(op) else {
        return fail(ir.op_error(op, must_have("region")));
    };
    if ir.only_block(body).is_none() {
        return fail(ir.op_error(op, must_have("block")));
    }

    let mut defined = HashMap::new();
    for symbol in ir.children(op) {
        if let Some(name) = ir.symbol_name_attribute(symbol)
            && let Some(first) = defined.insert(name, symbol)
        {
            let name = String::from_utf8_lossy(name.as_bytes(ir).unwrap_or_default());
            let error = ir.error_at(
                symbol,
                format_args!("redefinition of symbol named '{name}'"),
            );
            return fail(
                error.with_note(ir.location(first), "see existing symbol definition here"),
            );
        }
    }

    super::symbol_users::check(ir, op)
}

/// No op in the op's regions uses a value from outside them.
pub(crate) fn isolated_from_above(ir: &Ir, op: OpId) -> Result<(), Diagnostics> {
    for &region in ir.regions(op) {
        // Neighbouring operands mostly come from one block, which spares the climb from it.
        let mut known_inside = None;
        let ops = |block| ir.ops_that_reach_out(block);
        for_each_within(ir, region, Traits::ISOLATED_FROM_ABOVE, ops, |user| {
            for &operand in ir.operands(user) {
                let home = ir.defining_block(operand);
                if home == ir.parent_block(user) || (home.is_some() && home == known_inside) {
                    continue;
                }
                if !home.is_some_and(|home| ir.is_block_in(home, region)) {
                    let error = ir.op_error(user, "using value defined outside the region");
                    let note = "required by region isolation constraints";
                    return fail(error.with_note(ir.location(op), note));
                }
                known_inside = home;
            }
            Ok(())
        })?;
    }
    Ok(())
}

/// Checks the `ops` of the blocks in `region`, but not those inside an op that has `boundary`. As in
/// MLIR, a region's own ops come first, and then their regions from last to first.
pub(super) fn for_each_within<Ops: Iterator<Item = OpId>>(
    ir: &Ir,
    region: RegionId,
    boundary: Traits,
    ops: impl Fn(BlockId) -> Ops,
    mut check: impl FnMut(OpId) -> Result<(), Diagnostics>,
) -> Result<(), Diagnostics> {
    let mut pending = vec![region];
    while let Some(region) = pending.pop() {
        for block in ir.blocks(region) {
            for op in ops(block) {
                check(op)?;
                if !ir.regions(op).is_empty() && !ir.has_traits(op, boundary) {
                    ir.regions(op).iter().for_each(|&inner| pending.push(inner));
                }
            }
        }
    }
    Ok(())
}
