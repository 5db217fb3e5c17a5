//! Reads dimension lists and the types that have them: tensors, vectors and memrefs.
//!
//! Invariant: a list is read from the bytes, because `0x4` is two dimensions and because lexing
//! each `x1x1...` as a word would take quadratic time.

use smallvec::SmallVec;

use super::lexer::skip_digits;
use super::literals::small_value;
use super::{ParseResult, Parser, TokenKind};
use crate::core::types::{bounds_fault, memref_fault, vector_fault};
use crate::{Attribute, AttributeKind, DYNAMIC, Dimension, Type};

type Shape = SmallVec<[Dimension; 8]>;

impl Parser<'_> {
    /// Reads dimensions joined by `x`, such as `1x?x0`; there may be none.
    ///
    /// A dimension is `?`, which reads as [`DYNAMIC`], or a decimal integer that may be negative.
    pub fn parse_dimensions(&mut self) -> ParseResult<Vec<Dimension>> {
        let mut dimensions = Vec::new();
        let mut more = matches!(
            self.token.kind,
            TokenKind::Integer | TokenKind::Question | TokenKind::Minus
        );
        while more {
            let negative = self.eat(TokenKind::Minus);
            if !self.at(TokenKind::Integer) && (negative || !self.at(TokenKind::Question)) {
                return Err(self.error("expected decimal integer value"));
            }
            let (size, end) = self.dimension()?;
            dimensions.push(if negative { -size } else { size });
            more = self.eat_x_after(end);
        }
        Ok(dimensions)
    }

    /// Reads the dimensions before an element type, each with its `x`: the `4x?x` of `4x?xi8`.
    ///
    /// There may be none. Each is read as by [`Parser::parse_dimensions`].
    pub fn parse_leading_dimensions(&mut self) -> ParseResult<Vec<Dimension>> {
        let mut dimensions = Vec::new();
        while matches!(
            self.token.kind,
            TokenKind::Integer | TokenKind::Question | TokenKind::Minus
        ) {
            let negative = self.eat(TokenKind::Minus);
            if negative && !self.at(TokenKind::Integer) {
                return Err(self.error("expected decimal integer value"));
            }
            let (size, end) = self.dimension()?;
            dimensions.push(if negative { -size } else { size });
            self.expect_x_after(end)?;
        }
        Ok(dimensions)
    }

    /// The value of the integer or `?` at the current token, and the offset after it.
    fn dimension(&self) -> ParseResult<(Dimension, usize)> {
        if self.at(TokenKind::Question) {
            return Ok((DYNAMIC, self.token.end));
        }
        let end = skip_digits(self.bytes, self.token.start);
        match small_value(&self.bytes[self.token.start..end]).map(i64::try_from) {
            Some(Ok(size)) => Ok((size, end)),
            _ => Err(self.error("invalid dimension")),
        }
    }

    /// Moves to `end`, and past an `x` if one is next.
    fn eat_x_after(&mut self, end: usize) -> bool {
        let spaces = self.bytes[end..]
            .iter()
            .take_while(|&&byte| byte == b' ')
            .count();
        let mut x = end + spaces;
        if self.bytes.get(x) != Some(&b'x') {
            self.resume_at(end);
            x = self.token.start;
        }
        let found = self.bytes.get(x) == Some(&b'x');
        if found {
            self.resume_at(x + 1);
        }
        found
    }

    fn expect_x_after(&mut self, end: usize) -> ParseResult {
        if self.eat_x_after(end) {
            Ok(())
        } else {
            Err(self.expected("expected 'x' in dimension list"))
        }
    }

    /// Reads `2x?x`, or `*x` as `None`.
    fn parse_shape(&mut self) -> ParseResult<Option<Shape>> {
        if self.at(TokenKind::Star) {
            return self.expect_x_after(self.token.end).map(|()| None);
        }
        let mut shape = Shape::new();
        while matches!(self.token.kind, TokenKind::Integer | TokenKind::Question) {
            let (size, end) = self.dimension()?;
            shape.push(size);
            self.expect_x_after(end)?;
        }
        Ok(Some(shape))
    }

    pub(super) fn parse_tensor(&mut self) -> ParseResult<Type> {
        self.advance();
        self.expect_or(TokenKind::Less, "expected '<' in tensor type")?;
        let shape = self.parse_shape()?;
        let offset = self.offset();
        let element = self.parse_type()?;
        let has_encoding = self.eat(TokenKind::Comma) && self.at_attribute();
        let encoding = has_encoding.then(|| self.parse_attribute()).transpose()?;
        self.expect_or(TokenKind::Greater, "expected '>' in tensor type")?;
        match shape {
            _ if !element.is_tensor_element(self.ctx) => {
                Err(self.error_at(offset, "invalid tensor element type"))
            }
            Some(shape) => {
                match encoding.and_then(|encoding| bounds_fault(self.ctx, &shape, encoding)) {
                    Some(fault) => Err(self.error_at(offset, fault)),
                    None => Ok(Type::encoded_tensor(self.ctx, &shape, element, encoding)),
                }
            }
            None if has_encoding => Err(self.error("cannot apply encoding to unranked tensor")),
            None => Ok(Type::unranked_tensor(self.ctx, element)),
        }
    }

    pub(super) fn parse_vector(&mut self) -> ParseResult<Type> {
        let offset = self.offset();
        self.advance();
        self.expect_or(TokenKind::Less, "expected '<' in vector type")?;
        let (mut shape, mut scalable) = (Shape::new(), SmallVec::<[bool; 8]>::new());
        while matches!(self.token.kind, TokenKind::Integer | TokenKind::LeftSquare) {
            let is_scalable = self.eat(TokenKind::LeftSquare);
            if !self.at(TokenKind::Integer) {
                return Err(self.error("invalid dimension"));
            }
            let (size, mut end) = self.dimension()?;
            if is_scalable {
                self.resume_at(end);
                if !self.at(TokenKind::RightSquare) {
                    return Err(self.expected("missing ']' closing scalable dimension"));
                }
                end = self.token.end;
            }
            shape.push(size);
            scalable.push(is_scalable);
            self.expect_x_after(end)?;
        }
        let element = self.parse_type()?;
        self.expect_or(TokenKind::Greater, "expected '>' in vector type")?;
        if let Some(message) = vector_fault(self.ctx, &shape, element) {
            return Err(self.error_at(offset, message));
        }
        Ok(Type::scalable_vector(self.ctx, &shape, &scalable, element))
    }

    pub(super) fn parse_memref(&mut self) -> ParseResult<Type> {
        let (ctx, offset) = (self.ctx, self.offset());
        self.advance();
        self.expect_or(TokenKind::Less, "expected '<' in memref type")?;
        let shape = self.parse_shape()?;
        let element_offset = self.offset();
        let element = self.parse_type()?;
        if !element.is_memref_element(ctx) {
            return Err(self.error_at(element_offset, "invalid memref element type"));
        }
        let (mut layout, mut space) = (None, None);
        while !self.eat(TokenKind::Greater) {
            self.expect_or(TokenKind::Comma, "expected ',' or '>' in memref type")?;
            let attribute = self.parse_attribute()?;
            let is_layout = matches!(
                attribute.kind(ctx),
                AttributeKind::AffineMap(_) | AttributeKind::StridedLayout(_)
            );
            // A dialect's attribute turns out to be the layout when a memory space follows it.
            if !is_layout && layout.is_none() && shape.is_some() {
                layout = space.take_if(|first: &mut Attribute| first.may_be_layout(ctx));
            }
            let fault = match is_layout {
                false => space
                    .replace(attribute)
                    .map(|_| "multiple memory spaces specified in memref type"),
                true if shape.is_none() => Some("cannot have affine map for unranked memref type"),
                true if space.is_some() => Some("expected memory space to be last in memref type"),
                true => layout
                    .replace(attribute)
                    .map(|_| "multiple layouts specified in memref type"),
            };
            fault.map_or(Ok(()), |message| Err(self.error(message)))?;
        }
        let rank = shape.as_ref().map_or(0, |shape| shape.len());
        if let Some(message) = memref_fault(ctx, rank, layout, space) {
            return Err(self.error_at(offset, message));
        }
        Ok(match shape {
            Some(shape) => Type::memref(ctx, &shape, element, layout, space),
            None => Type::unranked_memref(ctx, element, space),
        })
    }

    /// Reads `strided<[4, ?], offset: 2>`.
    pub(super) fn parse_strided_layout(&mut self) -> ParseResult<Attribute> {
        self.advance();
        self.expect_or(TokenKind::Less, "expected '<' after 'strided'")?;
        self.expect(TokenKind::LeftSquare)?;
        let mut strides = Shape::new();
        let mut more = !self.at(TokenKind::RightSquare);
        while more {
            strides.push(self.parse_stride()?);
            more = self.eat(TokenKind::Comma);
        }
        self.expect(TokenKind::RightSquare)?;
        let mut offset = 0;
        if !self.eat(TokenKind::Greater) {
            self.expect(TokenKind::Comma)?;
            if !self.eat_keyword("offset") {
                return Err(self.expected("expected 'offset' after comma"));
            }
            self.expect_or(TokenKind::Colon, "expected ':' after 'offset'")?;
            offset = self.parse_stride()?;
            self.expect(TokenKind::Greater)?;
        }
        Ok(Attribute::strided_layout(self.ctx, &strides, offset))
    }

    fn parse_stride(&mut self) -> ParseResult<i64> {
        if self.eat(TokenKind::Question) {
            return Ok(DYNAMIC);
        }
        let offset = self.offset();
        match self.parse_integer().map(i64::try_from) {
            Ok(Ok(stride)) if stride != DYNAMIC => Ok(stride),
            _ => Err(self.error_at(offset, "expected a 64-bit signed integer or '?'")),
        }
    }
}
