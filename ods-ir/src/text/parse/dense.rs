//! Reads `dense<...>`, `sparse<...>` and `array<...>`.
//!
//! Invariant: the type follows the elements, so their tokens are kept until it is known; nothing
//! is sized by the type, which may claim any number of elements.

use smallvec::SmallVec;

use super::{ParseResult, Parser, Token, TokenKind};
use crate::core::attributes::{Bytes, ElementLayout, Scalar};
use crate::{Attribute, Context, DenseArray, DenseElements, Signedness, Type};

/// Numbers up to this many bytes take about as much memory as text; wider ones count as expansion.
const PLAIN_SIZE: usize = 16;

/// One number, boolean or string of a literal: a [`Token`] in less room, and its sign.
#[derive(Clone, Copy)]
pub(super) struct Element {
    start: u32,
    end: u32,
    kind: TokenKind,
    escaped: bool,
    negative: bool,
}

impl Element {
    fn token(self) -> Token {
        Token {
            kind: self.kind,
            start: self.start as usize,
            end: self.end as usize,
            escaped: self.escaped,
        }
    }
}

/// The elements of a literal, before its type is known.
#[derive(Default)]
struct Literal {
    /// The parts of a complex number are two elements.
    elements: Vec<Element>,
    /// How many complex numbers there are.
    pairs: usize,
    /// Empty unless the literal is a list.
    shape: SmallVec<[i64; 4]>,
}

/// `1, 2, 3`
pub(crate) fn listed(numbers: &[i64]) -> String {
    numbers
        .iter()
        .map(i64::to_string)
        .collect::<Vec<_>>()
        .join(", ")
}

