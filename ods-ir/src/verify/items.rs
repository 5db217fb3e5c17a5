//! Checks that the types, attributes and locations of an op have a text that reads back.
//!
//! Invariant: the context knows whether it has any that may not, so other IR costs nothing here.

use crate::core::item::{Item, Search};
use crate::support::intern::Marks;
use crate::text::parse::current_property_name;
use crate::{Diagnostic, Ir, OpId};

#[cold]
#[inline(never)]
pub(super) fn check(ir: &Ir, op: OpId) -> Result<(), Diagnostic> {
    if let Some(other) = ir
        .location_attributes(op)
        .find(|at| at.as_location(ir).is_none())
    {
        let found = other.display(ir);
        return Err(ir.op_error(op, format_args!("expected location, but found '{found}'")));
    }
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
