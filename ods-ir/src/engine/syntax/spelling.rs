//! The ways in which a form writes one attribute, each in both directions.
//!
//! Invariant: if [`can_write`] accepts an attribute, reading what is written gives it back.

use ods_program::{AttributeField, Spelling};

use super::cases;
use crate::core::attributes::Body;
use crate::core::links::Env;
use crate::engine::access::read;
use crate::engine::eval::literal::{checked_integer, scalar_type};
use crate::engine::eval::terms::EvaluateTerm;
use crate::text::parse::{
    ParseResult, Parser, TokenKind, decode_hex, is_bare_identifier, scan_body,
};
use crate::text::print::Printer;
use crate::{Attribute, AttributeKind, Context, DenseArray, Integer, Type};

/// The bytes of a string that has no type.
fn plain_string(ctx: &Context, value: Attribute) -> Option<&[u8]> {
    match value.kind(ctx) {
        AttributeKind::String { bytes, ty: None } => Some(bytes),
        _ => None,
    }
}

pub(super) fn dimensions(ctx: &Context, value: Attribute) -> Option<Vec<i64>> {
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

/// `is_member` says that the value is one of a list, whose type the form derives.
pub(crate) fn can_write(
    spelling: &Spelling,
    env: &Env<'_>,
    value: Attribute,
    is_member: bool,
) -> bool {
    let ctx = env.ctx;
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
    match spelling {
        Spelling::Untyped(ty) | Spelling::Unsigned(ty)
            if is_member && ty.fixed(env) == Type::I64 =>
        {
            is_narrow()
                || value
                    .as_integer(ctx)
                    .and_then(Integer::to_i64)
                    .is_some_and(|value| value >= 0)
        }
        Spelling::Untyped(ty) => is_number && value.ty(ctx) == Some(ty.fixed(env)),
        Spelling::Unsigned(ty) => {
            value.as_u64(ctx).is_some() && value.ty(ctx) == Some(ty.fixed(env))
        }
        Spelling::String | Spelling::SymbolName | Spelling::Hex => {
            plain_string(ctx, value).is_some()
        }
        Spelling::Keyword => plain_string(ctx, value).is_some_and(is_bare_identifier),
        Spelling::Dimensions => dimensions(ctx, value).is_some(),
        Spelling::StrippedNamed(name) => has_named_body(ctx, name, value),
        Spelling::Verbatim => Body::of_parameter(ctx, value).is_some_and(Body::reads_back),
        Spelling::Full
        | Spelling::Type(_)
        | Spelling::DenseArray(_)
        | Spelling::Enum(_)
        | Spelling::Quoted(..)
        | Spelling::Stripped(_)
        | Spelling::InnerMap
        | Spelling::Inner(_) => true,
    }
}

pub(crate) fn write_spelled(
    spelling: &Spelling,
    env: &Env<'_>,
    printer: &mut Printer<'_>,
    value: Attribute,
) {
    let ctx = printer.context();
    match spelling {
        Spelling::Full => printer.print_attribute(value),
        Spelling::Untyped(_) => printer.print_attribute_without_type(value),
        Spelling::Unsigned(_) => printer.write_unsigned(read::bits(ctx, value)),
        Spelling::String => printer.print_string(read::bytes(ctx, value)),
        Spelling::Keyword => printer.write_bytes(read::bytes(ctx, value)),
        Spelling::Verbatim => {
            if let Some(body) = Body::of_parameter(ctx, value) {
                printer.print_body(body, 0);
            }
        }
        Spelling::SymbolName => printer.print_symbol_name(read::bytes(ctx, value)),
        Spelling::Hex => {
            printer.write("\"0x");
            printer.write_hex(read::bytes(ctx, value));
            printer.write("\"");
        }
        Spelling::Dimensions => {
            printer.print_dimensions(&dimensions(ctx, value).unwrap_or_default())
        }
        Spelling::Type(None) => printer.print_type(read::held_type(ctx, value)),
        Spelling::Type(Some(form)) => env
            .form(*form)
            .write_stripped_type(printer, read::held_type(ctx, value)),
        Spelling::DenseArray(_) => {
            printer.write("[");
            if let AttributeKind::DenseArray(array) = value.kind(ctx) {
                printer.print_dense_array_elements(array);
            }
            printer.write("]");
        }
        Spelling::Enum(cases) => cases::print(env.cases(*cases), printer, read::bits(ctx, value)),
        Spelling::Quoted(cases, only_flag) => cases::print_quoted(
            env.cases(*cases),
            printer,
            read::bits(ctx, value),
            *only_flag,
        ),
        Spelling::Stripped(form) => env.form(*form).write_stripped_attribute(printer, value),
        Spelling::StrippedNamed(name) => printer.print_named_body(name, value),
        Spelling::InnerMap => {
            if let Some(map) = value.as_affine_map(ctx) {
                printer.print_inner_map(map);
            }
        }
        Spelling::Inner(form) => env.form(*form).write_inner(printer, value),
    }
}

pub(crate) fn read_spelled<'a>(
    spelling: &Spelling,
    env: &Env<'a>,
    text: &mut Parser<'a>,
    field: &AttributeField,
) -> ParseResult<Attribute> {
    let (ctx, offset) = (text.context(), text.offset());
    let is_qualified = text.at(TokenKind::HashIdentifier);
    Ok(match spelling {
        Spelling::Full => text.parse_attribute()?,
        Spelling::Stripped(_)
        | Spelling::StrippedNamed(_)
        | Spelling::DenseArray(_)
        | Spelling::String
            if is_qualified =>
        {
            text.parse_attribute()?
        }
        Spelling::Untyped(ty) => text.parse_attribute_of_type(ty.fixed(env))?,
        Spelling::Unsigned(ty) => checked_integer(ctx, ty.fixed(env), text.parse_integer()?)
            .ok_or_else(|| text.error_at(offset, "integer value too large"))?,
        Spelling::String => Attribute::string(ctx, text.parse_string()?),
        Spelling::Keyword => Attribute::string(ctx, text.parse_keyword()?),
        Spelling::SymbolName => text.parse_symbol_name()?,
        Spelling::Hex => {
            let bytes = decode_hex(&text.parse_string()?);
            let message = "expected a string of `0x` and pairs of hexadecimal digits";
            Attribute::string(ctx, bytes.ok_or_else(|| text.error_at(offset, message))?)
        }
        Spelling::Dimensions if field.list => {
            let sizes = text.parse_dimensions()?.into_iter();
            let sizes: Vec<_> = sizes
                .map(|size| Attribute::integer(ctx, Type::I64, size))
                .collect();
            Attribute::array(ctx, &sizes)
        }
        Spelling::Dimensions => Attribute::i64_array(ctx, &text.parse_dimensions()?),
        Spelling::Type(None) => Attribute::of_type(ctx, text.parse_type()?),
        Spelling::Type(Some(form)) => {
            Attribute::of_type(ctx, env.form(*form).read_stripped_type(text)?)
        }
        Spelling::DenseArray(element) => {
            let (element, mut members) = (scalar_type(ctx, *element), Vec::new());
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
        Spelling::Enum(cases) => cases::parse(env.cases(*cases), text)?,
        Spelling::Quoted(cases, _) => cases::parse_quoted(env.cases(*cases), text)?,
        Spelling::Stripped(form) => text.parse_stripped_attribute(env.form(*form))?,
        Spelling::StrippedNamed(name) => text.parse_named_body(name)?,
        Spelling::InnerMap => text.parse_inner_map()?,
        Spelling::Inner(form) => env.form(*form).read_inner(text)?,
        Spelling::Verbatim => text.parse_verbatim_body()?,
    })
}
