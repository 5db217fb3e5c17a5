//! Reads locations.
//!
//! Invariant: what these functions return is always a location attribute.

use super::literals::small_value;
use super::{ParseResult, Parser, TokenKind};
use crate::{Attribute, LocationKind};

impl Parser<'_> {
    /// Reads `loc(...)`.
    pub(super) fn parse_location_attribute(&mut self) -> ParseResult<Attribute> {
        self.advance();
        self.expect_or(TokenKind::LeftParen, "expected '(' in inline location")?;
        let location = self.parse_location_body()?;
        self.expect_or(TokenKind::RightParen, "expected ')' in inline location")?;
        Ok(location)
    }

    /// Reads what stands between the parentheses of `loc(...)`.
    pub(crate) fn parse_location_body(&mut self) -> ParseResult<Attribute> {
        match self.token().kind {
            TokenKind::HashIdentifier => {
                let attribute = self.parse_dialect_attribute(None)?;
                if attribute.as_location(self.ctx).is_none() {
                    let found = attribute.display(self.ctx);
                    return Err(
                        self.error(format_args!("expected location attribute, but got {found}"))
                    );
                }
                Ok(attribute)
            }
            TokenKind::String => self.parse_name_or_file(),
            _ if self.eat_keyword("callsite") => self.nested(Self::parse_call_site),
            _ if self.eat_keyword("fused") => self.nested(Self::parse_fused),
            _ if self.eat_keyword("unknown") => Ok(Attribute::unknown_location(self.ctx)),
            _ => Err(self.expected("expected location instance")),
        }
    }

    fn parse_name_or_file(&mut self) -> ParseResult<Attribute> {
        let name = self.parse_string()?;
        if self.eat(TokenKind::Colon) {
            return self.parse_file_range(&name);
        }
        let mut child = None;
        if self.eat(TokenKind::LeftParen) {
            child = Some(self.nested(Self::parse_location_body)?);
            self.expect_or(
                TokenKind::RightParen,
                "expected ')' after child location of NameLoc",
            )?;
        }
        Ok(Attribute::name_location(self.ctx, name, child))
    }

    fn parse_file_range(&mut self, file: &[u8]) -> ParseResult<Attribute> {
        let line = self.parse_coordinate("line")?;
        if !self.eat(TokenKind::Colon) {
            return Ok(Attribute::file_location(self.ctx, file, line, 0));
        }
        let start = (line, self.parse_coordinate("column")?);
        let mut end = start;
        if !self.eat_keyword("to") {
            // MLIR takes a position in a file with no name to be in standard input.
            let file = if file.is_empty() { b"-" } else { file };
            return Ok(Attribute::file_location(self.ctx, file, line, start.1));
        }
        if self.at(TokenKind::Integer) {
            end.0 = self.parse_coordinate("line")?;
        }
        self.expect_or(
            TokenKind::Colon,
            "expected either integer or `:` post `to` in FileLineColRange",
        )?;
        end.1 = self.parse_coordinate("column")?;
        Ok(Attribute::file_range_location(self.ctx, file, start, end))
    }

    fn parse_coordinate(&mut self, what: &str) -> ParseResult<u32> {
        let value = self
            .at(TokenKind::Integer)
            .then(|| u32::try_from(small_value(self.token_bytes())?).ok());
        let value = value.flatten().ok_or_else(|| {
            self.expected(format_args!(
                "expected integer {what} number in FileLineColRange"
            ))
        })?;
        self.advance();
        Ok(value)
    }

    fn parse_call_site(&mut self) -> ParseResult<Attribute> {
        self.expect_or(TokenKind::LeftParen, "expected '(' in callsite location")?;
        let callee = self.parse_location_body()?;
        if !self.eat_keyword("at") {
            return Err(self.expected("expected 'at' in callsite location"));
        }
        let caller = self.parse_location_body()?;
        self.expect_or(TokenKind::RightParen, "expected ')' in callsite location")?;
        Ok(Attribute::call_site_location(self.ctx, callee, caller))
    }

    fn parse_fused(&mut self) -> ParseResult<Attribute> {
        let (ctx, offset) = (self.ctx, self.offset());
        let mut metadata = None;
        if self.eat(TokenKind::Less) {
            metadata = Some(self.parse_attribute()?);
            self.expect_or(
                TokenKind::Greater,
                "expected '>' after fused location metadata",
            )?;
        }
        self.expect_or(TokenKind::LeftSquare, "expected '[' in fused location")?;
        let first = self.attribute_stack.len();
        self.parse_list_until(TokenKind::RightSquare, " in fused location", |p| {
            p.push_attribute(Self::parse_location_body)
        })?;
        // Flattening copies the parts of fused parts, which an alias names in a few bytes.
        let copied = self.attribute_stack[first..]
            .iter()
            .map(|part| match part.as_location(ctx) {
                Some(LocationKind::Fused { locations, .. }) => 8 * locations.len() as u64,
                _ => 0,
            });
        self.expand(copied.sum(), offset)?;
        let fused = Attribute::fused_location(ctx, &self.attribute_stack[first..], metadata);
        self.attribute_stack.truncate(first);
        Ok(fused)
    }
}
