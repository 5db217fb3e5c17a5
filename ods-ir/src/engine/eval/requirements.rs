//! Decides whether a custom form would read back as the same op, by comparisons alone.

use ods_program::{
    ArgumentType, Binding, Comparison, Count, Directive, Field, List, Requirement, Spelling, Tail,
    Test,
};

use crate::engine::CustomFields;
use crate::engine::eval::compatible::holds_compatibly;
use crate::engine::eval::constraints::{Accepts, member};
use crate::engine::eval::literal::Build;
use crate::engine::eval::numbers;
use crate::engine::eval::terms::{EvaluateEquation, EvaluateTerm, Fields, Types};
use crate::engine::eval::view::View;
use crate::engine::syntax::spelling::{can_write, write_spelled};
use crate::text::print::Printer;
use crate::{Attribute, AttributeKind, DYNAMIC, Ir, OpId, OpName, Traits};

/// Whether `op` fits its form, or the first condition that fails.
pub(crate) fn fits(ir: &Ir, op: OpId, shows_locations: bool) -> Result<(), &str> {
    let mut view = View::of_op(ir, op);
    view.shows_locations = shows_locations;
    view.check(&view.layout.conditions)
}

/// How many regions, each of one empty block, the parser gives an implicit terminator.
pub(crate) fn implied_regions(ir: &Ir, terminator: OpName) -> usize {
    let definition = ir.op_info(terminator).definition.as_deref();
    let regions = definition.map_or(&[][..], |definition| &definition.layout.regions);
    regions.iter().filter(|region| !region.variadic).count()
}

pub(crate) fn compare(
    of: &impl Fields,
    left: &Count,
    comparison: Comparison,
    right: &Count,
) -> bool {
    // Most conditions of a format compare a plain count with a number, and need no lists.
    let plain = |count: &Count| match *count {
        Count::Fixed(value) => Some(value),
        Count::Members(field) => of.member_count(field).ok().map(|count| count as i64),
        Count::Dictionary => Some(of.dictionary_len() as i64),
        _ => None,
    };
    match plain(left).and_then(|left| Some((left, plain(right)?))) {
        Some((left, right)) => comparison.holds(left, right),
        None => numbers::comparison(of, left, comparison, right) != Some(false),
    }
}

