//! What the hook of a `custom<Name>(...)` directive reads and writes its fields with.
//!
//! A hook names a field by its position among the directive's arguments. `$x`, `type($x)` and
//! `ref($x)` all stand for the field `x`; which method is called decides what is meant.

use std::fmt;
use std::ops::{Deref, DerefMut};

use ods_program::{Field, Link};

use crate::core::links::CustomHook;
use crate::engine::eval::terms::Fields;
use crate::engine::eval::view::View;
use crate::engine::{FormParser, FormPrinter};
use crate::text::parse::{ParseResult, Parser};
use crate::text::print::Printer;
use crate::{AffineMap, Attribute, BlockId, Context, RegionId, Type, Value};

/// The error for text that only a missing hook could read.
const NEEDS_HOOK: &str = "needs a `custom<>` hook here, which a loaded dialect does not have";

impl crate::Diagnostic {
    /// Whether the text may be right, but only a `custom<>` hook that a loaded dialect lacks could
    /// read it.
    pub fn needs_hook(&self) -> bool {
        self.message().contains(NEEDS_HOOK)
    }
}

#[track_caller]
fn wrong_kind(argument: usize, wanted: &str) -> ! {
    panic!("argument {argument} of this `custom<>` directive is not {wanted}");
}

/// The directive's arguments. Each method panics if the argument is of another kind.
#[derive(Clone, Copy, Debug)]
struct Arguments<'f>(&'f [Field]);

impl Arguments<'_> {
    #[track_caller]
    fn values(self, argument: usize) -> Field {
        let field = self
            .0
            .get(argument)
            .filter(|field| field.values().is_some());
        *field.unwrap_or_else(|| wrong_kind(argument, "an operand or result"))
    }

    #[track_caller]
    fn index(self, argument: usize, kind: fn(usize) -> Field, noun: &str) -> usize {
        match self.0.get(argument) {
            Some(
                &field @ (Field::Operand(at)
                | Field::Attribute(at)
                | Field::Region(at)
                | Field::Successor(at)),
            ) if field == kind(at) => at,
            _ => wrong_kind(argument, noun),
        }
    }
}

/// Reads the text of a `custom<>` directive into its fields. It is also a [`Parser`].
///
/// A field is named by its position among the directive's arguments. A method panics if the
/// argument at that position is of another kind.
pub struct CustomParser<'p, 'a> {
    form: FormParser<'p, 'a>,
    arguments: Arguments<'p>,
}

impl FormParser<'_, '_> {
    pub fn custom(&mut self, hook: Link, fields: &[Field]) -> ParseResult {
        let Some(CustomHook { parse, .. }) = self.state.env.custom(hook) else {
            let offset = self.text().offset();
            return Err(self.error_at(offset, NEEDS_HOOK));
        };
        parse(&mut CustomParser {
            form: self.reborrow(),
            arguments: Arguments(fields),
        })
    }
}

impl CustomParser<'_, '_> {
    /// Reads `%name`, and adds it to an operand.
    pub fn parse_operand(&mut self, argument: usize) -> ParseResult {
        self.form.operand(Field::Operand(self.arguments.index(
            argument,
            Field::Operand,
            "an operand",
        )))
    }

    /// Ends a group of a variadic of variadics, which holds its last `size` members.
    pub fn end_group(&mut self, argument: usize, size: usize) {
        self.form.end_group(self.arguments.values(argument), size);
    }

    /// Reads the op's dictionary, if one is next. The directive must be given `attr-dict`.
    pub fn parse_dictionary(&mut self) -> ParseResult {
        self.form.dictionary(false)
    }

    /// Reads what `subscripts` does, adds its values to an operand, and gives its affine map.
    pub fn parse_subscripts(&mut self, argument: usize) -> ParseResult<Attribute> {
        let operand = self.arguments.index(argument, Field::Operand, "an operand");
        self.form.subscripts(operand)
    }

    /// Reads `{ ... }` into a region.
    pub fn parse_region(&mut self, argument: usize) -> ParseResult {
        self.form.region(Some(self.arguments.index(
            argument,
            Field::Region,
            "a region",
        )))
    }

    /// Reads `^name` into a successor.
    pub fn parse_successor(&mut self, argument: usize) -> ParseResult {
        self.form.successor(Some(self.arguments.index(
            argument,
            Field::Successor,
            "a successor",
        )))
    }

    /// Gives the next value of an operand or result its type.
    pub fn push_type(&mut self, argument: usize, ty: Type) {
        let group = self
            .form
            .state
            .parts
            .group_mut(self.arguments.values(argument));
        group.types.push(ty);
        group.typed = true;
    }

    /// Sets an attribute or parameter. It is an error if the text has given it already.
    pub fn set_attribute(&mut self, argument: usize, value: Attribute) -> ParseResult {
        self.form.store(
            self.arguments
                .index(argument, Field::Attribute, "an attribute"),
            value,
        )
    }

    /// An attribute or parameter, if it has been read.
    pub fn attribute(&self, argument: usize) -> Option<Attribute> {
        self.form.state.parts.attributes[self.arguments.index(
            argument,
            Field::Attribute,
            "an attribute",
        )]
    }

    /// The types of an operand or result that have been read.
    pub fn types(&self, argument: usize) -> &[Type] {
        &self
            .form
            .state
            .parts
            .group(self.arguments.values(argument))
            .types
    }

