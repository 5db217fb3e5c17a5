//! The runtime that custom forms are parsed and printed with.

use crate::parse::{OpParser, ParseResult, PendingOp};
use crate::print::OpPrinter;
use crate::{OpId, OpName};

/// Reads an op's custom form.
pub struct FormParser<'p, 'a> {
    pub(crate) parser: &'p mut OpParser<'a>,
    pub(crate) pending: Box<PendingOp>,
}

/// Prints an op's custom form.
pub struct FormPrinter<'p, 'a> {
    pub(crate) printer: &'p mut OpPrinter<'a>,
    pub(crate) op: OpId,
}

pub(crate) fn parse_form(
    parser: &mut OpParser<'_>,
    name: OpName,
    offset: u32,
    _named_results: usize,
) -> ParseResult<Box<PendingOp>> {
    let definition = parser.context().op_info(name).definition;
    let pending = parser.take_pending(name, offset);
    let mut form = FormParser { parser, pending };
    if let Some(parse) = definition.and_then(|definition| definition.parse) {
        parse(&mut form)?;
    }
    Ok(form.pending)
}

pub(crate) fn print_form(printer: &mut OpPrinter<'_>, op: OpId) {
    let ir = printer.ir();
    let definition = ir.op_info(ir.op_name(op)).definition;
    if let Some(print) = definition.and_then(|definition| definition.print) {
        print(&mut FormPrinter { printer, op });
    }
}
