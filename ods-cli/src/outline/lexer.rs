//! Splits a spec into tokens, each with the comments before it.
//!
//! Invariant: every byte that is not blank is in one token or comment, and the last token is
//! [`Kind::End`].

/// What a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `Pure`, `operand`, `attr-dict`.
    Word,
    /// `$x`, or a `$` alone.
    Variable,
    Number,
    String,
    /// What stands between backticks, with them.
    Literal,
    /// A bracket inside a statement. The braces of a block are marks.
    Open,
    Close,
    /// Any other punctuation.
    Mark,
    End,
}

/// A comment, without its line break.
#[derive(Clone, Copy, Debug)]
pub struct Comment<'a> {
    pub text: &'a str,
    /// How many line breaks come between it and the token or comment before it.
    pub line_breaks: usize,
}

impl<'a> Comment<'a> {
    /// What follows the marker, if it is a doc comment.
    pub fn doc(&self) -> Option<&'a str> {
        let text = self.text.strip_prefix("//!").or_else(|| {
            let text = self.text.strip_prefix("///")?;
            (!text.starts_with('/')).then_some(text)
        })?;
        Some(text.strip_prefix(' ').unwrap_or(text))
    }
}

/// A token and its place in the [`Outline`](super::Outline). Every `usize` but `start` is an index.
#[derive(Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// The offset of its first byte.
    pub start: usize,
    pub comments: Vec<Comment<'a>>,
    /// How many line breaks come between it and the token or comment before it.
    pub line_breaks: usize,
    /// For a bracket, the other one. For one that is never closed, the token that ends it.
    pub partner: usize,
    /// The innermost bracket around it.
    pub parent: Option<usize>,
    pub statement: Option<usize>,
    /// Whether it is among the elements of a format, and not in their arguments or conditions.
    pub in_format: bool,
    /// Whether it is in a rule's constraint, attribute, constant or condition, where no op can be.
    pub in_expression: bool,
}

impl<'a> Token<'a> {
    /// The offset after its last byte.
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Its text without a `$`.
    pub fn name(&self) -> &'a str {
        self.text.strip_prefix('$').unwrap_or(self.text)
    }

    /// Whether it can name something.
    pub fn is_name(&self) -> bool {
        matches!(self.kind, Kind::Word | Kind::Variable)
    }
}

/// The marks of several characters. `>=` is left to whoever knows whether a `<` is open.
const LONG_MARKS: [&str; 8] = ["...", "..", "::", "=>", "->", "==", "!=", "<="];

/// The tokens of a text, with no brackets or statements yet.
pub fn lex(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut comments, mut line_breaks) = (Vec::new(), Vec::new(), 0);
    let mut start = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
    loop {
        let rest = &text[start..];
        let (kind, length) = first_token(rest);
        let piece = &rest[..length];
        if piece.starts_with([' ', '\t', '\n', '\r']) {
            line_breaks += piece.matches('\n').count();
        } else if piece.starts_with("//") {
            comments.push(Comment {
                text: piece.trim_end_matches('\r'),
                line_breaks: std::mem::take(&mut line_breaks),
            });
        } else {
            tokens.push(Token {
                kind,
                text: piece,
                start,
                comments: std::mem::take(&mut comments),
                line_breaks: std::mem::take(&mut line_breaks),
                partner: 0,
                parent: None,
                statement: None,
                in_format: false,
                in_expression: false,
            });
        }
        if kind == Kind::End {
            return tokens;
        }
        start += length;
    }
}

fn first_token(text: &str) -> (Kind, usize) {
    let length = ods_spec::token_length(text);
    match text.as_bytes() {
        [] => (Kind::End, 0),
        [b'$', ..] => (Kind::Variable, length),
        [b'"', ..] => (Kind::String, length),
        [b'`', ..] if length > 1 => (Kind::Literal, length),
        [b'0'..=b'9', ..] => (Kind::Number, number_length(text, length)),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => (Kind::Word, word_length(text, length)),
        _ => {
            let long = LONG_MARKS.iter().find(|mark| text.starts_with(**mark));
            (Kind::Mark, long.map_or(length, |mark| mark.len()))
        }
    }
}

/// Goes on through each `-dict`.
fn word_length(text: &str, mut length: usize) -> usize {
    while let [b'-', b'a'..=b'z', ..] = text.as_bytes()[length..] {
        length += 1 + ods_spec::token_length(&text[length + 1..]);
    }
    length
}

/// Goes on through a fraction and the sign of an exponent.
fn number_length(text: &str, mut length: usize) -> usize {
    loop {
        length += match text.as_bytes()[length - 1..] {
            [_, b'.', b'.', ..] => return length,
            [_, b'.' | b'_', ..] | [b'e' | b'E', b'-' | b'+', ..] => 1,
            [_, next, ..] if next.is_ascii_alphanumeric() => 1,
            _ => return length,
        };
    }
}