    /// How many values of an operand have been read.
    pub fn operand_count(&self, argument: usize) -> usize {
        self.form
            .state
            .parts
            .group(self.arguments.values(argument))
            .count
    }
}

impl<'a> Deref for CustomParser<'_, 'a> {
    type Target = Parser<'a>;

    fn deref(&self) -> &Parser<'a> {
        self.form.text_ref()
    }
}

impl DerefMut for CustomParser<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.form.text()
    }
}

/// The fields that a `custom<>` directive writes, by their position among its arguments.
///
/// A method panics if the argument at that position is of another kind.
#[derive(Clone)]
pub struct CustomFields<'v> {
    view: View<'v>,
    arguments: Arguments<'v>,
}

impl<'v> CustomFields<'v> {
    pub(crate) fn new(view: View<'v>, fields: &'v [Field]) -> Self {
        Self {
            view,
            arguments: Arguments(fields),
        }
    }

    /// The context of the types and attributes.
    pub fn context(&self) -> &'v Context {
        self.view.ctx()
    }

    /// The values of an operand or result.
    pub fn values(&self, argument: usize) -> &'v [Value] {
        self.view.values(self.arguments.values(argument))
    }

    /// The same, by group if the field is a variadic of variadics, and otherwise as one group.
    pub fn groups(&self, argument: usize) -> Vec<&'v [Value]> {
        let groups = self.view.groups(self.arguments.values(argument));
        groups.map_or_else(|| vec![self.values(argument)], Iterator::collect)
    }

    /// The types of an operand or result.
    pub fn types(&self, argument: usize) -> Vec<Type> {
        let values = self.values(argument);
        self.view.op().0.types_of(values)
    }

    /// An attribute or parameter, or its default.
    pub fn attribute(&self, argument: usize) -> Option<Attribute> {
        self.view.attribute(
            self.arguments
                .index(argument, Field::Attribute, "an attribute"),
        )
    }

    /// Whether [`CustomPrinter::print_subscripts`] writes text that reads back as these two.
    pub fn fits_subscripts(&self, map: &AffineMap, operands: &[Value]) -> bool {
        super::affine::fits_subscripts(self.context(), map, operands)
    }

    /// The regions of a region field.
    pub fn regions(&self, argument: usize) -> &'v [RegionId] {
        self.view.regions(Some(self.arguments.index(
            argument,
            Field::Region,
            "a region",
        )))
    }

    /// The blocks of a successor field.
    pub fn successors(&self, argument: usize) -> &'v [BlockId] {
        self.view.successors(Some(self.arguments.index(
            argument,
            Field::Successor,
            "a successor",
        )))
    }
}

/// Writes the text of a `custom<>` directive. It is also a [`Printer`].
pub struct CustomPrinter<'p, 'a> {
    form: FormPrinter<'p, 'a>,
    arguments: Arguments<'p>,
}

impl FormPrinter<'_, '_> {
    pub fn custom(&mut self, hook: Link, fields: &[Field]) {
        let hook = self
            .view
            .env
            .custom(hook)
            .expect("a form whose hook is missing never fits");
        (hook.print)(&mut CustomPrinter {
            form: self.reborrow(),
            arguments: Arguments(fields),
        });
    }
}

impl<'p> CustomPrinter<'p, '_> {
    /// The fields to write.
    pub fn fields(&self) -> CustomFields<'p> {
        CustomFields::new(self.form.view.clone(), self.arguments.0)
    }

    /// Writes `%name`.
    pub fn print_value(&mut self, value: Value) {
        self.form.ops().print_value(value);
    }

    /// Writes `{ ... }`, with its block arguments and its terminator.
    pub fn print_region(&mut self, region: RegionId) {
        self.form.ops().print_region(region, true, true, true);
    }

    /// Writes a space and the op's dictionary, unless that is empty. Of the directive's own
    /// attributes it has those at these positions. The directive must be given `attr-dict`.
    pub fn print_dictionary(&mut self, arguments: &[usize]) {
        let index = |&argument: &usize| {
            self.arguments
                .index(argument, Field::Attribute, "an attribute")
        };
        self.form.explicit = arguments.iter().map(index).collect();
        self.form.dictionary(false);
    }

    /// Writes what `subscripts` does.
    ///
    /// # Panics
    ///
    /// If the map has more inputs than there are operands.
    pub fn print_subscripts(&mut self, map: &AffineMap, operands: &[Value]) {
        self.form.subscripts(map, &map.results, operands);
    }

    /// Writes `^name`.
    pub fn print_successor(&mut self, block: BlockId) {
        self.form.ops().print_successor(block);
    }
}

impl<'a> Deref for CustomPrinter<'_, 'a> {
    type Target = Printer<'a>;

    fn deref(&self) -> &Printer<'a> {
        self.form.out_ref()
    }
}

impl DerefMut for CustomPrinter<'_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.form.out()
    }
}

impl fmt::Debug for CustomParser<'_, '_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("CustomParser")
            .field(&self.arguments.0)
            .finish()
    }
}

impl fmt::Debug for CustomFields<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("CustomFields")
            .field(&self.arguments.0)
            .finish()
    }
}

impl fmt::Debug for CustomPrinter<'_, '_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("CustomPrinter")
            .field(&self.arguments.0)
            .finish()
    }
}
