//! Decides whether a custom form would read back as the same op, by comparisons alone.

use super::terms::{Subject, Types};
use super::view::View;
use super::{Count, CustomFields, Equation, Field, Lists, Literal, Signature, Spelling, Term};
use crate::{Attribute, DYNAMIC, Ir, OpId, Traits};

/// A test, and how the spec would say it.
#[derive(Debug)]
pub struct Condition(pub Test, pub &'static str);

#[derive(Debug)]
pub enum Test {
    Present(Field),
    AnyPresent(&'static [Field]),
    Absent(Field),
    Readable(usize),
    Is(usize, Literal),
    Types(Equation),
    Compare(Count, Comparison, Count),
    NoLeadingFunction(Term),
    /// The spelling can write the attribute, or with `true` each of its members.
    Writable(usize, Spelling, bool),
    /// The array has a placeholder for each value of the operand.
    Mixed(usize, usize),
    /// The parser would add no block to the regions.
    Complete(usize),
    Arguments(usize, &'static [Binding]),
    Wrapped(usize),
    Signature(&'static Signature),
    AnyOf(&'static [&'static [Condition]]),
    IfAnyPresent(&'static [Field], &'static [Condition]),
    Items(Lists, &'static [Condition]),
    Custom(fn(&CustomFields<'_>) -> bool, &'static [Field]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// Where a block argument's type comes from.
#[derive(Debug)]
pub enum ArgumentType {
    Field(Field),
    Fixed(Term),
    Written,
}

/// Block arguments that each item names; with no lists, that the form names once.
#[derive(Debug)]
pub struct Binding(pub Lists, pub &'static [ArgumentType]);

/// Whether `op` fits its form, or the first condition that fails.
pub fn fits(ir: &Ir, op: OpId) -> Result<(), &'static str> {
    let view = View::of_op(ir, op);
    view.check(view.layout.conditions)
}

pub(crate) fn compare(
    of: &impl Subject,
    left: &Count,
    comparison: Comparison,
    right: &Count,
) -> bool {
    let (Ok(left), Ok(right)) = (left.value(of), right.value(of)) else {
        return false;
    };
    match comparison {
        Comparison::Equal => left == right,
        Comparison::NotEqual => left != right,
        Comparison::Less => left < right,
        Comparison::AtMost => left <= right,
        Comparison::Greater => left > right,
        Comparison::AtLeast => left >= right,
    }
}

impl View<'_> {
    pub(crate) fn check(&self, conditions: &[Condition]) -> Result<(), &'static str> {
        for Condition(test, text) in conditions {
            match *test {
                Test::AnyOf(branches) => self.check_any(branches)?,
                Test::IfAnyPresent(fields, inner) if self.any_present(fields) => {
                    self.check(inner)?
                }
                Test::Items(lists, inner) => {
                    let mut view = self.clone();
                    view.start_items(lists).then_some(()).ok_or(*text)?;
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
    fn check_any(&self, branches: &[&[Condition]]) -> Result<(), &'static str> {
        let mut reason = None;
        for branch in branches {
            let Err(failed) = self.check(branch) else {
                return Ok(());
            };
            let is_anchor = |Condition(test, text): &Condition| {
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

    fn passes(&self, test: &Test) -> bool {
        let ctx = self.ctx();
        match *test {
            Test::Present(field) => self.is_present(field),
            Test::AnyPresent(fields) => self.any_present(fields),
            Test::Absent(field) => !self.is_present(field),
            Test::Readable(index) => self.attribute(index).is_some(),
            Test::Is(index, ref literal) => self.attribute(index) == Some(literal.build(ctx)),
            Test::Types(ref equation) => equation.holds(self),
            Test::Compare(ref left, comparison, ref right) => {
                compare(self, left, comparison, right)
            }
            Test::NoLeadingFunction(ref list) => list
                .types(self, 0)
                .is_ok_and(|types| types.first().is_none_or(|ty| ty.as_function(ctx).is_none())),
            Test::Writable(index, ref spelling, members) => {
                self.attribute(index).is_none_or(|value| {
                    let can_write = |&value: &Attribute| {
                        spelling.can_write(ctx, value, self.is_item_member(index))
                    };
                    match value.as_array(ctx) {
                        Some(list) if members => list.iter().all(can_write),
                        _ => can_write(&value),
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
            Test::Arguments(region, bindings) => self.has_arguments(region, bindings).is_some(),
            Test::Wrapped(region) => self
                .wrapped_op(region)
                .is_some_and(|inner| self.shares_location(inner)),
            Test::Signature(signature) => signature.fits(self),
            Test::Custom(fits, fields) => fits(&CustomFields::new(self.clone(), fields)),
            Test::AnyOf(_) | Test::IfAnyPresent(..) | Test::Items(..) => true,
        }
    }

    /// Whether the region's entry arguments are exactly those that `bindings` name.
    fn has_arguments(&self, region: usize, bindings: &[Binding]) -> Option<()> {
        let (ir, region) = self.region(region)?;
        let mut arguments = ir.arguments(ir.entry_block(region)?).iter();
        let mut view = self.clone();
        for &Binding(lists, sources) in bindings {
            view.start_items(lists).then_some(())?;
            let mut index = 0;
            while view.enter_item(lists, index) {
                index += 1;
                for source in sources {
                    let (ty, mut wanted) = (ir.type_of(*arguments.next()?), Types::new());
                    match source {
                        ArgumentType::Field(field) => view.value_types(*field, &mut wanted).ok()?,
                        ArgumentType::Fixed(term) => wanted.push(term.fixed(ir)),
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
        ir.op_info(ir.op_name(op)).implicit_terminator == Some(ir.op_name(last))
            && ir.discardable_attributes(last) == Attribute::EMPTY_DICTIONARY
            && ir.property_slots(last).iter().eq(defaults.iter())
            && ir.results(last).is_empty()
            && ir.regions(last).is_empty()
            && ir.successors(last).is_empty()
    }
}
