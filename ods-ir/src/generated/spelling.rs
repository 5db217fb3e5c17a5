//! The ways in which a form writes one attribute, each in both directions.
//!
//! Invariant: if [`Spelling::can_write`] accepts an attribute, reading what is written gives it back.

use super::literal::checked_integer;
use super::{AttributeField, Cases, Form, Layout, Term, Test, read};
use crate::attributes::Body;
use crate::parse::{ParseResult, Parser, TokenKind, decode_hex, is_bare_identifier, scan_body};
use crate::print::Printer;
use crate::{Attribute, AttributeKind, Context, DenseArray, Integer, Type};

#[derive(Debug)]
pub enum Spelling {
    Full,
    Untyped(Term),
    Unsigned(Term),
    String,
    Keyword,
    SymbolName,
    Hex,
    Dimensions,
    Type(Option<Form>),
    DenseArray(Term),
    Enum(&'static Cases),
    /// Flags as one token, and whether only a single flag goes without quotes.
    Quoted(&'static Cases, bool),
    Stripped(Form),
    StrippedNamed(&'static str),
    Inner(Form),
    Verbatim,
}

/// The bytes of a string that has no type.
fn plain_string(ctx: &Context, value: Attribute) -> Option<&[u8]> {
    match value.kind(ctx) {
        AttributeKind::String { bytes, ty: None } => Some(bytes),
        _ => None,
    }
}

fn dimensions(ctx: &Context, value: Attribute) -> Option<Vec<i64>> {
    match value.as_array(ctx) {
        Some(sizes) => sizes
            .iter()
            .map(|size| size.as_integer(ctx)?.to_i64())
            .collect(),
        None => value.as_i64_array(ctx).map(<[_]>::to_vec),
    }
}

/// Whether the whole text of the attribute is `#name` and a `<...>`.
fn has_named_body(ctx: &Context, name: &str, value: Attribute) -> bool {
    let text = Printer::text_of(ctx, |printer| printer.print_attribute(value));
    let body = text
        .strip_prefix('#')
        .and_then(|text| text.strip_prefix(name));
    body.is_some_and(|body| {
        body.starts_with('<') && scan_body(body.as_bytes(), 0) == Ok(body.len())
    })
}

impl Layout {
    /// The parameter in which an `opaque` item keeps its body.
    pub(crate) fn verbatim_parameter(&self) -> Option<usize> {
        self.conditions
            .iter()
            .find_map(|condition| match condition.0 {
                Test::Writable(index, Spelling::Verbatim, _) => Some(index),
                _ => None,
            })
    }
}

impl Spelling {
    /// `is_member` says that the value is one of a list, whose type the form derives.
    pub(crate) fn can_write(&self, ctx: &Context, value: Attribute, is_member: bool) -> bool {
        let is_number = matches!(
            value.kind(ctx),
            AttributeKind::Integer { .. } | AttributeKind::Float(_)
        );
        let is_narrow = || {
            value
                .ty(ctx)
                .and_then(|ty| ty.integer_storage(ctx))
                .is_some_and(|(width, _)| width <= 64)
        };
        match self {
            Self::Untyped(ty) | Self::Unsigned(ty) if is_member && ty.fixed(ctx) == Type::I64 => {
                is_narrow()
                    || value
                        .as_integer(ctx)
                        .and_then(Integer::to_i64)
                        .is_some_and(|value| value >= 0)
            }
            Self::Untyped(ty) => is_number && value.ty(ctx) == Some(ty.fixed(ctx)),
            Self::Unsigned(ty) => {
                value.as_u64(ctx).is_some() && value.ty(ctx) == Some(ty.fixed(ctx))
            }
            Self::String | Self::SymbolName | Self::Hex => plain_string(ctx, value).is_some(),
            Self::Keyword => plain_string(ctx, value).is_some_and(is_bare_identifier),
            Self::Dimensions => dimensions(ctx, value).is_some(),
            Self::StrippedNamed(name) => has_named_body(ctx, name, value),
            Self::Verbatim => Body::of_parameter(ctx, value).is_some_and(Body::reads_back),
            _ => true,
        }
    }

    pub(crate) fn write(&self, printer: &mut Printer<'_>, value: Attribute) {
        let ctx = printer.context();
        match self {
            Self::Full => printer.print_attribute(value),
            Self::Untyped(_) => printer.print_attribute_without_type(value),
            Self::Unsigned(_) => printer.write_unsigned(read::bits(ctx, value)),
            Self::String => printer.print_string(read::bytes(ctx, value)),
            Self::Keyword => printer.write_bytes(read::bytes(ctx, value)),
            Self::Verbatim => {
                if let Some(body) = Body::of_parameter(ctx, value) {
                    printer.print_body(body, 0);
                }
            }
            Self::SymbolName => printer.print_symbol_name(read::bytes(ctx, value)),
            Self::Hex => {
                printer.write("\"0x");
                printer.write_hex(read::bytes(ctx, value));
                printer.write("\"");
            }
            Self::Dimensions => {
                printer.print_dimensions(&dimensions(ctx, value).unwrap_or_default())
            }
            Self::Type(None) => printer.print_type(read::held_type(ctx, value)),
            Self::Type(Some(form)) => {
                form().write_stripped_type(printer, read::held_type(ctx, value))
            }
            Self::DenseArray(_) => {
                printer.write("[");
                if let AttributeKind::DenseArray(array) = value.kind(ctx) {
                    printer.print_dense_array_elements(array);
                }
                printer.write("]");
            }
            Self::Enum(cases) => cases.print(printer, read::bits(ctx, value)),
            Self::Quoted(cases, only_flag) => {
                cases.print_quoted(printer, read::bits(ctx, value), *only_flag)
            }
            Self::Stripped(form) => form().write_stripped_attribute(printer, value),
            Self::StrippedNamed(name) => printer.print_named_body(name, value),
            Self::Inner(form) => form().write_inner(printer, value),
        }
    }

    pub(crate) fn read(
        &self,
        text: &mut Parser<'_>,
        field: &AttributeField,
    ) -> ParseResult<Attribute> {
        let (ctx, offset) = (text.context(), text.offset());
        let is_qualified = text.at(TokenKind::HashIdentifier);
        Ok(match self {
            Self::Full => text.parse_attribute()?,
            Self::Stripped(_) | Self::StrippedNamed(_) | Self::DenseArray(_) | Self::String
                if is_qualified =>
            {
                text.parse_attribute()?
            }
            Self::Untyped(ty) => text.parse_attribute_of_type(ty.fixed(ctx))?,
            Self::Unsigned(ty) => checked_integer(ctx, ty.fixed(ctx), text.parse_integer()?)
                .ok_or_else(|| text.error_at(offset, "integer value too large"))?,
            Self::String => Attribute::string(ctx, text.parse_string()?),
            Self::Keyword => Attribute::string(ctx, text.parse_keyword()?),
            Self::SymbolName => text.parse_symbol_name()?,
            Self::Hex => {
                let bytes = decode_hex(&text.parse_string()?);
                let message = "expected a string of `0x` and pairs of hexadecimal digits";
                Attribute::string(ctx, bytes.ok_or_else(|| text.error_at(offset, message))?)
            }
            Self::Dimensions if field.list => {
                let sizes = text.parse_dimensions()?.into_iter();
                let sizes: Vec<_> = sizes
                    .map(|size| Attribute::integer(ctx, Type::I64, size))
                    .collect();
                Attribute::array(ctx, &sizes)
            }
            Self::Dimensions => Attribute::i64_array(ctx, &text.parse_dimensions()?),
            Self::Type(None) => Attribute::of_type(ctx, text.parse_type()?),
            Self::Type(Some(form)) => Attribute::of_type(ctx, form().read_stripped_type(text)?),
            Self::DenseArray(element) => {
                let (element, mut members) = (element.fixed(ctx), Vec::new());
                text.expect(TokenKind::LeftSquare)?;
                text.parse_list_until(TokenKind::RightSquare, "", |text| {
                    members.push(text.parse_attribute_of_type(element)?);
                    Ok(())
                })?;
                let wrong = || {
                    text.error_at(
                        offset,
                        format_args!("expected a list of '{}'", element.display(ctx)),
                    )
                };
                Attribute::dense_array(
                    ctx,
                    DenseArray::new(ctx, element, &members).ok_or_else(wrong)?,
                )
            }
            Self::Enum(cases) => cases.parse(text)?,
            Self::Quoted(cases, _) => cases.parse_quoted(text)?,
            Self::Stripped(form) => text.parse_stripped_attribute(&form().definition)?,
            Self::StrippedNamed(name) => text.parse_named_body(name)?,
            Self::Inner(form) => form().read_inner(text)?,
            Self::Verbatim => text.parse_verbatim_body()?,
        })
    }
}
