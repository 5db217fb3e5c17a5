//! Translates `CallOpInterface` into a `call`.
//!
//! Invariant: the call is `unchecked`, since only C++ knows what the callee may be.

use super::definition::{FieldKind, Op};
use crate::import::spec::{Part, Refusals, Text};

fn part(op: &Op<'_>) -> Part {
    Part::Trait(op.name.to_owned(), "call".to_owned())
}

/// The op's `call`, if it has one symbol and one list of operands, so that there is no doubt which
/// are the callee and the arguments.
pub fn statement(op: &Op<'_>, refusals: &Refusals) -> Option<String> {
    let mut symbols = op
        .fields_of(FieldKind::Attribute)
        .filter(|field| field.class().ends_with("SymbolRefAttr"));
    let mut operands = op.fields_of(FieldKind::Operand);
    let (callee, arguments) = (symbols.next()?, operands.next()?);
    let is_plain = op.traits.has("CallOpInterface")
        && symbols.next().or(operands.next()).is_none()
        && arguments.record.is("Variadic")
        && !callee.record.flag("isOptional")
        && refusals.reason(&part(op)).is_none();
    let results = if op.fields_of(FieldKind::Result).next().is_some() {
        " -> results"
    } else {
        ""
    };
    is_plain.then(|| {
        format!(
            "unchecked call ${}(${}){results};",
            callee.name, arguments.name
        )
    })
}

pub fn write(op: &Op<'_>, refusals: &Refusals, out: &mut Text) {
    if let Some(statement) = statement(op, refusals) {
        out.part(part(op), &[statement]);
    }
}
