//! Splits MLIR's text into tokens, in place.
//!
//! Invariant: the lexer has no state. A token depends only on the bytes from its offset on, so the
//! parser may restart it anywhere.

pub use ods_program::TokenKind;

use crate::limits::MAX_NESTING;

pub(super) const TOO_DEEP: &str = "nesting is deeper than the limit of 1000 levels";
const _: () = assert!(MAX_NESTING == 1000, "`TOO_DEEP` names the limit");

/// How a message names the kind.
pub(crate) fn describe_token(kind: TokenKind) -> &'static str {
    match kind {
        TokenKind::BareIdentifier => "valid keyword",
        TokenKind::AtIdentifier => "valid '@'-identifier for symbol name",
        TokenKind::HashIdentifier => "'#'-identifier",
        TokenKind::PercentIdentifier => "SSA operand",
        TokenKind::CaretIdentifier => "block name",
        TokenKind::ExclamationIdentifier => "'!'-identifier",
        TokenKind::Integer => "integer value",
        TokenKind::Float => "floating point literal",
        TokenKind::String => "string",
        TokenKind::Arrow => "'->'",
        TokenKind::Colon => "':'",
        TokenKind::Comma => "','",
        TokenKind::Ellipsis => "'...'",
        TokenKind::Equal => "'='",
        TokenKind::Greater => "'>'",
        TokenKind::Less => "'<'",
        TokenKind::LeftBrace => "'{'",
        TokenKind::RightBrace => "'}'",
        TokenKind::LeftParen => "'('",
        TokenKind::RightParen => "')'",
        TokenKind::LeftSquare => "'['",
        TokenKind::RightSquare => "']'",
        TokenKind::Minus => "'-'",
        TokenKind::Plus => "'+'",
        TokenKind::Question => "'?'",
        TokenKind::Star => "'*'",
        TokenKind::VerticalBar => "'|'",
        TokenKind::Slash => "'/'",
        TokenKind::MetadataBegin => "'{-#'",
        TokenKind::MetadataEnd => "'#-}'",
        TokenKind::Eof => "end of input",
        _ => "a malformed token",
    }
}

/// A token and the bytes of the input that it covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    /// What kind of token it is.
    pub(crate) kind: TokenKind,
    /// The offset of its first byte.
    pub(crate) start: usize,
    /// The offset after its last byte.
    pub(crate) end: usize,
    /// Whether it is a string, or a quoted symbol name, with a backslash in it.
    pub(super) escaped: bool,
}

const LETTER: u8 = 1;
const DIGIT: u8 = 2;
const BARE: u8 = 4;
const SUFFIX: u8 = 8;
const SPACE: u8 = 16;
const HEX: u8 = 32;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0u8;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'a'..=b'f' | b'A'..=b'F' => LETTER | BARE | SUFFIX | HEX,
            b'g'..=b'z' | b'G'..=b'Z' | b'_' => LETTER | BARE | SUFFIX,
            b'0'..=b'9' => DIGIT | BARE | SUFFIX | HEX,
            b'$' | b'.' => BARE | SUFFIX,
            b'-' => SUFFIX,
            b' ' | b'\t' | b'\n' | b'\r' | 0 => SPACE,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline]
fn is(bytes: &[u8], at: usize, class: u8) -> bool {
    bytes
        .get(at)
        .is_some_and(|&byte| CLASSES[byte as usize] & class != 0)
}

#[inline]
fn skip(bytes: &[u8], mut at: usize, class: u8) -> usize {
    while is(bytes, at, class) {
        at += 1;
    }
    at
}

/// Whether `name` is one `BareIdentifier` token.
pub(crate) fn is_bare_identifier(name: &[u8]) -> bool {
    is(name, 0, LETTER) && skip(name, 1, BARE) == name.len()
}

/// The offset after the decimal digits at `at`.
pub(super) fn skip_digits(bytes: &[u8], at: usize) -> usize {
    skip(bytes, at, DIGIT)
}

/// The first token at or after `at`.
pub(super) fn lex(bytes: &[u8], at: usize) -> Token {
    lex_inline(bytes, at)
}

