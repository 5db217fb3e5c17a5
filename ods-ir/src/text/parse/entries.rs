//! Reads the types and attributes that a bytecode file stores as text.
//!
//! Invariant: all entries of a file share one parser, and so its resources and its limits.

use std::ops::Range;

use super::later_aliases::LaterAliases;
use super::{ParseResult, Parser, TokenKind};
use crate::Context;
use crate::core::diagnostic::LocationRepr;

impl<'a> Parser<'a> {
    /// A parser for parts of `file`, which defines no aliases.
    pub(crate) fn for_entries(ctx: &'a Context, file: &'a [u8]) -> Self {
        Self {
            later_aliases: LaterAliases::new(&[]),
            ..Self::of_text(ctx, file, "")
        }
    }

    /// Reads all of `range` with `parse`. An error is an offset and a message.
    pub(crate) fn parse_entry<T>(
        &mut self,
        range: Range<usize>,
        keeps_distinct_ids: bool,
        parse: fn(&mut Self) -> ParseResult<T>,
    ) -> Result<T, (usize, String)> {
        if !keeps_distinct_ids && !self.distinct.is_empty() {
            self.distinct = Default::default();
        }
        let file = self.bytes;
        self.bytes = &file[..range.end];
        self.resume_at(range.start);
        let parsed = parse(self).and_then(|value| match self.token.kind {
            TokenKind::Eof => Ok(value),
            _ => Err(self.error("found trailing characters")),
        });
        self.bytes = file;
        parsed.map_err(|errors| {
            let first = errors.0.first();
            let offset = match first.map(|error| error.location().0) {
                Some(LocationRepr::Offset(offset, _)) => offset as usize,
                _ => range.start,
            };
            (offset, first.map_or("", |error| error.message()).to_owned())
        })
    }
}
