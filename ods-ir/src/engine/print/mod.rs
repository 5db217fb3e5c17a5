//! Writes the directives of a custom form.
//!
//! Invariant: the form's conditions hold, so nothing here checks or fails. Spaces are in the
//! steps, but for the one before a dictionary.

mod steps;

use ods_program::{EntryArgument, Field, Length, Link, Requirement, Spelling};
use smallvec::SmallVec;

use crate::engine::access::read;
use crate::engine::eval::terms::Fields;
use crate::engine::eval::view::{Lists, View};
use crate::engine::syntax::spelling::write_spelled;
use crate::text::print::{OpPrinter, Printer};
use crate::{DYNAMIC, OpId, Traits, Value};

/// Writes the custom form of an op, a type or an attribute.
pub struct FormPrinter<'p, 'a> {
    output: Output<'p, 'a>,
    pub(crate) view: View<'p>,
    /// Whether the outer `<` and `>` are left out.
    inner: bool,
    /// For each region whose entry arguments the form names, how many it has named.
    named_arguments: SmallVec<[(usize, usize); 2]>,
    /// The attributes that `attr-dict` prints although it would leave them out.
    pub(crate) explicit: Vec<usize>,
}

enum Output<'p, 'a> {
    Op(&'p mut OpPrinter<'a>),
    Parameters(&'p mut Printer<'a>),
}

/// Writes the custom form of `op`, after its name.
pub(crate) fn print_form(printer: &mut OpPrinter<'_>, op: OpId) {
    let ir = printer.ir();
    if let Some(definition) = ir.definition(op) {
        let mut view = View::of_op(ir, op);
        view.shows_locations = printer.shows_locations();
        FormPrinter::new(Output::Op(printer), view, false)
            .run(definition.code.print, &definition.steps.print);
    }
}

impl<'p, 'a> FormPrinter<'p, 'a> {
    #[inline]
    fn new(output: Output<'p, 'a>, view: View<'p>, inner: bool) -> Self {
        Self {
            output,
            view,
            inner,
            named_arguments: SmallVec::new(),
            explicit: Vec::new(),
        }
    }

    pub(crate) fn of_parameters(printer: &'p mut Printer<'a>, view: View<'p>, inner: bool) -> Self {
        Self::new(Output::Parameters(printer), view, inner)
    }

    pub(crate) fn reborrow(&mut self) -> FormPrinter<'_, 'a> {
        let output = match &mut self.output {
            Output::Op(printer) => Output::Op(printer),
            Output::Parameters(printer) => Output::Parameters(printer),
        };
        FormPrinter::new(output, self.view.clone(), self.inner)
    }