impl View<'_> {
    pub(crate) fn check<'r>(&self, conditions: &'r [Requirement]) -> Result<(), &'r str> {
        for Requirement { test, text } in conditions {
            match *test {
                Test::AnyOf(ref branches) => self.check_any(branches)?,
                Test::IfAnyPresent(ref fields, ref inner) if self.any_present(fields) => {
                    self.check(inner)?
                }
                Test::Items(ref lists, ref inner) => {
                    let mut view = self.clone();
                    view.start_items(lists).then_some(()).ok_or(&**text)?;
                    let mut index = 0;
                    while view.enter_item(lists, index) {
                        view.check(inner)?;
                        index += 1;
                    }
                }
                _ if self.passes(test) => {}
                _ => return Err(text),
            }
        }
        Ok(())
    }

    /// If no branch fits, gives the failure of the first one whose anchor is there.
    fn check_any<'r>(&self, branches: &'r [List<Requirement>]) -> Result<(), &'r str> {
        let mut reason = None;
        for branch in branches {
            let Err(failed) = self.check(branch) else {
                return Ok(());
            };
            let is_anchor = |Requirement { test, text }: &Requirement| {
                matches!(test, Test::Present(_) | Test::AnyPresent(_)) && *text == failed
            };
            let explains = !branch.first().is_some_and(is_anchor);
            if !matches!(reason, Some((true, _))) {
                reason = Some((explains, failed));
            }
        }
        reason.map_or(Ok(()), |(_, failed)| Err(failed))
    }

    pub(crate) fn any_present(&self, fields: &[Field]) -> bool {
        fields.iter().any(|&field| self.is_present(field))
    }

    /// Whether the test holds whatever the dynamic numbers are, and whatever a missing hook would say.
    fn is_certain(&self, test: &Test) -> bool {
        match test {
            Test::Compare(left, sign, right) => {
                numbers::comparison(self, left, *sign, right) == Some(true)
            }
            Test::Satisfies(_, of_type) if of_type.is_uncertain(&self.env) => false,
            Test::AttributeSatisfies(index, of_attribute)
                if of_attribute.is_uncertain(&self.env) || self.attribute(*index).is_none() =>
            {
                false
            }
            _ => self.passes(test),
        }
    }

    pub(crate) fn passes(&self, test: &Test) -> bool {
        let ctx = self.ctx();
        match *test {
            Test::Present(field) => self.is_present(field),
            Test::AnyPresent(ref fields) => self.any_present(fields),
            Test::Absent(field) => !self.is_present(field),
            Test::Readable(index) => self.attribute(index).is_some(),
            Test::Is(index, ref literal) => self.attribute(index) == Some(literal.build(&self.env)),
            Test::Types(ref equation) => equation.holds(self),
            Test::Compare(ref left, comparison, ref right) => {
                compare(self, left, comparison, right)
            }
            Test::Agree(ref lists) => numbers::common(self, lists).is_ok(),
            Test::Compatible(ref equation) => holds_compatibly(equation, self),
            Test::Satisfies(ref list, ref test) => list
                .types(self, 0)
                .is_ok_and(|types| types.iter().all(|&ty| test.accepts(&self.env, ty))),
            Test::AttributeSatisfies(index, ref test) => self
                .attribute(index)
                .is_none_or(|value| test.accepts(&self.env, value)),
            Test::When(ref guards, ref test) => {
                !guards.iter().all(|guard| self.is_certain(guard)) || self.passes(test)
            }
            Test::NoLeadingFunction(ref list) => list
                .types(self, 0)
                .is_ok_and(|types| types.first().is_none_or(|ty| ty.as_function(ctx).is_none())),
            Test::Writable(index, ref spelling, members) => {
                self.attribute(index).is_none_or(|value| {
                    let is_writable = |&value: &Attribute| {
                        can_write(spelling, &self.env, value, self.is_item_member(index))
                    };
                    match value.as_array(ctx) {
                        Some(list) if members => list.iter().all(is_writable),
                        _ => is_writable(&value),
                    }
                })
            }
            Test::Mixed(operand, index) => {
                let sizes = self
                    .attribute(index)
                    .and_then(|sizes| sizes.as_i64_array(ctx));
                let dynamic = sizes.map(|sizes| sizes.iter().filter(|&&s| s == DYNAMIC).count());
                dynamic == Some(self.values(Field::Operand(operand)).len())
            }
            Test::Complete(index) => {
                let (ir, op) = self.op();
                let has_block = |&region| ir.entry_block(region).is_some();
                !ir.has_traits(op, Traits::SINGLE_BLOCK)
                    || self.regions(Some(index)).iter().all(has_block)
            }
            Test::Arguments(region, ref bindings) => self.has_arguments(region, bindings).is_some(),
            Test::Wrapped(region) => self
                .wrapped_op(region)
                .is_some_and(|inner| self.shares_location(inner)),
            Test::Applies(region, ref ty) => self.applied_op(region, ty).is_some(),
            Test::Shadows(region, source) => self.shadows(region, source),
            Test::Signature(signature) => self.fits_signature(signature),
            Test::Directive(ref directive) => self.can_write(directive),
            Test::Custom(hook, ref fields) => self
                .env
                .custom(hook)
                .is_some_and(|hook| (hook.fits)(&CustomFields::new(self.clone(), fields))),
            Test::ContinuesOp(ref tail, starts_line) => self.continues_op(tail, starts_line),
            Test::AnyOf(_) | Test::IfAnyPresent(..) | Test::Items(..) => true,
        }
    }

    fn can_write(&self, directive: &Directive) -> bool {
        match *directive {
            Directive::Affine(form, map, operand) => self.fits_affine(form, map, operand),
            Directive::Bounds(bounds) => self.fits_bounds(bounds).is_some(),
            Directive::Filled(index, value, like) => self.is_filled(index, value, like),
            Directive::Elements(index, ty) => self.fits_elements(index, ty),
            Directive::Cases(values, regions) => {
                self.member_count(Field::Attribute(values))
                    == self.member_count(Field::Region(regions))
            }
            // The others have tests of their own, or need none.
            _ => true,
        }
    }

    /// Whether the parser would take the tail for a part of this op.
    fn continues_op(&self, tail: &Tail, starts_line: bool) -> bool {
        let ctx = self.ctx();
        let is_clear = |word: &str| !((starts_line || word.contains('.')) && ctx.may_name_op(word));
        let (index, spelling) = match tail {
            Tail::Keyword(word) => return is_clear(word),
            Tail::Attribute(index, spelling) => (*index, spelling),
        };
        let is_list = self.layout.attributes[index].list && !self.is_item_member(index);
        let first = match self.attribute(index) {
            Some(list) if is_list => member(ctx, list, 0),
            whole => whole,
        };
        first.is_none_or(|value| match value.kind(ctx) {
            AttributeKind::Location(_) => false,
            _ if *spelling == Spelling::Full && !starts_line => true,
            _ => {
                let text = Printer::text_of(ctx, |printer| {
                    write_spelled(spelling, &self.env, printer, value)
                });
                let (text, in_word) = (text.trim_start(), |c: char| {
                    c.is_ascii_alphanumeric() || "_$.".contains(c)
                });
                !text.starts_with("loc(")
                    && is_clear(&text[..text.find(|c| !in_word(c)).unwrap_or(text.len())])
            }
        })
    }

    /// Whether the region's entry arguments are exactly those that `bindings` name.
    fn has_arguments(&self, region: usize, bindings: &[Binding]) -> Option<()> {
        let (ir, region) = self.region(region)?;
        let mut arguments = ir
            .entry_block(region)
            .map_or(&[][..], |entry| ir.arguments(entry))
            .iter();
        let mut view = self.clone();
        for Binding { lists, sources } in bindings {
            view.start_items(lists).then_some(())?;
            let mut index = 0;
            while view.enter_item(lists, index) {
                index += 1;
                for source in sources {
                    let (ty, mut wanted) = (ir.type_of(*arguments.next()?), Types::new());
                    match source {
                        ArgumentType::Field(field) => view.value_types(*field, &mut wanted).ok()?,
                        ArgumentType::Fixed(term) => wanted.push(term.fixed(&self.env)),
                        ArgumentType::Written => {}
                    }
                    wanted.iter().all(|&wanted| wanted == ty).then_some(())?;
                }
            }
        }
        arguments.next().is_none().then_some(())
    }

    /// The region's one op, if all that follows is a terminator that passes its results on.
    fn wrapped_op(&self, region: usize) -> Option<OpId> {
        let (ir, region) = self.region(region)?;
        let block = ir.only_block(region)?;
        let (inner, last) = (ir.first_op(block)?, ir.last_op(block)?);
        let wraps = ir.next_op(inner) == Some(last)
            && ir.arguments(block).is_empty()
            && ir.operands(last) == ir.results(inner)
            && self.is_plain_terminator(last);
        wraps.then_some(inner)
    }

    fn shares_location(&self, inner: OpId) -> bool {
        let (ir, op) = self.op();
        let is_shared = |other| ir.same_location(ir.location(inner), ir.location(other));
        is_shared(op) && ir.next_op(inner).is_some_and(is_shared)
    }

    /// Whether `last` is the implicit terminator as the parser makes it, operands aside.
    pub(crate) fn is_plain_terminator(&self, last: OpId) -> bool {
        let (ir, op) = self.op();
        let defaults = &ir.op_info(ir.op_name(last)).property_defaults;
        let is_empty_block = |&region| {
            let block = ir.only_block(region);
            block
                .is_some_and(|block| ir.first_op(block).is_none() && ir.arguments(block).is_empty())
        };
        ir.op_info(ir.op_name(op)).implicit_terminator == Some(ir.op_name(last))
            && ir.discardable_attributes(last) == Attribute::EMPTY_DICTIONARY
            && ir.property_slots(last).iter().eq(defaults.iter())
            && ir.results(last).is_empty()
            && ir.regions(last).iter().all(is_empty_block)
            && ir.regions(last).len() == implied_regions(ir, ir.op_name(last))
            && ir.successors(last).is_empty()
    }
}
