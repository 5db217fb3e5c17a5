//! Turns number and string tokens into values.
//!
//! Invariant: the time that a literal takes is linear in its length, or bounded by a limit.

use std::borrow::Cow;

use num_bigint::{BigInt, BigUint, Sign};

use super::{ParseResult, Parser, Token, TokenKind};
use crate::limits::MAX_DECIMAL_DIGITS;
use crate::support::hex;
use crate::{Attribute, Float, FloatKind, Integer, Signedness};

/// The value of a decimal or hexadecimal digit.
#[inline]
fn hex_digit(byte: u8) -> u8 {
    let (digit, letter) = (byte.wrapping_sub(b'0'), (byte | 0x20).wrapping_sub(b'a'));
    if digit < 10 {
        digit
    } else {
        letter.saturating_add(10)
    }
}

/// The bytes that `0x0AFF` spells.
pub(crate) fn decode_hex(text: &[u8]) -> Option<Vec<u8>> {
    let digits = text
        .strip_prefix(b"0x")
        .filter(|digits| digits.len() % 2 == 0)?;
    let mut bytes = Vec::with_capacity(digits.len() / 2);
    // A block stays in the cache between the two steps.
    for block in digits.chunks(8192) {
        hex::are_digits(block, true).then(|| bytes.extend(hex::decode(block)))?;
    }
    Some(bytes)
}

fn digits_and_radix(literal: &[u8]) -> (&[u8], u32) {
    literal
        .strip_prefix(b"0x")
        .map_or((literal, 10), |digits| (digits, 16))
}

/// The value of an integer token, if it fits.
#[inline]
pub(super) fn small_value(literal: &[u8]) -> Option<u64> {
    let (digits, radix) = digits_and_radix(literal);
    digits.iter().try_fold(0u64, |value, &digit| {
        value
            .checked_mul(radix.into())?
            .checked_add(hex_digit(digit).into())
    })
}

fn unescape(mut text: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    while let Some(backslash) = memchr::memchr(b'\\', text) {
        bytes.extend_from_slice(&text[..backslash]);
        let (byte, length) = match text[backslash + 1] {
            b'n' => (b'\n', 2),
            b't' => (b'\t', 2),
            byte @ (b'"' | b'\\') => (byte, 2),
            high => (hex_digit(high) << 4 | hex_digit(text[backslash + 2]), 3),
        };
        bytes.push(byte);
        text = &text[backslash + length..];
    }
    bytes.extend_from_slice(text);
    bytes
}

