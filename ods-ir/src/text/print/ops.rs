//! Prints one op, in its custom form if that reads back as the same op, and else in generic form.
//!
//! Invariant: while aliases are collected, types and attributes are visited in MLIR's order, which
//! is not the order in which they print, because that order numbers the aliases.

use std::ops::{Deref, DerefMut};

use super::naming::Naming;
use super::templates::{Form, Templates};
use super::{PrintOptions, Printer};
use crate::core::ir::Likeness;
use crate::support::bytes::same_text;
use crate::support::stack::with_stack;
use crate::{BlockId, Ir, NamedAttribute, OpId, Traits, Value};

/// A [`Printer`] that also prints ops, values and blocks.
pub(crate) struct OpPrinter<'a> {
    pub(super) printer: Printer<'a>,
    pub(super) templates: Templates,
    ir: &'a Ir,
    pub(super) naming: Naming<'a>,
    pub(super) options: &'a PrintOptions,
    /// In spaces.
    pub(super) indentation: usize,
    /// The dialect whose prefix ops leave out here.
    pub(super) default_dialect: &'a str,
    /// The default dialect in the regions of the op being printed.
    pub(super) inner_dialect: &'a str,
    pub(super) may_spawn: bool,
}

impl<'a> Deref for OpPrinter<'a> {
    type Target = Printer<'a>;

    fn deref(&self) -> &Printer<'a> {
        &self.printer
    }
}

impl DerefMut for OpPrinter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.printer
    }
}

/// Why an op prints in generic form.
enum Generic<'a> {
    NoCustomForm,
    Failed(&'a str),
}

impl<'a> OpPrinter<'a> {
    pub(super) fn new(
        mut printer: Printer<'a>,
        ir: &'a Ir,
        naming: Naming<'a>,
        options: &'a PrintOptions,
    ) -> Self {
        let (default_dialect, inner_dialect) = ("builtin", "");
        printer.sizes = options.sizes;
        OpPrinter {
            printer,
            ir,
            naming,
            options,
            indentation: 0,
            default_dialect,
            inner_dialect,
            may_spawn: false,
            templates: Templates::default(),
        }
    }