/// [`lex`] for the one caller that stores the token: a copy of it would stall on every token.
#[inline(always)]
pub(super) fn lex_inline(bytes: &[u8], at: usize) -> Token {
    let mut start = skip(bytes, at, SPACE);
    while bytes.get(start) == Some(&b'/') && bytes.get(start + 1) == Some(&b'/') {
        let line_end = memchr::memchr2(b'\n', b'\r', &bytes[start..])
            .map_or(bytes.len(), |length| start + length);
        start = skip(bytes, line_end, SPACE);
    }
    let token = |kind, end| Token {
        kind,
        start,
        end,
        escaped: false,
    };
    let Some(&first) = bytes.get(start) else {
        return token(TokenKind::Eof, start);
    };
    let next = start + 1;
    let quoted = |kind, scanned: Result<_, Fault>| match scanned {
        Ok((end, escaped)) => Token {
            kind,
            start,
            end,
            escaped,
        },
        Err(_) => token(TokenKind::Error, next),
    };
    let prefixed = |kind, end| match end == next {
        true => token(TokenKind::Error, next),
        false => token(kind, end),
    };
    let kind = match first {
        b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
            return token(TokenKind::BareIdentifier, skip(bytes, next, BARE));
        }
        b'0'..=b'9' => {
            let (kind, end) = scan_number(bytes, start);
            return token(kind, end);
        }
        b'"' => return quoted(TokenKind::String, scan_string(bytes, start)),
        b'%' => return prefixed(TokenKind::PercentIdentifier, skip_suffix(bytes, next)),
        b'^' => return prefixed(TokenKind::CaretIdentifier, skip_suffix(bytes, next)),
        b'!' => return prefixed(TokenKind::ExclamationIdentifier, skip_suffix(bytes, next)),
        b'#' if bytes[next..].starts_with(b"-}") => {
            return token(TokenKind::MetadataEnd, start + 3);
        }
        b'#' => return prefixed(TokenKind::HashIdentifier, skip_suffix(bytes, next)),
        b'@' if bytes.get(next) == Some(&b'"') => {
            return quoted(TokenKind::AtIdentifier, scan_string(bytes, next));
        }
        b'@' if is(bytes, next, LETTER) => {
            return token(TokenKind::AtIdentifier, skip(bytes, next, BARE));
        }
        b'{' if bytes[next..].starts_with(b"-#") => {
            return token(TokenKind::MetadataBegin, start + 3);
        }
        b'-' if bytes.get(next) == Some(&b'>') => return token(TokenKind::Arrow, start + 2),
        b'.' if bytes[next..].starts_with(b"..") => return token(TokenKind::Ellipsis, start + 3),
        b':' => TokenKind::Colon,
        b',' => TokenKind::Comma,
        b'=' => TokenKind::Equal,
        b'>' => TokenKind::Greater,
        b'<' => TokenKind::Less,
        b'{' => TokenKind::LeftBrace,
        b'}' => TokenKind::RightBrace,
        b'(' => TokenKind::LeftParen,
        b')' => TokenKind::RightParen,
        b'[' => TokenKind::LeftSquare,
        b']' => TokenKind::RightSquare,
        b'-' => TokenKind::Minus,
        b'+' => TokenKind::Plus,
        b'?' => TokenKind::Question,
        b'*' => TokenKind::Star,
        b'|' => TokenKind::VerticalBar,
        b'/' => TokenKind::Slash,
        _ => TokenKind::Error,
    };
    token(kind, next)
}

/// The offset after the name that follows `%`, `^`, `!` or `#`.
#[inline(always)]
pub(super) fn skip_suffix(bytes: &[u8], at: usize) -> usize {
    skip(bytes, at, if is(bytes, at, DIGIT) { DIGIT } else { SUFFIX })
}

