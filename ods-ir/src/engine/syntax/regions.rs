//! The directives `args`, `cases` and `inline-region`, both ways.

use ods_program::{EntryArgument, Field};

use crate::engine::access::{arguments_from, read};
use crate::engine::eval::terms::Fields;
use crate::engine::eval::view::View;
use crate::engine::{FormParser, FormPrinter};
use crate::text::parse::{ParseResult, TokenKind};
use crate::{Attribute, OpId, RegionId, Traits};

impl View<'_> {
    /// The one op that says all about a region: a lone terminator, or else the op whose results a
    /// plain terminator passes on.
    fn inline_op(&self, region: RegionId) -> Option<OpId> {
        let ir = self.op().0;
        let block = ir
            .only_block(region)
            .filter(|&block| ir.arguments(block).is_empty())?;
        let (first, last) = (ir.first_op(block)?, ir.last_op(block)?);
        let results = ir.results(first);
        let is_implied = ir.next_op(first) == Some(last)
            && ir.operands(last) == results
            && results.iter().all(|&result| ir.has_one_use(result))
            && self.is_plain_terminator(last);
        (is_implied || first == last && results.is_empty()).then_some(first)
    }
}

impl FormParser<'_, '_> {
    pub fn arguments(&mut self, argument: &EntryArgument, _: Field) -> ParseResult {
        let mut more = self.text().at(TokenKind::PercentIdentifier);
        while more {
            self.argument(argument)?;
            let text = self.text();
            more = text.peek().kind == TokenKind::PercentIdentifier && text.eat(TokenKind::Comma);
        }
        Ok(())
    }

    pub fn cases(&mut self, index: usize, regions: usize) -> ParseResult {
        let mut values = Vec::new();
        while self.text().eat_keyword("case") {
            let offset = self.text().offset();
            let value = i64::try_from(self.text().parse_integer()?);
            values.push(value.map_err(|_| self.error_at(offset, "integer value too large"))?);
            self.region(Some(regions))?;
        }
        self.store(index, Attribute::i64_array(self.context(), &values))
    }

    pub fn inline_region(&mut self, index: usize) -> ParseResult {
        let region = self.ops().parse_region(&[], false)?;
        let ir = &*self.ops().ir;
        if let Some(block) = ir.only_block(region)
            && let Some(only) = ir.first_op(block)
            && ir.next_op(only).is_none()
            && !ir.has_traits(only, Traits::TERMINATOR)
        {
            let results = ir.results(only).to_vec();
            let terminator = self.append_terminator(block, &results);
            self.op().1.shares_location.push(terminator);
        }
        self.complete(region);
        self.state.parts.add_region(Some(index), region);
        Ok(())
    }
}

impl FormPrinter<'_, '_> {
    pub fn arguments(&mut self, argument: &EntryArgument, list: Field) {
        let (count, (ir, op)) = (self.view.member_count(list).unwrap_or(0), self.view.op());
        let first = self.name_arguments(argument.region, count);
        let arguments = arguments_from(ir, op, argument.region, first)
            .iter()
            .take(count);
        self.ops()
            .print_list(arguments, |printer, &value| printer.print_value(value));
    }

    pub fn cases(&mut self, index: usize, regions: usize) {
        let (ir, op) = self.view.op();
        let values = self
            .view
            .attribute(index)
            .map_or(&[][..], |values| read::i64_array(ir, values));
        let labels_empty_block = !ir.has_traits(op, Traits::SINGLE_BLOCK);
        for (&value, &region) in values.iter().zip(self.view.regions(Some(regions))) {
            let printer = self.ops();
            printer.newline();
            printer.write("case ");
            printer.write_integer(value);
            printer.write(" ");
            printer.print_region(region, true, true, labels_empty_block);
        }
    }

    pub fn inline_region(&mut self, index: usize) {
        for &region in self.view.regions(Some(index)) {
            match self.view.inline_op(region) {
                Some(op) => self.ops().print_inline_region(op),
                None => self.ops().print_region(region, true, true, false),
            }
        }
    }
}
