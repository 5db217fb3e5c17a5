//! The directives that write the region of a reduction or a loop, both ways: `applies`, `paired` and `shadowed`.

use ods_program::{Arity, Length, Term};

use crate::engine::eval::parts::Unfinished;
use crate::engine::eval::terms::{EvaluateTerm, Fields};
use crate::engine::eval::view::View;
use crate::engine::parse::NamedArgument;
use crate::engine::{FormParser, FormPrinter};
use crate::text::parse::{ParseResult, TokenKind};
use crate::{Attribute, Context, Ir, Location, Names, NewOp, OpId, OpName, Traits, Value};

/// Whether `applies`, in the op called `outer`, can name the op `inner`.
fn can_apply(ctx: &Context, outer: OpName, inner: OpName) -> bool {
    let info = ctx.op_info(inner);
    info.traits.contains(Traits::COMMUTATIVE)
        && inner.dialect(ctx) == outer.dialect(ctx)
        && info.definition.as_deref().is_some_and(|definition| {
            let layout = &definition.layout;
            (
                layout.operands.len(),
                layout.results.len(),
                layout.regions.len(),
            ) == (2, 1, 0)
                && layout
                    .operands
                    .iter()
                    .all(|operand| operand.arity == Arity::Single)
        })
}

impl<'v> View<'v> {
    fn entry_arguments(&self, region: usize) -> &'v [Value] {
        let (ir, op) = self.op();
        crate::engine::access::arguments_from(ir, op, region, 0)
    }

    /// The one op of a region that is just as `applies` would make it.
    pub(crate) fn applied_op(&self, region: usize, ty: &Term) -> Option<OpId> {
        let ((ir, op), arguments) = (self.op(), self.entry_arguments(region));
        let block = ir.only_block(self.region(region)?.1)?;
        let (inner, last) = (ir.first_op(block)?, ir.last_op(block)?);
        let [ty] = ty.types(self, 0).ok()?[..] else {
            return None;
        };
        let is_here = |other| ir.same_location(ir.location(op), ir.location(other));
        let is_plain = ir.next_op(inner) == Some(last)
            && can_apply(ir, ir.op_name(op), ir.op_name(inner))
            && ir.operands(inner) == arguments
            && ir.operands(last) == ir.results(inner)
            && arguments
                .iter()
                .chain(ir.results(inner))
                .all(|&value| ir.type_of(value) == ty)
            && ir.discardable_attributes(inner) == Attribute::EMPTY_DICTIONARY
            && ir
                .property_slots(inner)
                .iter()
                .eq(ir.op_info(ir.op_name(inner)).property_defaults.iter())
            && self.is_plain_terminator(last)
            && (!self.shows_locations || is_here(inner) && is_here(last));
        is_plain.then_some(inner)
    }

    /// Whether the arguments of two regions have the same types and get the same names.
    pub(crate) fn shadows(&self, region: usize, source: usize) -> bool {
        let ((ir, op), mut hints) = (self.op(), Names::default());
        if let Some(hook) = ir
            .definition(op)
            .and_then(|definition| definition.code.names)
        {
            hook(ir, op, &mut hints);
        }
        // Sibling regions are named from one starting point, so the same hints give the same names.
        let described = |region: usize| {
            let block = ir.only_block(self.region(region)?.1)?;
            let own = hints
                .iter()
                .filter(|&(value, _)| is_argument_of(ir, value, block));
            let own = own.map(|(value, hint)| (ir.value_index(value), hint));
            Some((ir.types_of(ir.arguments(block)), Vec::from_iter(own)))
        };
        described(region).is_some_and(|own| Some(own) == described(source))
    }
}

fn is_argument_of(ir: &Ir, value: Value, block: crate::BlockId) -> bool {
    ir.defining_op(value).is_none() && ir.defining_block(value) == Some(block)
}

