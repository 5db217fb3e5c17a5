//! The chunks of a file of IR, and their tokens.
//!
//! These tokens serve to find names, also in text that does not parse. Offsets are the document's.

use std::ops::Range;

use ods_ir::Source;

use crate::lsp::positions::Lines;
use crate::lsp::workspace::Document;

/// A name with its sigil, a word, a number, a string or one mark.
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    /// For the first token of a line, how far it is indented.
    pub indent: Option<usize>,
    /// For a `(`, `[` or `{` and its closer, the other one; for any other token, itself.
    pub partner: usize,
    /// The innermost `{` around it.
    pub scope: Option<usize>,
}

impl<'a> Token<'a> {
    pub fn offsets(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// `%x` for `%x#1`, `@f` for `@"f"`, and any other text as it is.
    pub fn name(&self) -> (&'a str, &'a str) {
        let sigil = usize::from(self.text.starts_with(['%', '^', '@', '#', '!']));
        let (sigil, name) = self.text.split_at(sigil);
        match sigil {
            "%" => (sigil, name.split('#').next().unwrap_or(name)),
            _ => (sigil, name.trim_matches('"')),
        }
    }

    pub fn is_word(&self) -> bool {
        self.text
            .starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    }
}

/// The text between two `// -----`.
pub struct Chunk<'a> {
    pub source: Source,
    pub text: &'a str,
    pub start: usize,
    pub tokens: Vec<Token<'a>>,
}

pub fn chunks<'a>(document: &'a Document, lines: &Lines<'_>) -> Vec<Chunk<'a>> {
    let file = Source::new(&document.name, &*document.text);
    let chunks = ods_ir::testing::chunks(&file)
        .enumerate()
        .map(|(index, source)| {
            // A later chunk starts with the line break after its marker.
            let start = match index {
                0 => lines.offset_in_ir(1, 1),
                _ => lines.offset_in_ir(source.first_line() + 1, 1) - 1,
            };
            let text = document
                .text
                .get(start..start + source.bytes().len())
                .unwrap_or_default();
            Chunk {
                source,
                text,
                start,
                tokens: tokens(text, start),
            }
        });
    chunks.collect()
}

fn token_length(text: &str) -> usize {
    let run = |from: usize, marks: &[u8]| {
        let goes_on = |byte: &u8| byte.is_ascii_alphanumeric() || marks.contains(byte);
        from + text.as_bytes()[from..]
            .iter()
            .take_while(|byte| goes_on(byte))
            .count()
    };
    match text.as_bytes() {
        [b'@', b'"', ..] => 1 + ods_spec::token_length(&text[1..]),
        [b'%', ..] => match text.as_bytes()[run(1, b"_.$-")..] {
            [b'#', b'0'..=b'9', ..] => run(run(1, b"_.$-") + 1, b""),
            _ => run(1, b"_.$-"),
        },
        [b'^', ..] => run(1, b"_.$-"),
        [b'@' | b'#' | b'!' | b'_', ..] => run(1, b"_.$"),
        [b'0'..=b'9', ..] => 1 + text[1..].bytes().take_while(u8::is_ascii_digit).count(),
        [first, ..] if first.is_ascii_alphabetic() => run(1, b"_.$"),
        [b'`', ..] => 1,
        // Blanks, comments and strings are those of a spec.
        _ => ods_spec::token_length(text),
    }
}

fn tokens(text: &str, first_offset: usize) -> Vec<Token<'_>> {
    let (mut tokens, mut open) = (Vec::<Token<'_>>::new(), Vec::<usize>::new());
    let (mut start, mut indent, mut scope) = (0, Some(0), None);
    while start < text.len() {
        let piece = &text[start..start + token_length(&text[start..])];
        if piece.starts_with([' ', '\t', '\r', '\n']) {
            indent = piece
                .rsplit_once('\n')
                .map(|(_, line)| line.len())
                .or(indent);
        } else if !piece.starts_with("//") {
            let (at, mut partner) = (tokens.len(), tokens.len());
            let closes = |opener: &mut usize| {
                matches!(
                    (tokens[*opener].text, piece),
                    ("(", ")") | ("[", "]") | ("{", "}")
                )
            };
            if let Some(opener) = open.pop_if(closes) {
                (tokens[opener].partner, partner, scope) = (at, opener, tokens[opener].scope);
            }
            tokens.push(Token {
                text: piece,
                start: first_offset + start,
                indent: indent.take(),
                partner,
                scope,
            });
            open.extend(matches!(piece, "(" | "[" | "{").then_some(at));
            scope = if piece == "{" { Some(at) } else { scope };
        }
        start += piece.len();
    }
    tokens
}

impl<'a> Chunk<'a> {
    /// The text of a token; empty before the first and after the last.
    pub fn text(&self, at: usize) -> &'a str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    pub fn text_before(&self, at: usize) -> &'a str {
        self.text(at.wrapping_sub(1))
    }

    /// The last token that starts at or before an offset.
    pub fn token_at(&self, offset: usize) -> Option<usize> {
        self.tokens
            .partition_point(|token| token.start <= offset)
            .checked_sub(1)
    }

    /// The names and the counts of the `%a, %b:2 =` that comes right before a token.
    pub fn results_before(&self, at: usize) -> Vec<(usize, usize)> {
        let (mut results, mut end) = (Vec::new(), at);
        while self.text_before(end) == if results.is_empty() { "=" } else { "," } {
            let count = self
                .text_before(end - 1)
                .parse()
                .ok()
                .filter(|_| end > 3 && self.text(end - 3) == ":");
            end = end.wrapping_sub(if count.is_some() { 4 } else { 2 });
            if !self.text(end).starts_with('%') {
                break;
            }
            results.push((end, count.unwrap_or(1)));
        }
        results.reverse();
        results
    }

    /// The `loc(...)` after each op and argument.
    pub fn trailing_locations(&self) -> impl Iterator<Item = Range<usize>> {
        let is_trailing = |&at: &usize| {
            (self.text(at), self.text(at + 1)) == ("loc", "(")
                && !matches!(
                    self.text_before(at),
                    "=" | "[" | "(" | "<" | "," | ":" | "at"
                )
        };
        let found = (0..self.tokens.len()).filter(is_trailing);
        found
            .map(|at| self.tokens[at].start..self.tokens[self.tokens[at + 1].partner].offsets().end)
    }

    /// The chunk with other texts in these places. Lines keep their numbers, and what is replaced by
    /// something shorter keeps its width. An edit inside an earlier one is dropped.
    pub fn edited(&self, mut edits: Vec<(Range<usize>, String)>) -> Source {
        edits.sort_by_key(|(place, _)| place.start);
        let (mut bytes, mut done) = (Vec::new(), 0);
        for (place, new) in edits {
            let (start, end) = (place.start - self.start, place.end - self.start);
            if start >= done {
                let old = self.text[start..end].bytes().enumerate();
                let old = old.filter(|&(at, byte)| byte == b'\n' || at >= new.len());
                bytes.extend(self.text[done..start].bytes().chain(new.bytes()));
                bytes.extend(old.map(|(_, byte)| if byte == b'\n' { byte } else { b' ' }));
                done = end;
            }
        }
        bytes.extend(self.text[done..].bytes());
        Source::new(self.source.name(), bytes).with_first_line(self.source.first_line())
    }
}
