//! Reads attributes: the choice between all kinds, and the simple ones.
//!
//! Invariant: when the caller gives a type, no `: type` is read after the value.

use hashbrown::HashSet;
use smallvec::SmallVec;

use super::literals::small_value;
use super::types::is_type_keyword;
use super::{ParseResult, Parser, TokenKind};
use crate::{Attribute, AttributeKind, Identifier, NamedAttribute, Signedness, Type};

/// Up to this many entries, a repeated key is found by comparing with each.
const MAX_SCANNED_ENTRIES: usize = 24;

/// Whether an attribute starts with the bare word `word`.
pub(crate) fn is_attribute_keyword(word: &[u8]) -> bool {
    matches!(
        word,
        b"true"
            | b"false"
            | b"unit"
            | b"dense"
            | b"array"
            | b"sparse"
            | b"dense_resource"
            | b"affine_map"
            | b"affine_set"
            | b"strided"
            | b"distinct"
            | b"loc"
    ) || is_type_keyword(word)
}

impl Parser<'_> {
    /// Whether an attribute starts at the current token.
    pub fn at_attribute(&self) -> bool {
        use TokenKind::*;
        match self.token.kind {
            AtIdentifier
            | HashIdentifier
            | ExclamationIdentifier
            | Integer
            | Float
            | String
            | Minus
            | LeftBrace
            | LeftSquare
            | LeftParen => true,
            BareIdentifier => is_attribute_keyword(self.token_bytes()),
            _ => false,
        }
    }

    /// Reads an attribute.
    pub fn parse_attribute(&mut self) -> ParseResult<Attribute> {
        self.parse_attribute_with(None)
    }

    /// Reads an attribute that is written without its `: type`, which is `ty` if it takes one.
    pub fn parse_attribute_of_type(&mut self, ty: Type) -> ParseResult<Attribute> {
        self.parse_attribute_with(Some(ty))
    }

    fn parse_attribute_with(&mut self, ty: Option<Type>) -> ParseResult<Attribute> {
        match self.token.kind {
            TokenKind::String => {
                let bytes = self.parse_string()?;
                Ok(Attribute::typed_string(
                    self.ctx,
                    &bytes,
                    self.parse_trailing_type(ty, Type::NONE)?,
                ))
            }
            TokenKind::Integer | TokenKind::Float | TokenKind::Minus => self.parse_number(ty),
            TokenKind::LeftSquare => self.nested(Self::parse_array),
            TokenKind::LeftBrace => self.nested(Self::parse_dictionary),
            TokenKind::AtIdentifier => self.parse_symbol_ref(),
            TokenKind::HashIdentifier => self.parse_dialect_attribute(ty),
            _ => self.parse_keyword_attribute(ty),
        }
    }

    fn parse_keyword_attribute(&mut self, ty: Option<Type>) -> ParseResult<Attribute> {
        let attribute = match self.token_bytes() {
            b"true" => Attribute::TRUE,
            b"false" => Attribute::FALSE,
            b"unit" => Attribute::UNIT,
            b"dense" => return self.parse_dense_elements(ty),
            b"array" => return self.nested(Self::parse_dense_array),
            b"sparse" => return self.parse_sparse_elements(ty),
            b"dense_resource" => return self.parse_dense_resource(ty),
            b"affine_map" => return self.parse_affine_map(),
            b"affine_set" => return self.parse_affine_set(),
            b"strided" => return self.parse_strided_layout(),
            b"distinct" => return self.nested(|p| p.parse_distinct(ty)),
            b"loc" => return self.parse_location_attribute(),
            _ if self.at_type() => return Ok(Attribute::of_type(self.ctx, self.parse_type()?)),
            _ => return Err(self.expected("expected attribute value")),
        };
        self.advance();
        Ok(attribute)
    }

    /// The `given` type, or else the one after a colon, or else `default`.
    #[inline]
    pub(super) fn parse_trailing_type(
        &mut self,
        given: Option<Type>,
        default: Type,
    ) -> ParseResult<Type> {
        match given {
            Some(ty) => Ok(ty),
            None if self.eat(TokenKind::Colon) => self.parse_type(),
            None => Ok(default),
        }
    }

    fn parse_number(&mut self, ty: Option<Type>) -> ParseResult<Attribute> {
        let negative = self.eat(TokenKind::Minus);
        let token = self.token;
        let default = match token.kind {
            TokenKind::Integer => Type::I64,
            TokenKind::Float => Type::F64,
            _ => return Err(self.expected("expected constant integer or floating point value")),
        };
        self.advance();
        let ty = self.parse_trailing_type(ty, default)?;
        let message = match ty.integer_storage(self.ctx) {
            None if ty.as_float(self.ctx).is_none() && token.kind == TokenKind::Integer => {
                "integer literal not valid for specified type"
            }
            Some((_, Signedness::Unsigned)) if negative && token.kind == TokenKind::Integer => {
                "negative integer literal not valid for unsigned integer type"
            }
            Some(storage) if token.kind == TokenKind::Integer => {
                match self.integer_value(token, negative, storage)? {
                    Some(value) => return Ok(Attribute::exact_integer(self.ctx, ty, value)),
                    None => "integer constant out of range for attribute",
                }
            }
            _ => {
                let kind = ty.as_float(self.ctx);
                let kind = kind.ok_or_else(|| {
                    self.error("floating point value not valid for specified type")
                })?;
                return Ok(Attribute::of_float(
                    self.ctx,
                    self.float_value(token, negative, kind)?,
                ));
            }
        };
        Err(self.error_at(token.start, message))
    }

    fn parse_array(&mut self) -> ParseResult<Attribute> {
        self.advance();
        let first = self.attribute_stack.len();
        self.parse_list_until(TokenKind::RightSquare, "", |p| {
            p.push_attribute(Self::parse_attribute)
        })?;
        let array = Attribute::array(self.ctx, &self.attribute_stack[first..]);
        self.attribute_stack.truncate(first);
        Ok(array)
    }

    #[inline]
    pub(super) fn push_attribute(
        &mut self,
        read: fn(&mut Self) -> ParseResult<Attribute>,
    ) -> ParseResult {
        let top = self.attribute_stack.len();
        let attribute = read(self)?;
        // A dialect's parser may have recovered from an error that left attributes on the stack.
        self.attribute_stack.truncate(top);
        self.attribute_stack.push(attribute);
        Ok(())
    }

    fn parse_dictionary(&mut self) -> ParseResult<Attribute> {
        let mut entries = self.entry_pool.pop().unwrap_or_default();
        self.parse_dictionary_entries(&mut entries)?;
        let dictionary = Attribute::dictionary_from(self.ctx, &mut entries);
        entries.clear();
        self.entry_pool.push(entries);
        Ok(dictionary)
    }

    /// Reads `{a = 1, b}` and appends the entries as they are written. A repeated key is an error.
    pub fn parse_dictionary_entries(&mut self, entries: &mut Vec<NamedAttribute>) -> ParseResult {
        self.expect_or(TokenKind::LeftBrace, "expected '{' in attribute dictionary")?;
        let first = entries.len();
        let mut many_keys: Option<HashSet<Identifier>> = None;
        self.parse_list_until(TokenKind::RightBrace, " in attribute dictionary", |p| {
            let offset = p.offset();
            let name = match p.eat_keyword_or_string() {
                None => return Err(p.expected("expected attribute name")),
                Some(name) if name.is_empty() => {
                    return Err(p.error_at(offset, "expected valid attribute name"));
                }
                Some(name) => p.ctx.identifier_from_bytes(&name),
            };
            let mut keys = entries[first..].iter().map(|entry| entry.name);
            let repeated = match keys.len() {
                ..MAX_SCANNED_ENTRIES => keys.any(|key| key == name),
                _ => !many_keys.get_or_insert_with(|| keys.collect()).insert(name),
            };
            if repeated {
                let name = name.as_str(p.ctx);
                return Err(p.error_at(
                    offset,
                    format_args!("duplicate key '{name}' in dictionary attribute"),
                ));
            }
            let value = if p.eat(TokenKind::Equal) {
                p.parse_attribute()?
            } else {
                Attribute::UNIT
            };
            entries.push(NamedAttribute { name, value });
            Ok(())
        })
    }

    fn parse_symbol_ref(&mut self) -> ParseResult<Attribute> {
        let root = self.parse_symbol_name()?;
        let mut nested = SmallVec::<[Attribute; 4]>::new();
        while self.at(TokenKind::Colon) && self.peek().kind == TokenKind::Colon {
            self.advance();
            self.advance();
            if !self.at(TokenKind::AtIdentifier) {
                return Err(self.error("expected nested symbol reference identifier"));
            }
            nested.push(self.parse_symbol_name()?);
        }
        Ok(Attribute::symbol_path(self.ctx, root, &nested))
    }

    /// Reads `distinct[id]<payload>`. Within one input, an id always stands for the same attribute.
    fn parse_distinct(&mut self, ty: Option<Type>) -> ParseResult<Attribute> {
        self.require_whole_file()?;
        let offset = self.offset();
        self.advance();
        self.expect_or(TokenKind::LeftSquare, "expected '[' after 'distinct'")?;
        let literal = self.token_bytes();
        self.expect_or(TokenKind::Integer, "expected distinct ID")?;
        let id = small_value(literal)
            .ok_or_else(|| self.error("expected an unsigned 64-bit integer"))?;
        self.expect_or(TokenKind::RightSquare, "expected ']' to close distinct ID")?;
        self.expect_or(TokenKind::Less, "expected '<' after distinct ID")?;
        let payload = if self.at(TokenKind::Greater) {
            Attribute::UNIT
        } else {
            self.parse_attribute_with(ty)?
        };
        self.expect_or(
            TokenKind::Greater,
            "expected '>' to close distinct attribute",
        )?;
        let ctx = self.ctx;
        let distinct = *self
            .distinct
            .entry(id)
            .or_insert_with(|| Attribute::distinct(ctx, payload));
        match *distinct.kind(ctx) {
            AttributeKind::Distinct(first) if first != payload => {
                let first = first.display(ctx);
                Err(self.error_at(
                    offset,
                    format_args!(
                        "referenced attribute does not match previous definition: {first}"
                    ),
                ))
            }
            _ => Ok(distinct),
        }
    }
}
