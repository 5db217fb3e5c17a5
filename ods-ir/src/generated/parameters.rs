//! A dialect's types and attributes: creating, checking, reading and writing their parameters.
//!
//! Invariant: only parameters that their form can write are accepted, since a type or attribute has
//! no generic form to fall back on. An absent parameter with a default is stored as the default.

use std::fmt;

use super::parser::{Input, State};
use super::terms::Subject;
use super::view::View;
use super::{FormParser, FormPrinter, Layout};
use crate::definition::{ParametricDefinition, VerifyParameters};
use crate::parse::{ParseResult, Parser, TokenKind};
use crate::print::Printer;
use crate::stack::with_stack;
use crate::{Attribute, AttributeKind, Context, Parametric, Type, TypeKind};

/// Gives a form. Constant data holds this and not a reference, so that forms can refer to each other.
pub type Form = fn() -> &'static ParameterForm;

/// All that is generated for one type or attribute.
pub struct ParameterForm {
    pub definition: ParametricDefinition,
    pub layout: Layout,
    pub parse: fn(&mut FormParser<'_, '_>) -> ParseResult,
    pub print: fn(&mut FormPrinter<'_, '_>),
    pub hook: Option<VerifyParameters>,
}

/// Why a dialect's type or attribute cannot be created with some parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidParameters(String);

