//! Cuts a file into the chunks of `--split-input-file`.
//!
//! Invariant: a chunk keeps the line numbers that it has in the whole file.

use memchr::{memchr, memchr_iter, memmem};

use crate::Source;

/// What separates chunks, in the input and in the output.
pub(crate) const MARKER: &str = "// -----";

/// The text before, between and after the markers. The rest of a marker's line is a comment.
pub(crate) fn split(file: &Source) -> impl Iterator<Item = Source> {
    let marker = memmem::Finder::new(MARKER);
    let mut remaining = Some(file.bytes());
    let mut line = file.first_line();
    std::iter::from_fn(move || {
        let text = remaining?;
        let end = marker.find(text);
        let chunk = &text[..end.unwrap_or(text.len())];
        remaining = end.map(|end| {
            let rest = &text[end..];
            &rest[memchr(b'\n', rest).unwrap_or(rest.len())..]
        });
        let source = Source::new(file.name(), chunk).with_first_line(line);
        line += memchr_iter(b'\n', chunk).count() as u32;
        Some(source)
    })
}
