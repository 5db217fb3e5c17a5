//! Checks that the types, attributes and locations of an op have a text that reads back.
//!
//! Invariant: the parser makes none that fails, so parsed IR costs a few comparisons for each op.

use crate::intern::Marks;
use crate::item::{Item, Search};
use crate::parse::current_property_name;
use crate::{BlockId, Diagnostic, Ir, Location, OpId};

/// Checks all that the op holds, but for whether its blocks' arguments have locations.
#[inline]
pub(super) fn check_op(ir: &Ir, op: OpId) -> Result<(), Diagnostic> {
    check_location(ir, op, ir.location(op))?;
    match ir.has_suspects() {
        true => check_suspects(ir, op),
        false => Ok(()),
    }
}

pub(super) fn check_arguments(ir: &Ir, holder: OpId, block: BlockId) -> Result<(), Diagnostic> {
    let mut arguments = ir.arguments(block).iter();
    arguments.try_for_each(|&argument| check_location(ir, holder, ir.value_location(argument)))
}

#[inline]
fn check_location(ir: &Ir, op: OpId, location: Location) -> Result<(), Diagnostic> {
    match location.attribute() {
        Some(other) if other.as_location(ir).is_none() => {
            let found = other.display(ir);
            Err(ir.op_error(op, format_args!("expected location, but found '{found}'")))
        }
        _ => Ok(()),
    }
}

#[cold]
fn check_suspects(ir: &Ir, op: OpId) -> Result<(), Diagnostic> {
    let suspects = Search::default().find(ir, ir.items(op), |extent| extent.has(Marks::SUSPECT));
    for &item in &suspects {
        let message = match item {
            Item::Type(ty) => ty
                .kind(ir)
                .fault(ir)
                .map(|fault| format!("has the invalid type '{}': {fault}", ty.display(ir))),
            Item::Attribute(value) => value
                .kind(ir)
                .fault(ir)
                .map(|fault| format!("has the invalid attribute '{}': {fault}", value.display(ir))),
        };
        message.map_or(Ok(()), |message| Err(ir.op_error(op, message)))?;
    }
    let entries = ir.discardable_attributes(op).as_dictionary(ir);
    for name in entries
        .into_iter()
        .flatten()
        .map(|entry| entry.name.as_str(ir))
    {
        if let Some(current) = current_property_name(name)
            && ir
                .definition(op)
                .is_some_and(|op| op.slot(current).is_some())
        {
            let message =
                format_args!("has the attribute '{name}', which would read as '{current}'");
            return Err(ir.op_error(op, message));
        }
    }
    Ok(())
}