impl<'a> FormParser<'_, 'a> {
    /// Reads the name of an op. The region is made by `finish_applied`.
    pub fn applies(&mut self, region: usize, ty: &'a Term) -> ParseResult {
        let (ctx, offset) = (self.context(), self.text().offset());
        let name = ctx.intern_op_name(self.text().parse_keyword()?);
        if !can_apply(ctx, self.op().1.name, name) {
            let dialect = self.op().1.name.dialect(ctx);
            return Err(self.error_at(
                offset,
                format_args!(
                    "expected a commutative op of '{dialect}' with two operands and one result"
                ),
            ));
        }
        self.state.applied.push((region, ty, name));
        Ok(())
    }

    /// Makes the regions that `applies` stands for, now that their types are known.
    #[cold]
    pub(crate) fn finish_applied(&mut self) -> ParseResult {
        while let Some((index, ty, name)) = self.state.applied.pop() {
            let so_far = Unfinished {
                parts: &self.state.parts,
                env: &self.state.env,
                ir: None,
            };
            let Ok(&[ty]) = ty.types(&so_far, 0).as_deref() else {
                return Err(self.error(format_args!(
                    "needs one type to apply '{}' to",
                    name.as_str(self.context())
                )));
            };
            let (parser, pending) = self.op();
            let (ir, location) = (&mut *parser.ir, Location::from_offset(pending.offset));
            let (region, block) = (ir.create_region(), ir.create_block());
            ir.append_block(region, block);
            let (arguments, types) = ([(); 2].map(|()| ir.add_argument(block, ty, location)), [ty]);
            let new = NewOp::new(name)
                .location(location)
                .operands(&arguments)
                .result_types(&types);
            let inner = ir.create_last_op(block, &new);
            let results = [ir.results(inner)[0]];
            let terminator = self.append_terminator(block, &results);
            self.op().1.shares_location.extend([inner, terminator]);
            self.state.parts.add_region(Some(index), region);
        }
        Ok(())
    }

    /// Reads `(%a: t, %c: t) (%b: t, %d: t) { ... }`, whose arguments are `%a, %b, %c, %d`.
    pub fn paired(&mut self, region: usize) -> ParseResult {
        loop {
            self.punctuation(TokenKind::LeftParen)?;
            for (rank, after) in [TokenKind::Comma, TokenKind::RightParen]
                .into_iter()
                .enumerate()
            {
                let name = self.ops().parse_defined_name()?;
                self.punctuation(TokenKind::Colon)?;
                let (ty, location) = (
                    Some(self.text().parse_type()?),
                    self.ops().parse_optional_location()?,
                );
                self.state.arguments.push(NamedArgument {
                    region,
                    rank,
                    name,
                    ty,
                    source: None,
                    location,
                });
                self.punctuation(after)?;
            }
            if !self.text().at(TokenKind::LeftParen) {
                return self.region(Some(region));
            }
        }
    }

    pub fn shadowed(&mut self, region: usize, source: usize) -> ParseResult {
        let named = self
            .state
            .arguments
            .iter()
            .filter(|argument| argument.region == source);
        let copies = Vec::from_iter(named.map(|&argument| NamedArgument { region, ..argument }));
        self.state.arguments.extend(copies);
        self.region(Some(region))
    }
}

impl FormPrinter<'_, '_> {
    pub fn applies(&mut self, region: usize, _: &Term) {
        let (ir, op) = self.view.op();
        let block = ir.entry_block(ir.regions(op)[region]);
        if let Some(inner) = block.and_then(|block| ir.first_op(block)) {
            self.text(ir.name(inner));
        }
    }

    pub fn paired(&mut self, region: usize) {
        let arguments = self.view.entry_arguments(region);
        let (first, second) = arguments.split_at(arguments.len() / 2);
        for (&first, &second) in first.iter().zip(second) {
            self.text("(");
            self.ops().print_list([first, second], |printer, argument| {
                printer.print_argument(argument, &[])
            });
            self.text(") ");
        }
        self.text(" ");
        self.name_arguments(region, arguments.len());
        self.regions(Some(region), &Length::One, true);
    }

    pub fn shadowed(&mut self, region: usize, _: usize) {
        self.name_arguments(region, self.view.entry_arguments(region).len());
        self.regions(Some(region), &Length::One, true);
    }
}
