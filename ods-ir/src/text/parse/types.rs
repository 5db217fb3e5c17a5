//! Reads types; `shapes` has tensors, vectors and memrefs.
//!
//! Invariant: a type that is read is one that MLIR accepts.

use super::{ParseResult, Parser, TokenKind};
use crate::limits::{MAX_INTEGER_WIDTH, MAX_NESTING};
use crate::support::bytes::Word;
use crate::{FloatKind, Signedness, Type};

/// The longest spelling that the parser remembers the meaning of.
pub(super) const MAX_KNOWN_SPELLING: usize = 128;

/// The signedness and the digits of the width, if `word` names an integer type.
fn integer_type_name(word: &[u8]) -> Option<(Signedness, &[u8])> {
    let (signedness, digits) = match word {
        [b'i', digits @ ..] => (Signedness::Signless, digits),
        [b's', b'i', digits @ ..] => (Signedness::Signed, digits),
        [b'u', b'i', digits @ ..] => (Signedness::Unsigned, digits),
        _ => return None,
    };
    (!digits.is_empty() && digits.iter().all(u8::is_ascii_digit)).then_some((signedness, digits))
}

/// Whether a type starts with the bare word `word`.
pub(crate) fn is_type_keyword(word: &[u8]) -> bool {
    matches!(
        word,
        b"tensor" | b"index" | b"none" | b"vector" | b"memref" | b"complex" | b"tuple"
    ) || integer_type_name(word).is_some()
        || FloatKind::from_name(word).is_some()
}

impl Parser<'_> {
    /// Whether a type starts at the current token.
    pub fn at_type(&self) -> bool {
        match self.token.kind {
            TokenKind::LeftParen | TokenKind::ExclamationIdentifier => true,
            TokenKind::BareIdentifier => is_type_keyword(self.token_bytes()),
            _ => false,
        }
    }

    /// Reads a type.
    #[inline]
    pub fn parse_type(&mut self) -> ParseResult<Type> {
        match self.token.kind {
            TokenKind::LeftParen => self.nested(Self::parse_function_type),
            _ => self.parse_non_function_type(),
        }
    }

    pub(crate) fn parse_non_function_type(&mut self) -> ParseResult<Type> {
        let ty = match self.token_bytes() {
            b"tensor" => return self.parse_container(Self::parse_tensor),
            b"vector" => return self.parse_container(Self::parse_vector),
            b"memref" => return self.parse_container(Self::parse_memref),
            b"complex" => return self.parse_container(Self::parse_complex),
            b"tuple" => return self.nested(Self::parse_tuple),
            _ if self.at(TokenKind::ExclamationIdentifier) => return self.parse_dialect_type(),
            b"i1" => Type::I1,
            b"i32" => Type::I32,
            b"i64" => Type::I64,
            b"f32" => Type::F32,
            b"index" => Type::INDEX,
            b"none" => Type::NONE,
            word => match (integer_type_name(word), FloatKind::from_name(word)) {
                (Some((signedness, digits)), _) => {
                    Type::integer(self.ctx, self.integer_width(digits)?, signedness)
                }
                (_, Some(kind)) => Type::of_float(kind),
                _ => return Err(self.expected("expected non-function type")),
            },
        };
        self.advance();
        Ok(ty)
    }

    fn integer_width(&self, digits: &[u8]) -> ParseResult<u32> {
        match super::literals::small_value(digits).and_then(|width| u32::try_from(width).ok()) {
            Some(width @ ..=MAX_INTEGER_WIDTH) => Ok(width),
            _ => Err(self.error(format_args!(
                "integer bitwidth is limited to {MAX_INTEGER_WIDTH} bits"
            ))),
        }
    }

    /// Reads `keyword<...>` with `read`, unless the same spelling has been read before.
    fn parse_container(&mut self, read: fn(&mut Self) -> ParseResult<Type>) -> ParseResult<Type> {
        // A wrong guess at the end is harmless: only what `read` took as a whole is remembered.
        let mut depth = 0;
        let length = self.bytes[self.token.end..]
            .iter()
            .take(MAX_KNOWN_SPELLING)
            .position(|&byte| {
                depth += i32::from(byte == b'<') - i32::from(byte == b'>');
                depth == 0
            });
        match length {
            Some(length) => self.parse_known_type(self.token.end + length + 1, |p| p.nested(read)),
            None => self.nested(read),
        }
    }

    /// Looks up the text from the current token to `end`, or reads it with `read` and remembers it.
    #[inline]
    pub(super) fn parse_known_type(
        &mut self,
        end: usize,
        read: impl FnOnce(&mut Self) -> ParseResult<Type>,
    ) -> ParseResult<Type> {
        let spelling = &self.bytes[self.token.start..end];
        if !self.may_remember(spelling) {
            return read(self);
        }
        if let Some(&ty) = self.known_types.get(&Word::new(spelling)) {
            self.resume_at(end);
            return Ok(ty);
        }
        let alias_uses = self.aliases.uses;
        let ty = read(self)?;
        if self.previous_end == end && self.aliases.uses == alias_uses {
            self.known_types.insert(Word::new(spelling), ty);
        }
        Ok(ty)
    }

    /// Whether `spelling` is short, and so short that no limit could refuse it here.
    pub(super) fn may_remember(&self, spelling: &[u8]) -> bool {
        spelling.len() <= MAX_KNOWN_SPELLING && self.depth + spelling.len() <= MAX_NESTING
    }

    fn parse_function_type(&mut self) -> ParseResult<Type> {
        let inputs = self.type_stack.len();
        self.push_parenthesized_types()?;
        self.expect_or(TokenKind::Arrow, "expected '->' in function type")?;
        let results = self.type_stack.len();
        if self.at(TokenKind::LeftParen) {
            self.push_parenthesized_types()?;
        } else {
            let result = self.parse_non_function_type()?;
            self.type_stack.truncate(results);
            self.type_stack.push(result);
        }
        let ty = Type::function(
            self.ctx,
            &self.type_stack[inputs..results],
            &self.type_stack[results..],
        );
        self.type_stack.truncate(inputs);
        Ok(ty)
    }

    fn push_parenthesized_types(&mut self) -> ParseResult {
        self.advance();
        self.push_types(TokenKind::RightParen, "expected ')'")
    }

    fn push_types(&mut self, close: TokenKind, unclosed: &str) -> ParseResult {
        let mut more = !self.at(close);
        while more {
            let top = self.type_stack.len();
            let ty = self.parse_type()?;
            // A dialect's parser may have recovered from an error that left types on the stack.
            self.type_stack.truncate(top);
            self.type_stack.push(ty);
            more = self.eat(TokenKind::Comma);
        }
        self.expect_or(close, unclosed)
    }

    fn parse_tuple(&mut self) -> ParseResult<Type> {
        self.advance();
        self.expect_or(TokenKind::Less, "expected '<' in tuple type")?;
        let first = self.type_stack.len();
        self.push_types(TokenKind::Greater, "expected '>' in tuple type")?;
        let ty = Type::tuple(self.ctx, &self.type_stack[first..]);
        self.type_stack.truncate(first);
        Ok(ty)
    }

    fn parse_complex(&mut self) -> ParseResult<Type> {
        self.advance();
        self.expect_or(TokenKind::Less, "expected '<' in complex type")?;
        let offset = self.offset();
        let element = self.parse_type()?;
        self.expect_or(TokenKind::Greater, "expected '>' in complex type")?;
        if !element.is_complex_part(self.ctx) {
            return Err(self.error_at(offset, "invalid element type for complex"));
        }
        Ok(Type::complex(self.ctx, element))
    }
}
