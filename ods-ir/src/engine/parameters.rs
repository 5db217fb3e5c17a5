//! A dialect's types and attributes: creating, checking, reading and writing their parameters.
//!
//! Invariant: only parameters that their form can write are accepted, since a type or attribute has
//! no generic form to fall back on. An absent parameter with a default is stored as the default.

use std::fmt;

use ods_program::{Spelling, Test};

use super::parse::{Input, State};
use crate::core::definition::{Form, ParametricDefinition};
use crate::engine::eval::constraints::Accepts;
use crate::engine::eval::literal::Build;
use crate::engine::eval::view::View;
use crate::engine::{FormParser, FormPrinter};
use crate::support::stack::with_stack;
use crate::text::parse::{ParseResult, Parser, TokenKind};
use crate::text::print::Printer;
use crate::{Attribute, AttributeKind, Context, Parametric, Type, TypeKind};

/// Why a dialect's type or attribute cannot be created with some parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidParameters(String);

impl fmt::Display for InvalidParameters {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for InvalidParameters {}

impl ParametricDefinition {
    /// For an attribute, the parameter that prints after it as `: type`.
    pub(crate) fn trailing_type(&self) -> Option<usize> {
        self.self_type
            .filter(|own| own.trailing)
            .map(|own| own.parameter)
    }

    /// The parameter in which an `opaque` item keeps its body.
    pub(crate) fn verbatim_parameter(&self) -> Option<usize> {
        self.layout
            .conditions
            .iter()
            .find_map(|condition| match condition.test {
                Test::Writable(index, Spelling::Verbatim, _) => Some(index),
                _ => None,
            })
    }
}

impl Form {
    fn parameters_of<'c>(&self, item: &'c Parametric) -> Option<&'c [Option<Attribute>]> {
        (item.definition.address() == self.address()).then_some(&item.parameters)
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

    pub fn intern_type(&self, ctx: &Context, parameters: &[Option<Attribute>]) -> Type {
        ctx.dialect_type(self, parameters)
    }

    pub fn intern_attribute(&self, ctx: &Context, parameters: &[Option<Attribute>]) -> Attribute {
        ctx.dialect_attribute(self, parameters)
    }

    pub(crate) fn fill_defaults(&self, ctx: &Context, parameters: &mut [Option<Attribute>]) {
        for (field, parameter) in self.layout.attributes.iter().zip(parameters) {
            *parameter = parameter.or_else(|| Some(field.default.as_ref()?.build(&self.env(ctx))));
        }
    }

    /// Fills in the defaults, and checks the parameters.
    pub fn validate(
        &self,
        ctx: &Context,
        parameters: &mut [Option<Attribute>],
    ) -> Result<(), InvalidParameters> {
        self.fill_defaults(ctx, parameters);
        self.check(ctx, parameters).map_err(InvalidParameters)
    }

    pub(crate) fn check(
        &self,
        ctx: &Context,
        parameters: &[Option<Attribute>],
    ) -> Result<(), String> {
        let (dialect, mnemonic) = (&self.dialect, &self.mnemonic);
        for (field, parameter) in self.layout.attributes.iter().zip(parameters) {
            let (name, description) = (&field.name, &field.description);
            match *parameter {
                None if !field.optional => {
                    return Err(format!(
                        "'{dialect}.{mnemonic}' requires the parameter '{name}'"
                    ));
                }
                Some(value) if !field.test.accepts(&self.env(ctx), value) => {
                    let found = value.display(ctx);
                    return Err(format!(
                        "parameter '{name}' of '{dialect}.{mnemonic}' must be {description}, but got '{found}'"
                    ));
                }
                _ => {}
            }
        }
        let written = View::of_parameters(ctx, self, parameters).check(&self.layout.conditions);
        written.map_err(|condition| format!("'{dialect}.{mnemonic}' requires that {condition}"))?;
        self.verify_hook
            .map_or(Ok(()), |hook| hook(ctx, parameters))
    }

    pub(crate) fn read<'a>(
        &'a self,
        text: &mut Parser<'a>,
        inner: bool,
    ) -> ParseResult<Vec<Option<Attribute>>> {
        let state = &mut State::new(self.env(text.context()), &self.layout, text.offset());
        state.inner = inner;
        let mut form = FormParser {
            input: Input::Parameters(text),
            state,
        };
        form.run(self.parse, &self.steps.parse)?;
        form.finish_attributes()?;
        form.check_counts(|_| true)?;
        self.fill_defaults(text.context(), &mut state.parts.attributes);
        Ok(state.parts.attributes.to_vec())
    }

    pub(crate) fn read_stripped_type<'a>(&'a self, text: &mut Parser<'a>) -> ParseResult<Type> {
        if text.at(TokenKind::ExclamationIdentifier) {
            return text.parse_type();
        }
        text.parse_stripped_type(self)
    }

    pub(crate) fn read_inner<'a>(&'a self, text: &mut Parser<'a>) -> ParseResult<Attribute> {
        let (ctx, offset) = (text.context(), text.offset());
        let parameters = text.nested(|text| self.read(text, true))?;
        self.check(ctx, &parameters)
            .map_err(|message| text.error_at(offset, message))?;
        Ok(self.intern_attribute(ctx, &parameters))
    }

    pub(crate) fn write(
        &self,
        printer: &mut Printer<'_>,
        parameters: &[Option<Attribute>],
        inner: bool,
    ) {
        let view = View::of_parameters(printer.context(), self, parameters);
        with_stack(|| {
            FormPrinter::of_parameters(printer, view, inner).run(self.print, &self.steps.print)
        });
    }

    /// Writes the body alone, and says whether there was any.
    fn write_body(
        &self,
        printer: &mut Printer<'_>,
        parameters: Option<&[Option<Attribute>]>,
    ) -> bool {
        parameters.is_some_and(|parameters| {
            printer.writes_anything(|printer| self.write(printer, parameters, false))
        })
    }

    pub(crate) fn write_stripped_type(&self, printer: &mut Printer<'_>, ty: Type) {
        if !self.write_body(printer, self.type_parameters(printer.context(), ty)) {
            printer.print_type(ty);
        }
    }

    pub(crate) fn write_stripped_attribute(&self, printer: &mut Printer<'_>, value: Attribute) {
        let parameters = self.attribute_parameters(printer.context(), value);
        if self.trailing_type().is_some() || !self.write_body(printer, parameters) {
            printer.print_attribute(value);
        }
    }

    pub(crate) fn write_inner(&self, printer: &mut Printer<'_>, value: Attribute) {
        let parameters = self.attribute_parameters(printer.context(), value);
        self.write(printer, parameters.unwrap_or_default(), true);
    }
}