/// The bytes that a string, a symbol name or a bare word in `bytes` stands for.
#[inline]
pub(super) fn string_value(bytes: &[u8], token: Token) -> Cow<'_, [u8]> {
    match &bytes[token.start..token.end] {
        [b'"', text @ .., _] | [b'@', b'"', text @ .., _] if token.escaped => {
            Cow::Owned(unescape(text))
        }
        [b'"', text @ .., _] | [b'@', b'"', text @ .., _] | [b'@', text @ ..] | text => {
            Cow::Borrowed(text)
        }
    }
}

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn string_value(&self, token: Token) -> Cow<'a, [u8]> {
        string_value(self.bytes, token)
    }

    /// Reads a string literal and gives its bytes, with escapes resolved.
    pub fn parse_string(&mut self) -> ParseResult<Cow<'a, [u8]>> {
        let token = self.token;
        if self.eat(TokenKind::String) {
            Ok(self.string_value(token))
        } else {
            Err(self.error("expected string"))
        }
    }

    /// Reads a bare word or a string literal, if one is next.
    #[inline]
    pub(crate) fn eat_keyword_or_string(&mut self) -> Option<Cow<'a, [u8]>> {
        let token = self.token;
        (self.eat(TokenKind::BareIdentifier) || self.eat(TokenKind::String))
            .then(|| self.string_value(token))
    }

    /// Reads `@name` or `@"name"`, and gives the name as a string attribute.
    pub fn parse_symbol_name(&mut self) -> ParseResult<Attribute> {
        let token = self.token;
        if !self.eat(TokenKind::AtIdentifier) {
            return Err(self.error("expected valid '@'-identifier for symbol name"));
        }
        Ok(Attribute::string(self.ctx, self.string_value(token)))
    }

    /// Reads a decimal or hexadecimal integer, which may have a minus sign.
    pub fn parse_integer(&mut self) -> ParseResult<i128> {
        let offset = self.offset();
        let negative = self.eat(TokenKind::Minus);
        let token = self.token;
        if !self.eat(TokenKind::Integer) {
            return Err(if negative {
                self.expected("expected integer value")
            } else {
                self.error("expected integer value")
            });
        }
        if let Some(value) = small_value(&self.bytes[token.start..token.end]) {
            return Ok(if negative {
                -i128::from(value)
            } else {
                value.into()
            });
        }
        let value = BigInt::from_biguint(
            if negative { Sign::Minus } else { Sign::Plus },
            self.large_value(token)?,
        );
        i128::try_from(value).map_err(|_| self.error_at(offset, "integer value too large"))
    }

    fn check_digits(&self, token: Token) -> ParseResult {
        if token.end - token.start <= MAX_DECIMAL_DIGITS {
            return Ok(());
        }
        let message = format!(
            "the number is longer than the limit of {MAX_DECIMAL_DIGITS} decimal digits; write it in hexadecimal"
        );
        Err(self.error_at(token.start, message))
    }

    fn large_value(&self, token: Token) -> ParseResult<BigUint> {
        let (digits, radix) = digits_and_radix(&self.bytes[token.start..token.end]);
        if radix == 10 {
            self.check_digits(token)?;
        }
        Ok(BigUint::parse_bytes(digits, radix).expect("the lexer let only digits through"))
    }

    /// The value of an integer token, or `None` if it is out of range. As in MLIR, `-0` is.
    #[inline]
    pub(super) fn integer_value(
        &self,
        token: Token,
        negative: bool,
        (width, signedness): (u32, Signedness),
    ) -> ParseResult<Option<Integer>> {
        let value = match small_value(&self.bytes[token.start..token.end]) {
            Some(magnitude) if 64 - magnitude.leading_zeros() > width => return Ok(None),
            Some(magnitude) if !negative => Integer::from_u64(width, magnitude),
            Some(magnitude) if magnitude <= 1 << 63 => {
                Integer::from_i64(width, (magnitude as i64).wrapping_neg())
            }
            _ => match self.large_value(token)? {
                magnitude if magnitude.bits() > width.into() => return Ok(None),
                magnitude => {
                    let sign = if negative { Sign::Minus } else { Sign::Plus };
                    Integer::from_big(width, BigInt::from_biguint(sign, magnitude))
                }
            },
        };
        let any_sign = !negative && signedness != Signedness::Signed;
        Ok((any_sign || value.is_negative() == negative).then_some(value))
    }

    /// The value of a float token, or of a hexadecimal token that spells a float's bits.
    #[inline]
    pub(super) fn float_value(
        &self,
        token: Token,
        negative: bool,
        kind: FloatKind,
    ) -> ParseResult<Float> {
        let text = self.text_between(token.start, token.end);
        let message = match (token.kind, text.strip_prefix("0x")) {
            (TokenKind::Float, _)
                if negative && kind == FloatKind::F8E8M0FNU && text.parse() != Ok(0.0) =>
            {
                "negative floating point literal not valid for unsigned float type"
            }
            (TokenKind::Float, _) => {
                self.check_digits(token)?;
                match Float::from_decimal(kind, negative, text) {
                    Some(value) => return Ok(value),
                    None => "floating point value too large",
                }
            }
            (TokenKind::Integer, None) => {
                let place = crate::Location::from_offset(token.start as u32);
                return Err(crate::Diagnostic::error(
                    place,
                    "unexpected decimal integer literal for a floating point value",
                )
                .with_note(place, "add a trailing dot to make the literal a float")
                .into());
            }
            (TokenKind::Integer, _) if negative => {
                "hexadecimal float literal should not have a leading minus"
            }
            (TokenKind::Integer, Some(digits)) => match u128::from_str_radix(digits, 16) {
                Ok(bits) if 128 - bits.leading_zeros() <= kind.width() => {
                    return Ok(Float::from_bits(kind, bits));
                }
                _ => "hexadecimal float constant out of range for type",
            },
            _ => "expected floating point literal",
        };
        Err(self.error_at(token.start, message))
    }

    /// The bytes that a string token such as `"0x0AFF"` spells.
    pub(super) fn hex_value(&self, token: Token) -> Option<Vec<u8>> {
        (token.kind == TokenKind::String).then(|| decode_hex(&self.string_value(token)))?
    }
}
