//! Reads and writes the `[a, b]` that the dialect's `custom<>` directives are made of.

use ods_ir::syntax::{ParseResult, Parser, Printer, TokenKind};

pub(super) fn parse_list<T>(
    parser: &mut Parser<'_>,
    mut member: impl FnMut(&mut Parser<'_>) -> ParseResult<T>,
) -> ParseResult<Vec<T>> {
    parser.expect(TokenKind::LeftSquare)?;
    let (mut members, mut more) = (Vec::new(), !parser.at(TokenKind::RightSquare));
    while more {
        members.push(member(parser)?);
        more = parser.eat(TokenKind::Comma);
    }
    parser.expect(TokenKind::RightSquare)?;
    Ok(members)
}

pub(super) fn parse_number(parser: &mut Parser<'_>) -> ParseResult<i64> {
    let offset = parser.offset();
    let number = parser.parse_integer()?.try_into();
    number.map_err(|_| parser.error_at(offset, "integer value too large"))
}

pub(super) fn parse_numbers(parser: &mut Parser<'_>) -> ParseResult<Vec<i64>> {
    parse_list(parser, parse_number)
}

/// Reads `word =`.
pub(super) fn parse_label(parser: &mut Parser<'_>, word: &str) -> ParseResult {
    parser.expect_keyword(word)?;
    parser.expect(TokenKind::Equal)
}

pub(super) fn print_list<T>(
    printer: &mut Printer<'_>,
    members: impl IntoIterator<Item = T>,
    print: impl Fn(&mut Printer<'_>, T),
) {
    printer.write("[");
    for (at, member) in members.into_iter().enumerate() {
        printer.write(if at > 0 { ", " } else { "" });
        print(printer, member);
    }
    printer.write("]");
}

pub(super) fn print_numbers(printer: &mut Printer<'_>, numbers: &[i64]) {
    print_list(printer, numbers, |printer, &number| {
        printer.write_integer(number)
    });
}