impl fmt::Display for InvalidParameters {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for InvalidParameters {}

impl ParameterForm {
    fn parameters_of<'c>(&self, item: &'c Parametric) -> Option<&'c [Option<Attribute>]> {
        std::ptr::eq(item.definition, &self.definition).then_some(&item.parameters)
    }

    /// The parameters of `ty`, if it is this type.
    #[inline]
    pub fn type_parameters<'c>(
        &self,
        ctx: &'c Context,
        ty: Type,
    ) -> Option<&'c [Option<Attribute>]> {
        match ty.kind(ctx) {
            TypeKind::Dialect(item) => self.parameters_of(item),
            _ => None,
        }
    }

    #[inline]
    pub fn attribute_parameters<'c>(
        &self,
        ctx: &'c Context,
        value: Attribute,
    ) -> Option<&'c [Option<Attribute>]> {
        match value.kind(ctx) {
            AttributeKind::Dialect(item) => self.parameters_of(item),
            _ => None,
        }
    }

    pub fn parameter(
        &'static self,
        ctx: &Context,
        all: Option<&[Option<Attribute>]>,
        index: usize,
    ) -> Option<Attribute> {
        View::of_parameters(ctx, &self.layout, all?).attribute(index)
    }

    pub fn intern_type(&'static self, ctx: &Context, parameters: &[Option<Attribute>]) -> Type {
        ctx.dialect_type(&self.definition, parameters)
    }

    pub fn intern_attribute(
        &'static self,
        ctx: &Context,
        parameters: &[Option<Attribute>],
    ) -> Attribute {
        ctx.dialect_attribute(&self.definition, parameters)
    }

    pub(super) fn fill_defaults(&self, ctx: &Context, parameters: &mut [Option<Attribute>]) {
        for (field, parameter) in self.layout.attributes.iter().zip(parameters) {
            *parameter = parameter.or_else(|| Some(field.default.as_ref()?.build(ctx)));
        }
    }

    /// Fills in the defaults, and checks the parameters.
    pub fn validate(
        &'static self,
        ctx: &Context,
        parameters: &mut [Option<Attribute>],
    ) -> Result<(), InvalidParameters> {
        self.fill_defaults(ctx, parameters);
        self.check(ctx, parameters).map_err(InvalidParameters)
    }

    pub fn check(
        &'static self,
        ctx: &Context,
        parameters: &[Option<Attribute>],
    ) -> Result<(), String> {
        let ParametricDefinition {
            dialect, mnemonic, ..
        } = self.definition;
        for (field, parameter) in self.layout.attributes.iter().zip(parameters) {
            let (name, description) = (field.name, field.description);
            match *parameter {
                None if !field.optional => {
                    return Err(format!(
                        "'{dialect}.{mnemonic}' requires the parameter '{name}'"
                    ));
                }
                Some(value) if !field.test.accepts(ctx, value) => {
                    let found = value.display(ctx);
                    return Err(format!(
                        "parameter '{name}' of '{dialect}.{mnemonic}' must be {description}, but got '{found}'"
                    ));
                }
                _ => {}
            }
        }
        let written =
            View::of_parameters(ctx, &self.layout, parameters).check(self.layout.conditions);
        written.map_err(|condition| format!("'{dialect}.{mnemonic}' requires that {condition}"))?;
        self.hook.map_or(Ok(()), |hook| hook(ctx, parameters))
    }

    pub fn read(
        &'static self,
        text: &mut Parser<'_>,
        parameters: &mut Vec<Option<Attribute>>,
    ) -> ParseResult {
        *parameters = self.read_parameters(text, false)?;
        Ok(())
    }

    fn read_parameters(
        &'static self,
        text: &mut Parser<'_>,
        inner: bool,
    ) -> ParseResult<Vec<Option<Attribute>>> {
        let state = &mut State::new(&self.layout, text.offset());
        state.inner = inner;
        let mut form = FormParser {
            input: Input::Parameters(text),
            state,
        };
        (self.parse)(&mut form)?;
        form.finish_attributes()?;
        form.check_counts(|_| true)?;
        self.fill_defaults(text.context(), &mut state.parts.attributes);
        Ok(state.parts.attributes.to_vec())
    }

    pub(super) fn read_stripped_type(&'static self, text: &mut Parser<'_>) -> ParseResult<Type> {
        if text.at(TokenKind::ExclamationIdentifier) {
            return text.parse_type();
        }
        text.parse_stripped_type(&self.definition)
    }

    pub(super) fn read_inner(&'static self, text: &mut Parser<'_>) -> ParseResult<Attribute> {
        let (ctx, offset) = (text.context(), text.offset());
        let parameters = text.nested(|text| self.read_parameters(text, true))?;
        self.check(ctx, &parameters)
            .map_err(|message| text.error_at(offset, message))?;
        Ok(self.intern_attribute(ctx, &parameters))
    }

    pub fn write(&'static self, printer: &mut Printer<'_>, parameters: &[Option<Attribute>]) {
        self.write_parameters(printer, parameters, false);
    }

    fn write_parameters(
        &'static self,
        printer: &mut Printer<'_>,
        parameters: &[Option<Attribute>],
        inner: bool,
    ) {
        let view = View::of_parameters(printer.context(), &self.layout, parameters);
        with_stack(|| (self.print)(&mut FormPrinter::of_parameters(printer, view, inner)));
    }

    /// Writes the body alone, and says whether there was any.
    fn write_body(
        &'static self,
        printer: &mut Printer<'_>,
        parameters: Option<&[Option<Attribute>]>,
    ) -> bool {
        parameters.is_some_and(|parameters| {
            printer.writes_anything(|printer| self.write(printer, parameters))
        })
    }

    pub(super) fn write_stripped_type(&'static self, printer: &mut Printer<'_>, ty: Type) {
        if !self.write_body(printer, self.type_parameters(printer.context(), ty)) {
            printer.print_type(ty);
        }
    }

    pub(super) fn write_stripped_attribute(
        &'static self,
        printer: &mut Printer<'_>,
        value: Attribute,
    ) {
        let parameters = self.attribute_parameters(printer.context(), value);
        if self.definition.self_type.is_some() || !self.write_body(printer, parameters) {
            printer.print_attribute(value);
        }
    }

    pub(super) fn write_inner(&'static self, printer: &mut Printer<'_>, value: Attribute) {
        let parameters = self.attribute_parameters(printer.context(), value);
        self.write_parameters(printer, parameters.unwrap_or_default(), true);
    }
}

impl fmt::Debug for ParameterForm {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.definition.fmt(out)
    }
}
