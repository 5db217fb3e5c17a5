//! The cases of an enum or of flags, and their text.

use std::fmt;

use ods_program::Cases;
use smallvec::SmallVec;

use crate::support::suggest::closest;
use crate::text::parse::{ParseResult, Parser, TokenKind};
use crate::text::print::Printer;
use crate::{Attribute, Context, Signedness, Type};

pub(crate) fn case_attribute(ctx: &Context, cases: &Cases, bits: u64) -> Attribute {
    let ty = Type::integer(ctx, cases.width, Signedness::Signless);
    crate::engine::eval::literal::integer(ctx, ty, bits.into())
}

pub(crate) fn is_case(ctx: &Context, cases: &Cases, value: Attribute) -> bool {
    let storage = value.ty(ctx).and_then(|ty| ty.as_integer(ctx));
    let Some(bits) = value.as_u64(ctx) else {
        return false;
    };
    let mut values = cases.cases.iter().map(|&(_, value)| value);
    storage == Some((cases.width, Signedness::Signless))
        && match cases.separator {
            Some(_) => values.filter(|v| v & !bits == 0).fold(0, |all, v| all | v) == bits,
            None => values.any(|value| value == bits),
        }
}

/// The words for `bits`. Unless `expanded`, a group stands for its members, and the last that is
/// declared comes first. A second name for one flag is a group too.
fn words(cases: &Cases, bits: u64) -> SmallVec<[&str; 4]> {
    let whole = cases.cases.iter().rfind(|case| case.1 == bits);
    if let Some((word, _)) = whole.filter(|_| !cases.expanded || bits == 0) {
        return SmallVec::from_slice(&[&**word]);
    }
    let set = (cases.cases.iter()).filter(|case| case.1 != 0 && case.1 & !bits == 0);
    if cases.expanded {
        return set.map(|case| &*case.0).collect();
    }
    let mut named = 0;
    let (flags, groups): (SmallVec<[_; 8]>, SmallVec<[_; 8]>) = set.partition(|case| {
        let is_flag = case.1.is_power_of_two() && named & case.1 == 0;
        named |= if is_flag { case.1 } else { 0 };
        is_flag
    });
    let (mut words, mut left) = (SmallVec::new(), bits);
    for &(ref word, value) in groups.into_iter().rev().chain(flags) {
        if value & !left == 0 {
            words.push(&**word);
            left &= !value;
        }
    }
    words
}

pub fn display_case(out: &mut fmt::Formatter<'_>, cases: &Cases, bits: u64) -> fmt::Result {
    out.write_str(&words(cases, bits).join(cases.separator.as_deref().unwrap_or_default()))
}

pub(crate) fn print(cases: &Cases, printer: &mut Printer<'_>, bits: u64) {
    let words = words(cases, bits);
    if words.is_empty() {
        printer.print_string(b"");
    }
    for (index, word) in words.iter().enumerate() {
        if index > 0 {
            printer.write(cases.separator.as_deref().unwrap_or_default());
        }
        printer.print_keyword_or_string(word.as_bytes());
    }
}

/// Prints flags as one token: a bare word if there is only one, and else a string. With
/// `only_flag`, that word must also be a single flag. An enum's case is always a string.
pub(crate) fn print_quoted(cases: &Cases, printer: &mut Printer<'_>, bits: u64, only_flag: bool) {
    match &words(cases, bits)[..] {
        [word] if cases.separator.is_some() && (!only_flag || bits.is_power_of_two()) => {
            printer.write(word)
        }
        words => printer.print_string(
            words
                .join(cases.separator.as_deref().unwrap_or_default())
                .as_bytes(),
        ),
    }
}

pub(crate) fn parse_quoted(cases: &Cases, parser: &mut Parser<'_>) -> ParseResult<Attribute> {
    let bits = parse_word(cases, parser)?;
    Ok(case_attribute(parser.context(), cases, bits))
}

pub(crate) fn parse(cases: &Cases, parser: &mut Parser<'_>) -> ParseResult<Attribute> {
    let mut bits = parse_word(cases, parser)?;
    while cases
        .separator
        .as_deref()
        .is_some_and(|separator| parser.text() == separator.trim())
    {
        parser.advance();
        bits |= parse_word(cases, parser)?;
    }
    Ok(case_attribute(parser.context(), cases, bits))
}

fn parse_word(cases: &Cases, parser: &mut Parser<'_>) -> ParseResult<u64> {
    let offset = parser.offset();
    let written = match parser.token().kind {
        TokenKind::String => parser.parse_string()?,
        TokenKind::BareIdentifier => parser.parse_keyword()?.as_bytes().into(),
        _ => return Err(parser.error(expected(cases, ""))),
    };
    let written = String::from_utf8_lossy(&written);
    let find = |word: &str| {
        cases
            .cases
            .iter()
            .find(|case| case.0 == word)
            .map(|case| case.1)
    };
    // A string may hold any number of flags.
    let flags = || {
        let words = written
            .split(cases.separator.as_deref()?.trim())
            .map(str::trim);
        let mut words = words.filter(|word| !word.is_empty());
        words.try_fold(0, |all, word| Some(all | find(word)?))
    };
    let bits = find(&written).or_else(flags);
    bits.ok_or_else(|| parser.error_at(offset, expected(cases, &written)))
}

fn expected(cases: &Cases, written: &str) -> String {
    let words = cases.cases.iter().map(|case| &*case.0);
    let all = words.clone().collect::<Vec<_>>().join(", ");
    match closest(written, words).filter(|_| !written.is_empty()) {
        Some(near) => format!("expected one of [{all}]; did you mean '{near}'?"),
        None => format!("expected one of [{all}]"),
    }
}
