//! Converts between offsets and the three ways to count lines and columns.
//!
//! Invariant: an offset that comes out is inside the text, between two characters.

use std::ops::Range;

use lsp_types::Position;

/// A text with the starts of its lines.
pub struct Lines<'a> {
    text: &'a str,
    /// As the protocol has them: after LF, CRLF or a lone CR.
    starts: Vec<usize>,
    /// As our own messages have them: after a byte order mark, and after each LF.
    own_starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let first = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
        let (mut starts, mut own_starts) = (vec![0], vec![first]);
        for (at, byte) in text.bytes().enumerate() {
            if byte == b'\n' {
                own_starts.push(at + 1);
            }
            if byte == b'\n' || byte == b'\r' && !text[at..].starts_with("\r\n") {
                starts.push(at + 1);
            }
        }
        Self {
            text,
            starts,
            own_starts,
        }
    }

    /// The start of a line and its text, without its line break.
    fn line(&self, starts: &[usize], index: usize) -> (usize, &'a str) {
        let [start, end] = [index, index.saturating_add(1)]
            .map(|index| starts.get(index).copied().unwrap_or(self.text.len()));
        (start, self.text[start..end].trim_end_matches(['\n', '\r']))
    }

    /// The offset of a client's position, whose column counts UTF-16 units from 0.
    pub fn offset(&self, position: Position) -> usize {
        let (start, line) = self.line(&self.starts, position.line as usize);
        let mut units = 0;
        let found = line.char_indices().find(|(_, character)| {
            units += character.len_utf16();
            units > position.character as usize
        });
        start + found.map_or(line.len(), |(at, _)| at)
    }

    /// The offset of a place in a spec's error, whose column counts characters from 1.
    pub fn offset_in_spec(&self, line: usize, column: usize) -> usize {
        let (start, line) = self.line(&self.own_starts, line.saturating_sub(1));
        let found = line.char_indices().nth(column.saturating_sub(1));
        start + found.map_or(line.len(), |(at, _)| at)
    }

    /// The offset of a place in MLIR's text, whose column counts bytes from 1.
    pub fn offset_in_ir(&self, line: u32, column: u32) -> usize {
        let (start, line) = self.line(&self.own_starts, line.saturating_sub(1) as usize);
        let mut earlier = (0..=line.len().min(column.saturating_sub(1) as usize)).rev();
        start + earlier.find(|&at| line.is_char_boundary(at)).unwrap_or(0)
    }

    /// The offsets of the line that our own messages give this number.
    pub fn own_line(&self, line: u32) -> Range<usize> {
        let (start, line) = self.line(&self.own_starts, line.saturating_sub(1) as usize);
        start..start + line.len()
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let before = self.text.get(self.starts[line]..offset).unwrap_or_default();
        Position::new(line as u32, before.encode_utf16().count() as u32)
    }

    pub fn range(&self, offsets: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(offsets.start), self.position(offsets.end))
    }
}