impl Parser<'_> {
    pub(super) fn parse_dense_elements(&mut self, ty: Option<Type>) -> ParseResult<Attribute> {
        let offset = self.offset();
        self.advance();
        self.expect_or(TokenKind::Less, "expected '<' after 'dense'")?;
        let mut literal = Literal {
            elements: std::mem::take(&mut self.element_pool),
            ..Literal::default()
        };
        if !self.at(TokenKind::Greater) {
            self.parse_literal(&mut literal)?;
        }
        self.expect(TokenKind::Greater)?;
        let ty = self.parse_static_type(ty, offset)?;
        let elements = self.typed_elements(&literal, ty, offset)?;
        literal.elements.clear();
        self.element_pool = literal.elements;
        Ok(Attribute::dense(self.ctx, elements))
    }

    fn parse_static_type(&mut self, given: Option<Type>, offset: usize) -> ParseResult<Type> {
        let ty = match given {
            Some(ty) => ty,
            None => self
                .expect(TokenKind::Colon)
                .and_then(|()| self.parse_type())?,
        };
        match ty.element_count(self.ctx) {
            Some(_) => Ok(ty),
            None if ty.is_shaped(self.ctx) => {
                Err(self.error_at(offset, "elements literal type must have static shape"))
            }
            None => Err(self.error_at(offset, "elements literal must be a shaped type")),
        }
    }

    /// Reads one element or nested lists of them, without recursion.
    fn parse_literal(&mut self, literal: &mut Literal) -> ParseResult {
        const RAGGED: &str = "tensor literal is invalid; ranks are not consistent between elements";
        const UNKNOWN: i64 = -1;
        // The items so far in each open list. The first descent fixes the rank.
        let mut counts = SmallVec::<[i64; 4]>::new();
        loop {
            while self.eat(TokenKind::LeftSquare) {
                counts.push(0);
            }
            if counts.last() != Some(&0) || !self.at(TokenKind::RightSquare) {
                self.parse_literal_item(literal)?;
                let Some(count) = counts.last_mut() else {
                    return Ok(());
                };
                *count += 1;
            }
            if literal.shape.is_empty() {
                literal.shape.resize(counts.len(), UNKNOWN);
            } else if literal.shape.len() != counts.len() {
                return Err(self.error(RAGGED));
            }
            while !self.eat(TokenKind::Comma) {
                self.expect(TokenKind::RightSquare)?;
                let count = counts.pop().expect("a list is open");
                let size = std::mem::replace(&mut literal.shape[counts.len()], count);
                if size != UNKNOWN && size != count {
                    return Err(self.error(RAGGED));
                }
                let Some(outer) = counts.last_mut() else {
                    return Ok(());
                };
                *outer += 1;
            }
        }
    }

    #[inline]
    fn parse_literal_item(&mut self, literal: &mut Literal) -> ParseResult {
        let is_pair = self.eat(TokenKind::LeftParen);
        literal.elements.push(self.parse_element()?);
        if is_pair {
            self.expect_or(TokenKind::Comma, "expected ',' between complex elements")?;
            literal.elements.push(self.parse_element()?);
            self.expect_or(TokenKind::RightParen, "expected ')' after complex elements")?;
            literal.pairs += 1;
        }
        Ok(())
    }

    #[inline]
    fn parse_element(&mut self) -> ParseResult<Element> {
        let negative = self.eat(TokenKind::Minus);
        let Token {
            kind,
            start,
            end,
            escaped,
        } = self.token;
        match kind {
            TokenKind::Integer | TokenKind::Float => {}
            _ if negative => return Err(self.error("expected integer or floating point literal")),
            _ if kind == TokenKind::String
                || self.at_keyword("true")
                || self.at_keyword("false") => {}
            _ => return Err(self.error("expected element literal of primitive type")),
        }
        self.advance();
        Ok(Element {
            start: start as u32,
            end: end as u32,
            kind,
            escaped,
            negative,
        })
    }

    fn typed_elements(
        &mut self,
        literal: &Literal,
        ty: Type,
        offset: usize,
    ) -> ParseResult<DenseElements> {
        let (ctx, parsed) = (self.ctx, literal.elements.len());
        let (shape, layout) = (
            ty.shape(ctx).unwrap_or_default(),
            ElementLayout::of(ctx, ty),
        );
        if let (Some(layout), [only], []) = (layout, &literal.elements[..], &literal.shape[..])
            && only.kind == TokenKind::String
        {
            return self.hex_elements(only.token(), ty, layout, offset);
        }
        let complex = layout.is_some_and(|layout| layout.complex);
        let fault = if !literal.shape.is_empty() && *literal.shape != *shape {
            let (found, wanted) = (listed(&literal.shape), listed(shape));
            Some(format!(
                "inferred shape of elements literal ([{found}]) does not match type ([{wanted}])"
            ))
        } else if parsed == 0 && ty.element_count(ctx) != Some(0) {
            Some(format!(
                "parsed zero elements, but type ('{}') expected at least 1",
                ty.display(ctx)
            ))
        } else if 2 * literal.pairs != if complex { parsed } else { 0 } {
            let wanted = (parsed - literal.pairs) << usize::from(complex);
            let holder = if literal.shape.is_empty() {
                ty.element_type(ctx).unwrap_or(ty)
            } else {
                ty
            };
            Some(format!(
                "parsed {parsed} elements, but type ('{}') expected {wanted} elements",
                holder.display(ctx)
            ))
        } else {
            None
        };
        if let Some(message) = fault {
            return Err(self.error_at(offset, message));
        }
        let Some(layout) = layout else {
            let strings = literal
                .elements
                .iter()
                .map(|element| match element.token() {
                    token if token.kind == TokenKind::String => Ok(self.string_value(token).into()),
                    Token { start, end, .. } => Err(self.error_at(
                        start,
                        format_args!(
                            "expected string token, got {}",
                            self.text_between(start, end)
                        ),
                    )),
                });
            return Ok(DenseElements::from_strings(
                ctx,
                ty,
                strings.collect::<ParseResult<_>>()?,
            ));
        };
        let size = layout.scalar.size();
        if size > PLAIN_SIZE {
            self.expand((parsed * size) as u64, offset)?;
        }
        let mut bytes = Vec::with_capacity(parsed * size + PLAIN_SIZE);
        for &element in &literal.elements {
            if element.negative
                && matches!(
                    layout.scalar,
                    Scalar::Integer {
                        signedness: Signedness::Unsigned,
                        ..
                    }
                )
            {
                return Err(self.error_at(
                    element.token().start,
                    "expected unsigned integer elements, but parsed negative value",
                ));
            }
            self.append_element(element, layout.scalar, &mut bytes)?;
        }
        Ok(DenseElements::from_numbers(ctx, ty, layout, bytes))
    }

    #[inline]
    fn append_element(&self, element: Element, scalar: Scalar, bytes: &mut Vec<u8>) -> ParseResult {
        let token = element.token();
        let message = match (scalar, token.kind) {
            (Scalar::Float(kind), _) => {
                return self
                    .float_value(token, element.negative, kind)
                    .map(|value| Scalar::append_float(value, bytes));
            }
            (
                Scalar::Integer {
                    width, signedness, ..
                },
                TokenKind::Integer,
            ) => {
                let Some(value) =
                    self.integer_value(token, element.negative, (width, signedness))?
                else {
                    return Err(
                        self.error_at(token.start, "integer constant out of range for type")
                    );
                };
                Scalar::append_integer(&value, bytes);
                return Ok(());
            }
            (Scalar::Integer { width: 1, .. }, TokenKind::BareIdentifier) => {
                bytes.push(u8::from(self.bytes[token.start] == b't'));
                return Ok(());
            }
            (_, TokenKind::BareIdentifier) => "expected i1 type for 'true' or 'false' values",
            (_, TokenKind::Float) => "expected integer elements, but parsed floating-point",
            _ => "expected integer elements, but parsed a string",
        };
        Err(self.error_at(token.start, message))
    }

    fn hex_elements(
        &self,
        token: Token,
        ty: Type,
        layout: ElementLayout,
        offset: usize,
    ) -> ParseResult<DenseElements> {
        let in_place = self
            .file
            .filter(|_| self.bytes[token.start..].starts_with(b"\"0x"));
        let in_place =
            in_place.and_then(|file| Bytes::of_hex(file, token.start + 3..token.end - 1));
        let Some(bytes) = in_place.or_else(|| self.hex_value(token).map(Bytes::from)) else {
            return Err(self.error_at(
                token.start,
                "expected string containing hex digits starting with `0x`",
            ));
        };
        DenseElements::from_raw(self.ctx, ty, layout, bytes)
            .ok_or_else(|| self.wrong_hex_size(ty, offset))
    }

    fn wrong_hex_size(&self, ty: Type, offset: usize) -> super::ParseError {
        let ty = ty.display(self.ctx);
        self.error_at(
            offset,
            format_args!("elements hex data size is invalid for provided type: '{ty}'"),
        )
    }

    pub(super) fn parse_sparse_elements(&mut self, ty: Option<Type>) -> ParseResult<Attribute> {
        let (ctx, offset) = (self.ctx, self.offset());
        self.advance();
        self.expect_or(TokenKind::Less, "Expected '<' after 'sparse'")?;
        let (mut indices, mut values) = (Literal::default(), Literal::default());
        let indices_offset = self.offset();
        let mut values_offset = indices_offset;
        if !self.at(TokenKind::Greater) {
            if self.at(TokenKind::String) {
                return Err(self.error("expected integer elements, but parsed a string"));
            }
            self.parse_literal(&mut indices)?;
            self.expect(TokenKind::Comma)?;
            values_offset = self.offset();
            self.parse_literal(&mut values)?;
        }
        self.expect(TokenKind::Greater)?;
        let ty = self.parse_static_type(ty, offset)?;
        let shape = ty.shape(ctx).unwrap_or_default();
        let implied = [indices.elements.len().min(1) as i64, shape.len() as i64];
        let index_shape = if indices.shape.is_empty() {
            &implied[..]
        } else {
            &indices.shape[..]
        };
        let value_shape = if values.shape.is_empty() {
            &index_shape[..1]
        } else {
            &values.shape[..]
        };
        let value_type = Type::tensor(ctx, value_shape, ty.element_type(ctx).unwrap_or(ty));
        let index_elements = self.typed_elements(
            &indices,
            Type::tensor(ctx, index_shape, Type::I64),
            indices_offset,
        )?;
        let value_elements = self.typed_elements(&values, value_type, values_offset)?;
        if let Some(message) = sparse_fault(ctx, ty, &index_elements, &value_elements) {
            return Err(self.error_at(offset, message));
        }
        Ok(Attribute::sparse(
            ctx,
            ty,
            Attribute::dense(ctx, index_elements),
            Attribute::dense(ctx, value_elements),
        ))
    }

    pub(super) fn parse_dense_array(&mut self) -> ParseResult<Attribute> {
        self.advance();
        self.expect_or(TokenKind::Less, "expected '<' after 'array'")?;
        let offset = self.offset();
        let ty = self.parse_type()?;
        let Some(scalar) = Scalar::of(self.ctx, ty).filter(|_| ty != Type::INDEX) else {
            return Err(self.error_at(
                offset,
                format_args!(
                    "expected integer or float type, got: '{}'",
                    ty.display(self.ctx)
                ),
            ));
        };
        if scalar.width() != 1 && scalar.width() % 8 != 0 {
            return Err(self.error_at(offset, "element type bitwidth must be a multiple of 8"));
        }
        let mut bytes = Vec::new();
        if !self.eat(TokenKind::Greater) {
            self.expect_or(TokenKind::Colon, "expected ':' after dense array type")?;
            while bytes.is_empty() || self.eat(TokenKind::Comma) {
                if scalar.size() > PLAIN_SIZE {
                    self.expand(scalar.size() as u64, offset)?;
                }
                if ty == Type::I1 && self.at(TokenKind::Integer) {
                    return Err(self.error("expected 'true' or 'false' values for i1 type"));
                }
                let element = self.parse_element()?;
                self.append_element(element, scalar, &mut bytes)?;
            }
            self.expect_or(
                TokenKind::Greater,
                "expected '>' to close an array attribute",
            )?;
        }
        Ok(Attribute::dense_array(
            self.ctx,
            DenseArray::from_bytes(self.ctx, ty, bytes),
        ))
    }
}