    #[inline]
    pub(crate) fn out(&mut self) -> &mut Printer<'a> {
        match &mut self.output {
            Output::Op(printer) => printer,
            Output::Parameters(printer) => printer,
        }
    }

    pub(crate) fn out_ref(&self) -> &Printer<'a> {
        match &self.output {
            Output::Op(printer) => printer,
            Output::Parameters(printer) => printer,
        }
    }

    /// The checker allows what calls this only in an op's form.
    #[inline]
    pub(crate) fn ops(&mut self) -> &mut OpPrinter<'a> {
        match &mut self.output {
            Output::Op(printer) => printer,
            Output::Parameters(_) => unreachable!("only an op has values, regions and successors"),
        }
    }

    pub fn holds(&self, conditions: &[Requirement]) -> bool {
        self.view.check(conditions).is_ok()
    }

    #[inline]
    pub fn text(&mut self, text: &str) {
        self.out().write(text);
    }

    /// One of the outer `<` and `>`.
    pub fn bracket(&mut self, text: &str) {
        if !self.inner {
            self.text(text);
        }
    }

    pub fn newline(&mut self, indented: bool) {
        match &mut self.output {
            Output::Op(printer) => {
                printer.indent(isize::from(indented));
                printer.newline();
                printer.indent(-isize::from(indented));
            }
            Output::Parameters(printer) => printer.write(" "),
        }
    }

    /// Writes each value of a field, in parentheses by group if it has groups.
    fn each_value(&mut self, field: Field, write: impl Fn(&mut OpPrinter<'a>, &Value) + Copy) {
        if let Some(value) = self.view.placed_value(field) {
            return write(self.ops(), &value);
        }
        let Some(groups) = self.view.groups(field) else {
            let values = self.view.values(field);
            return self.ops().print_list(values, write);
        };
        self.ops().print_list(groups, |printer, group| {
            printer.write("(");
            printer.print_list(group, write);
            printer.write(")");
        });
    }

    pub fn operands(&mut self, field: Field, _: &Length) {
        self.each_value(field, |printer, &value| printer.print_value(value));
    }

    pub fn types(&mut self, field: Field, _: &Length) {
        let ir = self.view.op().0;
        self.each_value(field, |printer, &value| {
            printer.print_type(ir.type_of(value))
        });
    }

    pub fn stripped_type(&mut self, field: Field, form: Link) {
        let form = self.view.env.form(form);
        let ir = self.view.op().0;
        self.each_value(field, |printer, &value| {
            form.write_stripped_type(printer, ir.type_of(value))
        });
    }

    pub fn functional_type(&mut self, inputs: Field, results: Field) {
        let ir = self.view.op().0;
        let types = |field| {
            self.view
                .values(field)
                .iter()
                .map(|&value| ir.type_of(value))
        };
        let (inputs, results) = (types(inputs), types(results));
        self.out().print_function_type(inputs, results);
    }

    pub fn attribute(&mut self, index: usize, spelling: &Spelling) {
        if let Some(value) = self.view.attribute(index) {
            let env = self.view.env;
            write_spelled(spelling, &env, self.out(), value);
        }
    }

    pub fn list(&mut self, index: usize, spelling: &Spelling, _: &Length) {
        self.members(index, spelling);
    }

    fn members(&mut self, index: usize, spelling: &Spelling) {
        let (env, ctx) = (self.view.env, self.view.ctx());
        let members = self
            .view
            .attribute(index)
            .map_or(&[][..], |list| read::array(ctx, list));
        self.out().print_list(members, |printer, &member| {
            write_spelled(spelling, &env, printer, member)
        });
    }

    /// Writes `name = value, ...` for the entries that the parser could not supply.
    pub fn named_entries(&mut self, entries: &[(usize, Spelling)], bare: bool) {
        let mut separator = "";
        for &(index, ref spelling) in entries {
            let field = &self.view.layout.attributes[index];
            if !self.view.is_present(Field::Attribute(index)) {
                continue;
            }
            for text in [std::mem::replace(&mut separator, ", "), &field.name, " = "] {
                self.text(text);
            }
            if field.list && bare && !matches!(spelling, Spelling::Dimensions) {
                self.members(index, spelling);
            } else if field.list && !matches!(spelling, Spelling::Full | Spelling::Dimensions) {
                self.text("[");
                self.members(index, spelling);
                self.text("]");
            } else {
                self.attribute(index, spelling);
            }
        }
    }

    pub fn mixed(&mut self, operand: usize, index: usize) {
        let (ctx, mut values) = (
            self.view.ctx(),
            self.view.values(Field::Operand(operand)).iter(),
        );
        let sizes = self
            .view
            .attribute(index)
            .map_or(&[][..], |sizes| read::i64_array(ctx, sizes));
        self.ops().print_list(sizes, |printer, &size| {
            match (size == DYNAMIC).then(|| values.next()) {
                Some(Some(&value)) => printer.print_value(value),
                _ => printer.write_integer(size),
            }
        });
    }

    pub fn dictionary(&mut self, keyword: bool) {
        let mut entries = self.view.dictionary();
        for &index in &self.explicit {
            self.view.add_entry(entries.to_mut(), index);
        }
        if entries.is_empty() {
            return;
        }
        if keyword {
            self.text(" attributes");
        }
        self.ops().print_dictionary(&entries);
    }

    pub fn properties(&mut self) {
        let (ctx, mut entries) = (self.view.ctx(), self.view.unwritten_properties());
        // As in ODS, the space is there even if nothing follows it.
        self.text(" ");
        if !entries.is_empty() {
            entries.sort_by_key(|entry| entry.name.as_bytes(ctx));
            self.text("<{");
            self.out().print_list(entries, Printer::print_entry);
            self.text("}>");
        }
    }

    /// Writes a region field, or with `None` all regions.
    pub fn regions(&mut self, index: Option<usize>, _: &Length, terminated: bool) {
        let (view, (ir, op)) = (self.view.clone(), self.view.op());
        let is_named = self
            .named_arguments
            .iter()
            .any(|&(region, count)| Some(region) == index && count > 0);
        // An empty entry block needs its label, unless the parser would make the block anyway.
        let is_implied = is_named || ir.has_traits(op, Traits::SINGLE_BLOCK);
        self.ops()
            .print_list(view.regions(index), |printer, &region| {
                let last = ir.entry_block(region).and_then(|entry| ir.last_op(entry));
                let is_bare = |last| ir.operands(last).is_empty() && view.is_plain_terminator(last);
                printer.print_region(
                    region,
                    !is_named,
                    terminated || !last.is_some_and(is_bare),
                    !is_implied,
                );
            });
    }

    pub fn wrapped(&mut self, index: usize) {
        let inner = self
            .view
            .region(index)
            .and_then(|(ir, region)| ir.first_op(ir.entry_block(region)?));
        if let Some(inner) = inner {
            self.ops().print_wrapped_op(inner);
        }
    }

    /// Writes a successor field, or with `None` all successors.
    pub fn successors(&mut self, index: Option<usize>, _: &Length) {
        let blocks = self.view.successors(index);
        self.ops()
            .print_list(blocks, |printer, &block| printer.print_successor(block));
    }

    /// Counts `count` more of a region's entry arguments as named, and gives the first one's index.
    pub(crate) fn name_arguments(&mut self, region: usize, count: usize) -> usize {
        if let Some((_, named)) = self
            .named_arguments
            .iter_mut()
            .find(|entry| entry.0 == region)
        {
            return std::mem::replace(named, *named + count);
        }
        self.named_arguments.push((region, count));
        0
    }

    /// Writes a region's next entry argument.
    pub fn argument(&mut self, directive: &EntryArgument) {
        let EntryArgument { region, typed, .. } = *directive;
        let (position, (ir, op)) = (self.name_arguments(region, 1), self.view.op());
        match crate::engine::access::arguments_from(ir, op, region, position).first() {
            Some(&argument) if typed => self.ops().print_argument(argument, &[]),
            Some(&argument) => {
                self.ops().print_value(argument);
                if directive.located {
                    self.ops().print_location_of(argument);
                }
            }
            None => {}
        }
    }

    /// Moves on to item `next` of `lists`, if there is one, after a separator if one was `written`.
    pub fn item(
        &mut self,
        lists: Lists<'_>,
        next: &mut usize,
        written: &mut bool,
        separator: &str,
    ) -> bool {
        if *next == 0 {
            self.view.start_items(lists);
        }
        if !self.view.enter_item(lists, *next) {
            return false;
        }
        *next += 1;
        if std::mem::replace(written, true) {
            self.text(separator);
        }
        true
    }
}
