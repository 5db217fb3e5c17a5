//! Reads regions, blocks and block arguments.
//!
//! Invariant: regions nest no deeper than the limit, and never overflow the stack.

use super::{OpParser, ParseError, ParseResult, ParsedLocation, TokenKind, ValueName};
use crate::limits::MAX_NESTING;
use crate::support::stack::with_stack;
use crate::{BlockId, Location, RegionId, Type};

/// A block argument as it is written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Argument<'a> {
    pub(crate) name: ValueName<'a>,
    pub(crate) ty: Type,
    /// With `None`, the argument is located at its name.
    pub(crate) location: Option<ParsedLocation>,
}

impl<'a> OpParser<'a> {
    /// Reads `{ ... }`. The entry block takes `arguments`, if there are any, and then has no label.
    ///
    /// `{}` without arguments has no block. An `isolated` region neither sees the names around it
    /// nor clashes with them. MLIR's modules and functions do not ask for that.
    pub(crate) fn parse_region(
        &mut self,
        arguments: &[Argument<'a>],
        isolated: bool,
    ) -> ParseResult<RegionId> {
        let offset = self.position();
        self.expect_or(TokenKind::LeftBrace, "expected '{' to begin a region")?;
        // The top-level module does not count, so a file at the limit still reads back once the
        // printer has written its module out.
        if self.region_depth > MAX_NESTING {
            return Err(self.too_deep(offset));
        }
        if self.region_depth == MAX_NESTING {
            self.deepest_region.get_or_insert(offset);
        }
        let region = self.ir.create_region();
        if !arguments.is_empty() || !self.at(TokenKind::RightBrace) {
            self.region_depth += 1;
            with_stack(|| self.parse_blocks(region, arguments, isolated))?;
            self.region_depth -= 1;
        }
        self.advance();
        Ok(region)
    }

    pub(super) fn too_deep(&self, offset: u32) -> ParseError {
        let message = format!("regions nest deeper than the limit of {MAX_NESTING} levels");
        self.fail(offset, message)
    }

    /// Reads up to the region's `}`.
    fn parse_blocks(
        &mut self,
        region: RegionId,
        arguments: &[Argument<'a>],
        isolated: bool,
    ) -> ParseResult {
        let outer = self.scopes.enter(isolated);
        if !self.at(TokenKind::CaretIdentifier) {
            let entry = self.ir.create_block();
            self.ir.append_block(region, entry);
            for &argument in arguments {
                self.check_name_is_free(argument.name)?;
                self.add_argument(entry, argument)?;
            }
            self.parse_ops(entry)?;
        } else if !arguments.is_empty() {
            return Err(self.error("invalid block name in region with named arguments"));
        }
        while !self.at(TokenKind::RightBrace) {
            let block = self.parse_block_header()?;
            self.ir.append_block(region, block);
            self.parse_ops(block)?;
        }
        self.leave_scope(outer)
    }

    fn check_name_is_free(&self, written: ValueName<'a>) -> ParseResult {
        let ValueName { name, offset, .. } = written;
        let Some(earlier) = self.scopes.definition_offset(self.source(), &written) else {
            return Ok(());
        };
        let message = format!("region entry argument '{name}' is already in use");
        Err(self.fail_with_note(offset, message, earlier, "previously referenced here"))
    }

    fn parse_ops(&mut self, block: BlockId) -> ParseResult {
        let mut since = self.offset();
        while !self.at(TokenKind::CaretIdentifier) && !self.at(TokenKind::RightBrace) {
            self.parse_some_ops(block, &mut since)?;
        }
        Ok(())
    }

    /// Reads `^name(%argument: type, ...):`.
    fn parse_block_header(&mut self) -> ParseResult<BlockId> {
        let block = self.parse_block_name()?;
        if self.eat(TokenKind::LeftParen) {
            self.parse_list_until_paren("expected ')'", |parser| {
                let name = parser.parse_defined_name()?;
                parser.expect_or(TokenKind::Colon, "expected ':' and type for SSA operand")?;
                let ty = parser.parse_type()?;
                let location = parser.parse_optional_location()?;
                parser.add_argument(block, Argument { name, ty, location })
            })?;
        }
        self.expect_or(TokenKind::Colon, "expected ':' after block name")?;
        Ok(block)
    }

    fn add_argument(&mut self, block: BlockId, argument: Argument<'a>) -> ParseResult {
        let at_name = Location::from_offset(argument.name.offset);
        let value = self.ir.add_argument(block, argument.ty, at_name);
        if let Some(location) = argument.location {
            self.locate_argument(value, location);
        }
        self.define(argument.name, value, 1)
    }
}