/// Why these cannot be the indices and values of sparse elements of the type `ty`.
pub(crate) fn sparse_fault(
    ctx: &Context,
    ty: Type,
    indices: &DenseElements,
    values: &DenseElements,
) -> Option<String> {
    let [shape, index_shape, value_shape] =
        [ty, indices.ty(), values.ty()].map(|ty| ty.shape(ctx).unwrap_or_default());
    if value_shape.len() != 1 {
        return Some("expected 1-d tensor for sparse element values".to_owned());
    }
    let rank = match *index_shape {
        [_] => Some(1),
        [_, rank] => Some(rank as usize),
        _ => None,
    };
    if rank != Some(shape.len()) || index_shape[0] != value_shape[0] {
        let [shape, indices, values] = [shape, index_shape, value_shape].map(listed);
        return Some(format!(
            "expected shape ([{shape}]); inferred shape of indices literal ([{indices}]); inferred shape of values literal ([{values}])"
        ));
    }
    let stored = indices.as_le_bytes().unwrap_or_default().as_chunks().0;
    let coordinates = stored.iter().copied().map(i64::from_le_bytes).cycle();
    let coordinates: Vec<_> = coordinates.take(indices.len() as usize).collect();
    let inside = |index: &[i64]| {
        index
            .iter()
            .zip(shape)
            .all(|(coordinate, &size)| (0..size).contains(coordinate))
    };
    let mut all = coordinates.chunks(shape.len().max(1)).enumerate();
    let (number, index) = all.find(|(_, index)| !inside(index))?;
    let (index, ty) = (listed(index), ty.display(ctx));
    Some(format!(
        "sparse index #{number} is not contained within the value shape, with index=[{index}], and type='{ty}'"
    ))
}
