//! Reads the `loc(...)` after an op or a block argument.
//!
//! Invariant: a location that waits for an alias is set once the file has been read, in the order
//! in which it was asked for, so a copy of a waiting location is right too.

use super::{OpParser, ParseResult, TokenKind};
use crate::core::ir::{Renumbering, Shift};
use crate::{Location, OpId, Value};

/// A location that may not be known until the end of the file.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ParsedLocation {
    Known(Location),
    /// The source range of `#name`, an alias that is not defined yet.
    Alias {
        start: u32,
        end: u32,
    },
    /// Whatever location this op turns out to have.
    OfOp(OpId),
}

#[derive(Clone, Copy)]
enum Located {
    Op(OpId),
    Argument(Value),
}

/// A location to set at the end of the file.
pub(super) struct Waiting(Located, ParsedLocation);

impl Waiting {
    pub(super) fn shifted(self, shift: &Shift) -> Self {
        let target = match self.0 {
            Located::Op(op) => Located::Op(shift.op(op)),
            Located::Argument(value) => Located::Argument(shift.value(value)),
        };
        match self.1 {
            ParsedLocation::OfOp(op) => Self(target, ParsedLocation::OfOp(shift.op(op))),
            location => Self(target, location),
        }
    }
}

impl OpParser<'_> {
    /// Reads `loc(...)`, if it is next.
    #[inline(always)]
    pub(crate) fn parse_optional_location(&mut self) -> ParseResult<Option<ParsedLocation>> {
        match self.eat_keyword("loc") {
            true => self.parse_trailing_location().map(Some),
            false => Ok(None),
        }
    }

    fn parse_trailing_location(&mut self) -> ParseResult<ParsedLocation> {
        self.expect_or(TokenKind::LeftParen, "expected '(' in location")?;
        let location = if self.at_later_alias() {
            let start = self.position();
            let end = start + self.text().len() as u32;
            self.advance();
            ParsedLocation::Alias { start, end }
        } else {
            ParsedLocation::Known(Location::from_attribute(self.parse_location_body()?))
        };
        self.expect_or(TokenKind::RightParen, "expected ')' in location")?;
        Ok(location)
    }

    fn at_later_alias(&self) -> bool {
        self.at(TokenKind::HashIdentifier)
            && !self.text().contains('.')
            && self.attribute_alias(&self.text()[1..]).is_none()
    }

    /// Gives `to` the location of `from`, even if that waits for an alias.
    pub(crate) fn copy_location(&mut self, from: OpId, to: OpId) {
        self.locate_op(to, ParsedLocation::OfOp(from));
    }

    pub(super) fn locate_op(&mut self, op: OpId, location: ParsedLocation) {
        self.locate(Located::Op(op), location);
    }

    pub(super) fn locate_argument(&mut self, argument: Value, location: ParsedLocation) {
        self.locate(Located::Argument(argument), location);
    }

    fn locate(&mut self, target: Located, location: ParsedLocation) {
        match location {
            ParsedLocation::Known(location) => self.set_location(target, location),
            ParsedLocation::OfOp(op) if self.waiting_locations.is_empty() => {
                self.set_location(target, self.ir.location(op));
            }
            _ => self.waiting_locations.push(Waiting(target, location)),
        }
    }

    fn set_location(&mut self, target: Located, location: Location) {
        match target {
            Located::Op(op) => self.ir.set_location(op, location),
            Located::Argument(value) => self.ir.set_argument_location(value, location),
        }
    }

    /// Sets the locations that waited for the end of the file.
    pub(super) fn finish_locations(&mut self) -> ParseResult {
        for Waiting(target, location) in std::mem::take(&mut self.waiting_locations) {
            let location = match location {
                ParsedLocation::Known(location) => location,
                ParsedLocation::OfOp(op) => self.ir.location(op),
                ParsedLocation::Alias { start, end } => self.aliased_location(start, end)?,
            };
            self.set_location(target, location);
        }
        Ok(())
    }

    fn aliased_location(&self, start: u32, end: u32) -> ParseResult<Location> {
        let name = self.text_between(start as usize + 1, end as usize);
        let Some(attribute) = self.attribute_alias(name) else {
            return Err(self.fail(start, "operation location alias was never defined"));
        };
        if attribute.as_location(self.ir).is_none() {
            let found = attribute.display(self.ir);
            return Err(self.fail(start, format!("expected location, but found '{found}'")));
        }
        Ok(Location::from_attribute(attribute))
    }
}
