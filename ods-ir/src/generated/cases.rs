//! The cases of an enum or of flags, and their text.

use std::fmt;

use smallvec::SmallVec;

use crate::parse::{ParseResult, Parser, TokenKind};
use crate::print::Printer;
use crate::suggest::closest;
use crate::{Attribute, Context, Signedness, Type};

#[derive(Debug)]
pub struct Cases {
    /// The width of the signless integer that stores a value.
    pub width: u32,
    /// For flags, what is printed between two.
    pub separator: Option<&'static str>,
    /// Whether a group of flags prints beside its members.
    pub expanded: bool,
    pub cases: &'static [(&'static str, u64)],
}

impl Cases {
    pub fn attribute(&self, ctx: &Context, bits: u64) -> Attribute {
        let ty = Type::integer(ctx, self.width, Signedness::Signless);
        super::literal::integer(ctx, ty, bits.into())
    }

    pub(crate) fn accepts(&self, ctx: &Context, value: Attribute) -> bool {
        let storage = value.ty(ctx).and_then(|ty| ty.as_integer(ctx));
        let Some(bits) = value.as_u64(ctx) else {
            return false;
        };
        let mut values = self.cases.iter().map(|&(_, value)| value);
        storage == Some((self.width, Signedness::Signless))
            && match self.separator {
                Some(_) => values.filter(|v| v & !bits == 0).fold(0, |all, v| all | v) == bits,
                None => values.any(|value| value == bits),
            }
    }

    /// The words for `bits`. Unless `expanded`, a group stands for its members, and the last that is
    /// declared comes first. A second name for one flag is a group too.
    fn words(&self, bits: u64) -> SmallVec<[&'static str; 4]> {
        let whole = self.cases.iter().rfind(|case| case.1 == bits);
        if let Some(&(word, _)) = whole.filter(|_| !self.expanded || bits == 0) {
            return SmallVec::from_slice(&[word]);
        }
        let set = (self.cases.iter()).filter(|case| case.1 != 0 && case.1 & !bits == 0);
        if self.expanded {
            return set.map(|case| case.0).collect();
        }
        let mut named = 0;
        let (flags, groups): (SmallVec<[_; 8]>, SmallVec<[_; 8]>) = set.partition(|case| {
            let is_flag = case.1.is_power_of_two() && named & case.1 == 0;
            named |= if is_flag { case.1 } else { 0 };
            is_flag
        });
        let (mut words, mut left) = (SmallVec::new(), bits);
        for &(word, value) in groups.into_iter().rev().chain(flags) {
            if value & !left == 0 {
                words.push(word);
                left &= !value;
            }
        }
        words
    }

    pub fn display(&self, out: &mut fmt::Formatter<'_>, bits: u64) -> fmt::Result {
        out.write_str(&self.words(bits).join(self.separator.unwrap_or_default()))
    }

    pub(crate) fn print(&self, printer: &mut Printer<'_>, bits: u64) {
        let words = self.words(bits);
        if words.is_empty() {
            printer.print_string(b"");
        }
        for (index, word) in words.iter().enumerate() {
            if index > 0 {
                printer.write(self.separator.unwrap_or_default());
            }
            printer.print_keyword_or_string(word.as_bytes());
        }
    }

    /// Prints flags as one token: a bare word if there is only one, and else a string. With
    /// `only_flag`, that word must also be a single flag.
    pub(crate) fn print_quoted(&self, printer: &mut Printer<'_>, bits: u64, only_flag: bool) {
        match &self.words(bits)[..] {
            [word] if !only_flag || bits.is_power_of_two() => printer.write(word),
            words => {
                printer.print_string(words.join(self.separator.unwrap_or_default()).as_bytes())
            }
        }
    }

    pub(crate) fn parse_quoted(&self, parser: &mut Parser<'_>) -> ParseResult<Attribute> {
        let bits = self.parse_word(parser)?;
        Ok(self.attribute(parser.context(), bits))
    }

    pub(crate) fn parse(&self, parser: &mut Parser<'_>) -> ParseResult<Attribute> {
        let mut bits = self.parse_word(parser)?;
        while self
            .separator
            .is_some_and(|separator| parser.text() == separator.trim())
        {
            parser.advance();
            bits |= self.parse_word(parser)?;
        }
        Ok(self.attribute(parser.context(), bits))
    }

    fn parse_word(&self, parser: &mut Parser<'_>) -> ParseResult<u64> {
        let offset = parser.offset();
        let written = match parser.token().kind {
            TokenKind::String => parser.parse_string()?,
            TokenKind::BareIdentifier => parser.parse_keyword()?.as_bytes().into(),
            _ => return Err(parser.error(self.expected(""))),
        };
        let written = String::from_utf8_lossy(&written);
        let find = |word: &str| {
            self.cases
                .iter()
                .find(|case| case.0 == word)
                .map(|case| case.1)
        };
        // A string may hold any number of flags.
        let flags = || {
            let words = written.split(self.separator?.trim()).map(str::trim);
            let mut words = words.filter(|word| !word.is_empty());
            words.try_fold(0, |all, word| Some(all | find(word)?))
        };
        let bits = find(&written).or_else(flags);
        bits.ok_or_else(|| parser.error_at(offset, self.expected(&written)))
    }

    fn expected(&self, written: &str) -> String {
        let words = self.cases.iter().map(|case| case.0);
        let all = words.clone().collect::<Vec<_>>().join(", ");
        match closest(written, words).filter(|_| !written.is_empty()) {
            Some(near) => format!("expected one of [{all}]; did you mean '{near}'?"),
            None => format!("expected one of [{all}]"),
        }
    }
}