fn scan_number(bytes: &[u8], start: usize) -> (TokenKind, usize) {
    if bytes[start..].starts_with(b"0x") && is(bytes, start + 2, HEX) {
        return (TokenKind::Integer, skip(bytes, start + 2, HEX));
    }
    let whole = skip(bytes, start, DIGIT);
    if bytes.get(whole) != Some(&b'.') {
        return (TokenKind::Integer, whole);
    }
    let fraction = skip(bytes, whole + 1, DIGIT);
    let exponent = fraction + 1 + usize::from(matches!(bytes.get(fraction + 1), Some(b'+' | b'-')));
    if matches!(bytes.get(fraction), Some(b'e' | b'E')) && is(bytes, exponent, DIGIT) {
        return (TokenKind::Float, skip(bytes, exponent, DIGIT));
    }
    (TokenKind::Float, fraction)
}

/// An offset, and what is wrong there.
pub(crate) type Fault = (usize, &'static str);

/// The offset after the string that opens at `quote`, and whether it has escapes.
fn scan_string(bytes: &[u8], quote: usize) -> Result<(usize, bool), Fault> {
    let (mut at, mut escaped) = (quote + 1, false);
    loop {
        at = memchr::memchr3(b'"', b'\\', b'\n', &bytes[at..])
            .map_or(bytes.len(), |length| at + length);
        match &bytes[at..] {
            [b'"', ..] => return Ok((at + 1, escaped)),
            [b'\\', b'"' | b'\\' | b'n' | b't', ..] => at += 2,
            [b'\\', ..] if is(bytes, at + 1, HEX) && is(bytes, at + 2, HEX) => at += 3,
            [b'\\', ..] => return Err((at, "unknown escape in string literal")),
            _ => {
                return Err((
                    at - usize::from(bytes[at - 1] == b'\r'),
                    "expected '\"' in string literal",
                ));
            }
        }
        escaped = true;
    }
}

/// Why the text at `start` is an `Error` token.
pub(super) fn fault(bytes: &[u8], start: usize) -> Fault {
    let in_string = match &bytes[start..] {
        [b'"', ..] => scan_string(bytes, start).err(),
        [b'@', b'"', ..] => scan_string(bytes, start + 1).err(),
        _ => None,
    };
    in_string.unwrap_or(match bytes[start] {
        b'@' => (
            start + 1,
            "@ identifier expected to start with letter or '_'",
        ),
        b'.' => (start + 1, "expected three consecutive dots for an ellipsis"),
        b'%' => (start, "invalid SSA name"),
        b'^' => (start, "invalid block name"),
        b'!' => (start, "invalid type identifier"),
        b'#' => (start, "invalid attribute name"),
        _ => (start, "unexpected character"),
    })
}

/// The offset after the `>` that closes the `<` at `open`, in the free text of a dialect.
pub(crate) fn scan_body(bytes: &[u8], open: usize) -> Result<usize, Fault> {
    let mut brackets = smallvec::SmallVec::<[u8; 32]>::new();
    let mut at = open;
    loop {
        let byte = bytes.get(at).copied();
        at += 1;
        match (byte, brackets.last()) {
            (Some(b'<' | b'[' | b'(' | b'{'), _) if brackets.len() == MAX_NESTING => {
                return Err((at - 1, TOO_DEEP));
            }
            (Some(byte @ (b'<' | b'[' | b'(' | b'{')), _) => brackets.push(byte),
            (Some(b'>'), Some(b'<'))
            | (Some(b']'), Some(b'['))
            | (Some(b')'), Some(b'('))
            | (Some(b'}'), Some(b'{')) => {
                brackets.pop();
                if brackets.is_empty() {
                    return Ok(at);
                }
            }
            (Some(b'>' | b']' | b')' | b'}') | None, innermost) => {
                let message = match innermost {
                    Some(b'[') => "unbalanced '[' character in pretty dialect name",
                    Some(b'(') => "unbalanced '(' character in pretty dialect name",
                    Some(b'{') => "unbalanced '{' character in pretty dialect name",
                    _ => "unbalanced '<' character in pretty dialect name",
                };
                return Err((open, message));
            }
            (Some(b'-'), _) if bytes.get(at) == Some(&b'>') => at += 1,
            // An integer set, which is written in place where there are no aliases.
            (Some(b' '), Some(b'(')) if bytes[at..].starts_with(b">= 0") => at += 1,
            (Some(b'"'), _) => at = scan_string(bytes, at - 1)?.0,
            _ => {}
        }
    }
}
