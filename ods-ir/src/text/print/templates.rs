//! Prints an op without its format, if it is like an earlier one.
//!
//! Invariant: a template is made only from an op with a plain format whose operands all differ, so
//! that each name in its text is known to stand for one of them.

use std::ops::Range;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::OpPrinter;
use crate::core::ir::Likeness;
use crate::{OpId, Value};

const LONGEST_TEXT: u32 = 400;
const MOST_TEMPLATES: usize = 4096;

/// What follows an op's name.
struct Template {
    /// The parts of `Templates::text` that stand before operands, and those operands.
    pieces: SmallVec<[(Range<u32>, u32); 3]>,
    last: Range<u32>,
}

#[derive(Default)]
pub(super) struct Templates {
    by_likeness: HashMap<Likeness, Template>,
    text: Vec<u8>,
    /// While a template is made, where each value has been printed.
    pub(super) recorded: Option<SmallVec<[(Range<usize>, Value); 4]>>,
}

impl OpPrinter<'_> {
    /// The likeness of an op that may have a template.
    #[inline]
    pub(super) fn template_key(&self, op: OpId) -> Option<Likeness> {
        let is_plain = self.ir().definition(op)?.has_plain_format && !self.options.generic;
        (is_plain && !self.is_collecting()).then(|| self.ir().likeness(op))?
    }

    /// Prints the op without its location, if it has a template.
    #[inline]
    pub(super) fn print_from_template(
        &mut self,
        op: OpId,
        results: &[Value],
        likeness: &Likeness,
    ) -> bool {
        let Some(Template { pieces, last }) = self.templates.by_likeness.get(likeness) else {
            return false;
        };
        let (ir, printer) = (self.ir(), &mut self.printer);
        let text =
            |range: &Range<u32>| &self.templates.text[range.start as usize..range.end as usize];
        self.names.write_results(printer, results);
        printer.write(super::ops::custom_name(ir.name(op), self.default_dialect));
        let operands = ir.operands(op);
        for (before, operand) in pieces {
            printer.write_bytes(text(before));
            self.names.write_use(printer, operands[*operand as usize]);
        }
        printer.write_bytes(text(last));
        true
    }

    /// Prints what follows the op's name, and makes a template of it.
    pub(super) fn print_and_record(&mut self, op: OpId, likeness: Likeness) {
        let (ir, operands) = (self.ir(), self.ir().operands(op));
        let mut attributes = ir.property_slots(op).iter().flatten().copied();
        let is_large = |value: crate::Attribute| value.extent(ir).size > LONGEST_TEXT;
        if attributes.any(is_large)
            || is_large(ir.discardable_attributes(op))
            || (1..operands.len()).any(|at| operands[..at].contains(&operands[at]))
        {
            return crate::engine::print_form(self, op);
        }
        let mut start = self.buffer.len();
        self.templates.recorded = Some(SmallVec::new());
        self.holds += 1;
        crate::engine::print_form(self, op);
        self.holds -= 1;

        let (templates, buffer) = (&mut self.templates, &self.printer.buffer);
        let recorded = templates.recorded.take().unwrap_or_default();
        if buffer.len() - start > LONGEST_TEXT as usize {
            return;
        }
        if templates.by_likeness.len() == MOST_TEMPLATES {
            templates.by_likeness.clear();
            templates.text.clear();
        }
        let mut keep = |range: Range<usize>| {
            let first = templates.text.len() as u32;
            templates.text.extend_from_slice(&buffer[range]);
            first..templates.text.len() as u32
        };
        let pieces = recorded.into_iter().map(|(name, value)| {
            let before = keep(std::mem::replace(&mut start, name.end)..name.start);
            Some((
                before,
                operands.iter().position(|&operand| operand == value)? as u32,
            ))
        });
        if let Some(pieces) = pieces.collect() {
            let last = keep(start..buffer.len());
            templates
                .by_likeness
                .insert(likeness, Template { pieces, last });
        }
    }
}
