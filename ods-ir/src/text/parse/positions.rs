//! Reads a run of definitions such as `#loc7 = loc("model.py":3:5)` without tokens. A file with
//! locations has one for each op.
//!
//! Invariant: it stops before any line that is spelled in another way or has a mistake, and leaves
//! that to the general parser.

use super::Parser;
use super::lexer::skip_digits;
use crate::{Attribute, LocationKind};

/// A decimal number that surely fits, and what follows the `ending` after it.
#[inline]
fn number<'t>(text: &'t [u8], ending: &[u8]) -> Option<(u32, &'t [u8])> {
    let (digits, rest) = text.split_at(Some(skip_digits(text, 0)).filter(|n| (1..10).contains(n))?);
    let value = digits
        .iter()
        .fold(0, |value, digit| 10 * value + u32::from(digit - b'0'));
    Some((value, rest.strip_prefix(ending)?))
}

impl Parser<'_> {
    /// Reads the definitions that come next, for as long as they are positions in the file of `last`.
    pub(super) fn parse_positions_like(&mut self, last: Attribute) {
        let ctx = self.ctx;
        let Some(&LocationKind::File { file, .. }) = last.as_location(ctx) else {
            return;
        };
        let is_plain =
            |name: &&[u8]| !name.is_empty() && !name.iter().any(|byte| b"\"\\\n".contains(byte));
        let Some(name) = file.as_bytes(ctx).filter(is_plain) else {
            return;
        };
        let scan = |text| {
            let text =
                <[u8]>::strip_prefix(text, b"#loc").filter(|rest| !rest.starts_with(b"0"))?;
            let (alias, text) = number(text, b" = loc(\"")?;
            let (line, text) = number(text.strip_prefix(name)?.strip_prefix(b"\":")?, b":")?;
            let (column, text) = number(text, b")")?;
            Some((alias as usize, (line, column), text))
        };
        let (mut rest, mut end) = (&self.bytes[self.offset()..], None);
        let aliases = self.aliases.attributes_mut();
        while let Some((alias, position, after)) = scan(rest)
            && let Some(free @ None) = aliases.numbered_location(alias)
        {
            *free = Some(Attribute::range_location(ctx, file, position, position));
            end = Some(self.bytes.len() - after.len());
            rest = after.strip_prefix(b"\n").unwrap_or(after);
        }
        if let Some(end) = end {
            self.resume_at(end);
        }
    }
}
