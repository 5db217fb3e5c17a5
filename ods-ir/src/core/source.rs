//! The text that IR is parsed from, and the lines and columns of its offsets.
//!
//! Invariant: offsets count from after a byte order mark, so nothing else sees one.

use std::fmt;
use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

use super::line_index::LineIndex;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// How many bits of a packed position hold the column.
const COLUMN_BITS: u32 = 10;

/// MLIR text or bytecode, or the source of a front end, with the name that messages and locations give it.
#[derive(Clone)]
pub struct Source {
    name: String,
    bytes: Vec<u8>,
    first_line: u32,
    /// Whether there is no text, and an offset is itself a line and a column.
    is_packed: bool,
    lines: OnceLock<LineIndex>,
}

impl Source {
    /// Wraps `bytes`, which need not be UTF-8. The `name` is usually a path.
    pub fn new(name: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        let mut bytes = bytes.into();
        if bytes.starts_with(BYTE_ORDER_MARK) {
            bytes.drain(..BYTE_ORDER_MARK.len());
        }
        Self {
            name: name.into(),
            bytes,
            first_line: 1,
            is_packed: false,
            lines: OnceLock::new(),
        }
    }

    /// Stands for the file `name`, of which only [packed](Self::pack) positions are known.
    pub(crate) fn of_packed_positions(name: &str) -> Self {
        Self {
            is_packed: true,
            ..Self::new(name, [])
        }
    }

    /// A line and a column as one offset, if they fit.
    #[inline]
    pub(crate) fn pack(line: u64, column: u64) -> Option<u32> {
        let fits = column >> COLUMN_BITS == 0 && line >> (u32::BITS - COLUMN_BITS) == 0;
        fits.then_some((line << COLUMN_BITS | column) as u32)
    }

    /// Numbers the lines from `line`, for text that is a part of a file.
    #[must_use]
    pub fn with_first_line(mut self, line: u32) -> Self {
        self.first_line = line;
        self
    }

    /// The name that messages show.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, without a byte order mark.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The number of the text's first line.
    pub fn first_line(&self) -> u32 {
        self.first_line
    }

    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::of(&self.bytes))
    }

    /// The line and column of an offset. Columns count bytes from 1, as MLIR's do.
    pub(crate) fn line_and_column(&self, offset: u32) -> (u32, u32) {
        if self.is_packed {
            return (offset >> COLUMN_BITS, offset % (1 << COLUMN_BITS));
        }
        let offset = (offset as usize).min(self.bytes.len());
        let line = self.lines().line_at(&self.bytes, offset);
        (
            self.first_line.saturating_add(line.index),
            (offset as u32 - line.start).saturating_add(1),
        )
    }

    /// The text of a line, without its line break.
    pub(crate) fn line(&self, line: u32) -> Option<&[u8]> {
        let index = line
            .checked_sub(self.first_line)
            .filter(|_| !self.is_packed)?;
        let start = self.lines().start_of(&self.bytes, index)?;
        let end = self.lines().start_of(&self.bytes, index.saturating_add(1));
        let text = &self.bytes[start..end.map_or(self.bytes.len(), |next| next - 1)];
        Some(text.strip_suffix(b"\r").unwrap_or(text))
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Source")
            .field("name", &self.name)
            .field("length", &self.bytes.len())
            .finish_non_exhaustive()
    }
}

/// The texts whose lines a diagnostic can show.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sources {
    /// The text that offsets refer to.
    pub(crate) parsed: Option<Arc<Source>>,
    added: HashMap<String, Arc<Source>>,
}

impl Sources {
    pub(crate) fn of(parsed: &Arc<Source>) -> Self {
        Self {
            parsed: Some(Arc::clone(parsed)),
            added: HashMap::new(),
        }
    }

    pub(crate) fn add(&mut self, source: Source) {
        self.added.insert(source.name.clone(), Arc::new(source));
    }

    pub(crate) fn named(&self, name: &str) -> Option<&Arc<Source>> {
        let parsed = || self.parsed.as_ref().filter(|source| source.name == name);
        self.added.get(name).or_else(parsed)
    }
}
