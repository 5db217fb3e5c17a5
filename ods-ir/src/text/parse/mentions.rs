//! Finds what the free text of a dialect's type or attribute says about the file around it.
//!
//! Invariant: strings and comments mention nothing, and the time is linear in the text.

use std::ops::Range;

use smallvec::SmallVec;

use super::lexer::{Token, TokenKind, lex};
use super::literals::string_value;
use crate::{Attribute, Context};

pub(crate) struct Mention {
    pub(crate) kind: MentionKind,
    pub(crate) range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MentionKind {
    /// `#name` or `!name`. Within `loc(...)` it stands for what is between the parentheses.
    Alias { in_location: bool },
    /// `@a` or `@a::@b`
    Symbol,
    /// The `name` of `dense_resource<name>`.
    Resource,
    /// The first word of a `distinct[0]<...>`, or of an `affine_set<...>` that has a `>=`.
    Attribute,
}

/// The mentions in `text`, in order.
pub(crate) fn mentions(text: &[u8]) -> impl Iterator<Item = Mention> {
    Scanner {
        text,
        at: 0,
        in_location: SmallVec::new(),
        is_last_line: false,
    }
}

/// The reference that the text of a [`MentionKind::Symbol`] spells.
pub(crate) fn symbol_reference(ctx: &Context, text: &[u8]) -> Option<Attribute> {
    let names = symbol_path(text, lex(text, 0));
    let names: SmallVec<[_; 4]> = names
        .map(|name| Attribute::string(ctx, string_value(text, name)))
        .collect();
    let (&root, nested) = names.split_first()?;
    Some(Attribute::symbol_path(ctx, root, nested))
}

/// The names of the reference that starts with `first`.
fn symbol_path(text: &[u8], first: Token) -> impl Iterator<Item = Token> {
    let is_name = |token: &Token| token.kind == TokenKind::AtIdentifier;
    std::iter::successors(Some(first).filter(is_name), move |name| {
        let colon = |at| Some(lex(text, at)).filter(|token| token.kind == TokenKind::Colon);
        Some(lex(text, colon(colon(name.end)?.end)?.end)).filter(is_name)
    })
}

/// The bytes at which the scanner has something to decide.
static IS_SIGNIFICANT: [bool; 256] = {
    let (mut table, bytes, mut index) = ([false; 256], b"\"/#!@<>()[]{}", 0);
    while index < bytes.len() {
        table[bytes[index] as usize] = true;
        index += 1;
    }
    table
};

struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
    /// For each bracket that is open from a `loc(` on, whether it holds locations.
    in_location: SmallVec<[bool; 16]>,
    /// Whether it is known that no line break follows.
    is_last_line: bool,
}

impl Iterator for Scanner<'_> {
    type Item = Mention;

    fn next(&mut self) -> Option<Mention> {
        loop {
            let mut rest = self.text[self.at..].iter();
            let start = self.at + rest.position(|&byte| IS_SIGNIFICANT[byte as usize])?;
            self.at = start + 1;
            let mention = match self.text[start] {
                b'"' => self.skip_string(start),
                b'/' => self.skip_comment(start),
                b'#' | b'!' => self.alias(start),
                b'@' => self.symbol(start),
                b'<' | b'(' | b'[' | b'{' => self.open(start),
                b'>' if self.text[..start].ends_with(b"-") => None,
                _ => self.in_location.pop().and(None),
            };
            if mention.is_some() {
                return mention;
            }
        }
    }
}

impl Scanner<'_> {
    fn skip_string(&mut self, start: usize) -> Option<Mention> {
        let token = lex(self.text, start);
        self.at = match token.kind {
            TokenKind::String => token.end,
            _ => self.text.len(),
        };
        None
    }

    /// A comment on the last line would take the closing bracket with it, so `//` is text there.
    fn skip_comment(&mut self, start: usize) -> Option<Mention> {
        if !self.is_last_line && self.text[start..].starts_with(b"//") {
            match memchr::memchr(b'\n', &self.text[start..]) {
                Some(length) => self.at = start + length,
                None => self.is_last_line = true,
            }
        }
        None
    }

    fn alias(&mut self, start: usize) -> Option<Mention> {
        let mut end = lex(self.text, start).end;
        if self.text[end - 1..].starts_with(b"->") {
            end -= 1;
        }
        self.at = end;
        let name = &self.text[start + 1..end];
        let is_alias =
            !name.is_empty() && !name.contains(&b'.') && self.text.get(end) != Some(&b'<');
        let in_location = self.in_location.last() == Some(&true);
        is_alias.then_some(Mention {
            kind: MentionKind::Alias { in_location },
            range: start..end,
        })
    }

    fn symbol(&mut self, start: usize) -> Option<Mention> {
        self.at = symbol_path(self.text, lex(self.text, start)).last()?.end;
        Some(Mention {
            kind: MentionKind::Symbol,
            range: start..self.at,
        })
    }

    fn open(&mut self, start: usize) -> Option<Mention> {
        let (bracket, text) = (self.text[start], self.text);
        if bracket == b'(' && self.word_before(start, b"loc").is_some() {
            self.in_location.push(true);
        } else if let Some(&outer) = self.in_location.last() {
            self.in_location
                .push(outer && matches!(bracket, b'(' | b'['));
        }
        let token_after = |at, kind| Some(lex(text, at)).filter(|token| token.kind == kind);
        let (kind, range) = match bracket {
            b'[' => {
                let word = self.word_before(start, b"distinct")?;
                let id = token_after(start + 1, TokenKind::Integer)?;
                let close = token_after(id.end, TokenKind::RightSquare)?;
                token_after(close.end, TokenKind::Less)?;
                (MentionKind::Attribute, word)
            }
            b'<' if self.word_before(start, b"dense_resource").is_some() => {
                let name = token_after(start + 1, TokenKind::BareIdentifier)
                    .or_else(|| token_after(start + 1, TokenKind::String))?;
                token_after(name.end, TokenKind::Greater)?;
                (MentionKind::Resource, name.start..name.end)
            }
            b'<' => {
                let word = self.word_before(start, b"affine_set")?;
                let angle = start + 1 + memchr::memchr2(b'<', b'>', &text[start + 1..])?;
                text[angle..].starts_with(b">= 0").then_some(())?;
                (MentionKind::Attribute, word)
            }
            _ => return None,
        };
        Some(Mention { kind, range })
    }

    /// Where `word` is, if it is the whole token before `at`.
    #[inline]
    fn word_before(&self, at: usize, word: &[u8]) -> Option<Range<usize>> {
        let before = self.text[..at].trim_ascii_end().strip_suffix(word)?;
        let continues = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$.#!@%^".contains(byte);
        (!before.last().is_some_and(continues)).then(|| before.len()..before.len() + word.len())
    }
}
