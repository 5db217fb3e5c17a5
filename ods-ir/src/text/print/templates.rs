//! Prints an op without going through its parts, if it is like an earlier one.
//!
//! Invariant: a template is made only from a generic form or a plain format, of an op without regions
//! whose operands all differ, so that each name in its text is known to stand for one of them.

use std::ops::Range;

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::OpPrinter;
use crate::core::definition::OpDefinition;
use crate::core::ir::Likeness;
use crate::{Attribute, OpId, Value};

const LONGEST_TEXT: u32 = 1000;
const MOST_TEMPLATES: usize = 7000;

type PrintedValues = SmallVec<[(Range<usize>, Value); 4]>;

/// A generic form, or a custom form with the op's full name.
struct Template {
    /// The length of the dialect's name, which a custom form may leave out.
    dialect_length: usize,
    /// Where its text starts in `Templates::text`.
    start: u32,
    /// The length of the text before each operand, and which operand that is.
    pieces: SmallVec<[(u16, u16); 4]>,
    last_length: u32,
}

#[derive(Clone, Copy)]
pub(super) enum Form {
    Custom,
    Generic,
}

#[derive(Default)]
pub(super) struct Templates {
    /// A table for each [`Form`].
    by_likeness: [HashMap<Likeness, Template>; 2],
    text: Vec<u8>,
    /// Ops that fit their custom forms, but have no template.
    fitting: HashSet<Likeness>,
    /// While a template is made, where each value has been printed.
    pub(super) recorded: Option<PrintedValues>,
}

impl<'a> OpPrinter<'a> {
    /// The likeness of an op that may have a template for its custom form.
    #[inline]
    pub(super) fn custom_key(&self, op: OpId) -> Option<Likeness> {
        let is_plain = self.ir().definition(op)?.has_plain_format && !self.options.generic;
        is_plain.then(|| self.template_key(op))?
    }

    /// The likeness of an op that may have a template for its generic form.
    #[inline]
    pub(super) fn template_key(&self, op: OpId) -> Option<Likeness> {
        self.ir().is_flat(op).then(|| self.ir().likeness(op))?
    }

    /// Whether `op` fits its custom form, or the first condition that fails.
    pub(super) fn fits(&mut self, op: OpId, definition: &OpDefinition) -> Result<(), &'a str> {
        let (ir, fitting) = (self.ir(), &mut self.templates.fitting);
        // An op with a plain format needs no entry here, because its template stands for this test.
        let may_repeat = definition.has_plain_conditions && !definition.has_plain_format;
        let likeness = may_repeat.then(|| ir.likeness(op)).flatten();
        if !likeness
            .as_ref()
            .is_some_and(|likeness| fitting.contains(likeness))
        {
            crate::engine::fits(ir, op, self.options.debug_info)?;
            fitting.extend(likeness.filter(|_| fitting.len() < MOST_TEMPLATES));
        }
        Ok(())
    }

    /// Prints the op without its location, if it has a template. A custom form starts with `results`.
    #[inline]
    pub(super) fn print_from_template(
        &mut self,
        op: OpId,
        results: &[Value],
        form: Form,
        likeness: &Likeness,
    ) -> bool {
        let Some(template) = self.templates.by_likeness[form as usize].get(likeness) else {
            return false;
        };
        let (ir, names, printer) = (self.ir(), self.naming.table(), &mut self.printer);
        let mut skipped = 0;
        if let Form::Custom = form {
            names.write_results(printer, results);
            if template.dialect_length == self.default_dialect.len() {
                let name = ir.name(op);
                skipped = name.len() - super::ops::custom_name(name, self.default_dialect).len();
            }
        }
        let mut text = &self.templates.text[template.start as usize + skipped..];
        let operands = ir.operands(op);
        for &(length, operand) in &template.pieces {
            let length = usize::from(length) - std::mem::take(&mut skipped);
            printer.write_start(text, length);
            names.write_use(printer, operands[usize::from(operand)]);
            text = &text[length..];
        }
        printer.write_start(text, template.last_length as usize - skipped);
        true
    }

    /// Runs `print`, and makes a template of what it writes.
    pub(super) fn print_and_record(
        &mut self,
        op: OpId,
        form: Form,
        likeness: Likeness,
        print: fn(&mut Self, OpId),
    ) {
        let (ir, operands) = (self.ir(), self.ir().operands(op));
        let mut attributes = ir.property_slots(op).iter().flatten().copied();
        let is_large = |value: Attribute| value.extent(ir).size > LONGEST_TEXT;
        let has_large_type = |&value: &Value| ir.type_of(value).extent(ir).size > LONGEST_TEXT;
        if attributes.any(is_large)
            || is_large(ir.discardable_attributes(op))
            || operands.iter().chain(ir.results(op)).any(has_large_type)
            || (1..operands.len()).any(|at| operands[..at].contains(&operands[at]))
        {
            return print(self, op);
        }
        let mut from = self.buffer.len();
        self.templates.recorded = Some(SmallVec::new());
        self.holds += 1;
        print(self, op);
        self.holds -= 1;

        let (templates, buffer) = (&mut self.templates, &self.printer.buffer);
        let recorded = templates.recorded.take().unwrap_or_default();
        let name = match form {
            Form::Custom => ir.name(op),
            Form::Generic => "",
        };
        if name.len() + buffer.len() - from > LONGEST_TEXT as usize {
            return;
        }
        if templates.by_likeness[form as usize].len() == MOST_TEMPLATES {
            templates.by_likeness.iter_mut().for_each(HashMap::clear);
            templates.text.clear();
        }
        let start = templates.text.len() as u32;
        let mut lead = name.as_bytes();
        let mut keep = |range: Range<usize>| {
            let lead = std::mem::take(&mut lead);
            templates.text.extend_from_slice(lead);
            templates.text.extend_from_slice(&buffer[range.clone()]);
            (lead.len() + range.len()) as u16
        };
        let pieces = recorded.into_iter().map(|(name, value)| {
            let length = keep(std::mem::replace(&mut from, name.end)..name.start);
            Some((
                length,
                operands.iter().position(|&operand| operand == value)? as u16,
            ))
        });
        if let Some(pieces) = pieces.collect() {
            let last_length = keep(from..buffer.len()).into();
            let template = Template {
                dialect_length: ir.op_name(op).dialect(ir).len(),
                start,
                pieces,
                last_length,
            };
            templates.by_likeness[form as usize].insert(likeness, template);
        }
    }
}