    pub(super) fn into_printer(self) -> Printer<'a> {
        self.printer
    }

    pub(crate) fn ir(&self) -> &'a Ir {
        self.ir
    }

    /// Starts a line at the current indentation.
    pub(crate) fn newline(&mut self) {
        const START: &[u8; 16] = b"\n               ";
        let end = self.buffer.len() + 1 + self.indentation;
        // A copy of fixed size is the quickest.
        self.write_bytes(START);
        self.buffer.resize(end, b' ');
    }

    /// Changes the indentation of later lines by `levels` of two spaces.
    pub(crate) fn indent(&mut self, levels: isize) {
        self.indentation = self.indentation.saturating_add_signed(2 * levels);
    }

    pub(crate) fn print_value(&mut self, value: Value) {
        let start = self.buffer.len();
        self.naming.table().write_use(&mut self.printer, value);
        if let Some(recorded) = &mut self.templates.recorded {
            recorded.push((start..self.printer.buffer.len(), value));
        }
    }

    pub(crate) fn print_successor(&mut self, block: BlockId) {
        match self.naming.table().block_number(block) {
            Some(number) => self.print_block_number(number),
            None => self.write("^INVALIDBLOCK"),
        }
    }

    pub(super) fn print_block_number(&mut self, number: u32) {
        self.write("^bb");
        self.write_unsigned(u64::from(number));
    }

    /// Prints `items` with commas between them.
    pub(crate) fn print_list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.write(", ");
            }
            print(self, item);
        }
    }

    /// Prints `op` with its result names and its location.
    pub(super) fn print_op(&mut self, op: OpId) {
        self.print_op_naming(op, self.ir.results(op));
    }

    /// Prints `{ op }` for a region in which nothing else needs the names of the op's results.
    pub(crate) fn print_inline_region(&mut self, op: OpId) {
        let outer = std::mem::replace(&mut self.default_dialect, self.inner_dialect);
        self.write("{ ");
        with_stack(|| self.print_op_naming(op, &[]));
        self.write(" }");
        self.default_dialect = outer;
    }

    #[inline]
    fn print_op_naming(&mut self, op: OpId, results: &[Value]) {
        let ir = self.ir;
        let location = self
            .options
            .debug_info
            .then(|| ir.resolve_location(ir.location(op)));
        if self.is_collecting() {
            location.inspect(|&location| self.print_location(location));
            if self.may_need_aliases(op) {
                self.print_form(op, results, None);
            }
            return self.flush_if_full();
        }
        match self.custom_key(op) {
            Some(likeness) if self.print_from_template(op, results, Form::Custom, &likeness) => {}
            _ if !ir.is_flat(op) && ir.has_traits(op, Traits::ISOLATED_FROM_ABOVE) => {
                let outer = self.naming.enter(op);
                self.print_form(op, results, None);
                self.naming.leave(outer);
            }
            likeness => self.print_form(op, results, likeness),
        }
        if let Some(location) = location {
            self.write(" ");
            self.print_location(location);
        }
        self.flush_if_full();
    }

    /// Prints in generic form an op that is part of another op's custom form.
    pub(crate) fn print_wrapped_op(&mut self, op: OpId) {
        let outer = (!self.is_collecting()).then(|| self.naming.enter(op));
        self.print_generic_op(op);
        outer.into_iter().for_each(|outer| self.naming.leave(outer));
    }

    /// Whether anything but the op's location may take an alias.
    fn may_need_aliases(&self, op: OpId) -> bool {
        let ir = self.ir;
        let mut values = ir.operands(op).iter().chain(ir.results(op));
        let mut properties = ir.property_slots(op).iter().flatten();
        !ir.regions(op).is_empty()
            || ir.discardable_attributes(op).extent(ir).contextual
            || properties.any(|value| value.extent(ir).contextual)
            || values.any(|&value| ir.type_of(value).extent(ir).contextual)
    }

    /// Prints `op` without its location. With a `likeness`, its custom form becomes a template.
    fn print_form(&mut self, op: OpId, results: &[Value], likeness: Option<Likeness>) {
        let (ir, form) = (self.ir, self.choose_form(op));
        if let Err(Generic::Failed(condition)) = form
            && self.options.explain_generic
        {
            self.explain(condition);
        }
        self.naming
            .table()
            .write_results(&mut self.printer, results);
        let unpacks_bools = ir.has_traits(op, Traits::UNPACKED_BOOLS);
        let outer_unpacks = std::mem::replace(&mut self.printer.unpacks_bools, unpacks_bools);
        match form {
            Ok(inner_dialect) => {
                self.printer
                    .write(custom_name(ir.name(op), self.default_dialect));
                let outer = std::mem::replace(&mut self.inner_dialect, inner_dialect);
                match likeness {
                    Some(likeness) => {
                        self.print_and_record(op, Form::Custom, likeness, crate::engine::print_form)
                    }
                    None => crate::engine::print_form(self, op),
                }
                self.inner_dialect = outer;
            }
            Err(_) => self.print_generic_op(op),
        }
        self.printer.unpacks_bools = outer_unpacks;
    }

    /// For an op that prints in custom form, the default dialect of its regions.
    fn choose_form(&mut self, op: OpId) -> Result<&'a str, Generic<'a>> {
        let ir = self.ir;
        let definition = ir
            .definition(op)
            .filter(|definition| !self.options.generic && definition.has_format)
            .ok_or(Generic::NoCustomForm)?;
        if !definition.layout.conditions.is_empty() {
            self.fits(op, definition).map_err(Generic::Failed)?;
        }
        Ok(definition.default_dialect.as_deref().unwrap_or(""))
    }

    pub(super) fn explain(&mut self, condition: &str) {
        self.write("// generic form, because this does not hold:");
        for word in condition.split_whitespace() {
            self.write(" ");
            self.write(word);
        }
        self.newline();
    }

    /// Prints `op` in generic form, without its result names or its location.
    pub(crate) fn print_generic_op(&mut self, op: OpId) {
        // The parser learns no default dialect from a generic op.
        let outer = std::mem::take(&mut self.inner_dialect);
        if self.is_collecting() {
            self.collect_generic_op(op);
        } else {
            match self.template_key(op) {
                Some(likeness) if self.print_from_template(op, &[], Form::Generic, &likeness) => {}
                Some(likeness) => {
                    self.print_and_record(op, Form::Generic, likeness, Self::write_generic_op)
                }
                None => self.write_generic_op(op),
            }
        }
        self.inner_dialect = outer;
    }

    fn write_generic_op(&mut self, op: OpId) {
        let ir = self.ir;
        self.print_string(ir.name(op).as_bytes());
        self.write("(");
        self.print_list(ir.operands(op), |printer, &operand| {
            printer.print_value(operand)
        });
        self.write(")");
        if !ir.successors(op).is_empty() {
            self.write("[");
            self.print_list(ir.successors(op), |printer, &block| {
                printer.print_successor(block)
            });
            self.write("]");
        }
        self.print_properties(op);
        if !ir.regions(op).is_empty() {
            self.write(" (");
            self.print_generic_regions(op);
            self.write(")");
        }
        self.print_dictionary(self.discardable_entries(op));
        self.write(" : ");
        self.print_signature(op);
    }

    /// MLIR gives no alias to what only an unregistered op's properties hold.
    fn collect_generic_op(&mut self, op: OpId) {
        self.print_generic_regions(op);
        self.print_signature(op);
        let ir = self.ir;
        if let Some(properties) = ir.opaque_properties(op) {
            self.collect_passively(properties);
        }
        let mut entries: Vec<_> = self.property_entries(op).collect();
        entries.extend_from_slice(self.discardable_entries(op));
        entries.sort_by_key(|entry| entry.name.as_bytes(ir));
        self.print_dictionary(&entries);
    }

    fn print_generic_regions(&mut self, op: OpId) {
        self.print_list(self.ir.regions(op), |printer, &region| {
            printer.print_region(region, true, true, true);
        });
    }

    fn print_signature(&mut self, op: OpId) {
        let ir = self.ir;
        let types = |values: &'a [Value]| values.iter().map(move |&value| ir.type_of(value));
        self.print_function_type(types(ir.operands(op)), types(ir.results(op)));
    }

    fn discardable_entries(&self, op: OpId) -> &'a [NamedAttribute] {
        let dictionary = self.ir.discardable_attributes(op);
        dictionary.as_dictionary(self.ir).unwrap_or_default()
    }

    /// The properties that a registered op has.
    fn property_entries(&self, op: OpId) -> impl Iterator<Item = NamedAttribute> + use<'a> {
        let ir = self.ir;
        let names = ir.op_info(ir.op_name(op)).property_names.iter();
        let slots = names.zip(ir.property_slots(op));
        slots.filter_map(|(&name, &value)| {
            Some(NamedAttribute {
                name,
                value: value?,
            })
        })
    }

    /// Prints ` <{...}>`, if `op` has properties.
    pub(crate) fn print_properties(&mut self, op: OpId) {
        let ir = self.ir;
        let Some(&first) = ir.property_slots(op).iter().flatten().next() else {
            return;
        };
        if ir.is_registered(op) {
            self.write(" <{");
            self.print_list(self.property_entries(op), |printer, entry| {
                printer.print_entry(entry)
            });
            self.write("}>");
        } else {
            self.write(" <");
            self.print_attribute(first);
            self.write(">");
        }
    }

    /// Prints ` {...}`, unless there are no entries.
    pub(crate) fn print_dictionary(&mut self, entries: &[NamedAttribute]) {
        if !entries.is_empty() {
            self.write(" {");
            self.print_list(entries, |printer, &entry| printer.print_entry(entry));
            self.write("}");
        }
    }
}

/// The op's name in its custom form, among ops that leave out `default_dialect`.
#[inline]
pub(super) fn custom_name<'n>(name: &'n str, default_dialect: &str) -> &'n str {
    name.split_at_checked(default_dialect.len())
        .filter(|(dialect, _)| same_text(dialect, default_dialect))
        .and_then(|(_, rest)| rest.strip_prefix('.'))
        .filter(|mnemonic| stands_alone(mnemonic))
        .unwrap_or(name)
}

/// Whether a mnemonic reads as the start of an op without its dialect. The op before would take
/// `loc` and `attributes` for parts of its own.
#[inline]
fn stands_alone(mnemonic: &str) -> bool {
    mnemonic.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && !mnemonic.contains('.')
        && !matches!(mnemonic, "loc" | "attributes")
}
