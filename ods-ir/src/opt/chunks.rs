//! Cuts a file into the chunks of `--split-input-file`.
//!
//! Invariant: a chunk keeps the line numbers that it has in the whole file.

use memchr::{memchr, memchr_iter, memmem};

use crate::Source;
use crate::bytecode::{MAGIC, is_bytecode};

/// What separates chunks, in the input and in the output.
pub(crate) const MARKER: &str = "// -----";

/// The text before, between and after the markers. The rest of a marker's line is a comment.
///
/// Bytecode may have a marker in a string, so it is cut only where more bytecode follows one.
pub(crate) fn split(file: &Source, marker: &str) -> impl Iterator<Item = Source> {
    let is_binary = is_bytecode(file.bytes());
    let ending = if is_binary {
        &[b"\n", MAGIC].concat()[..]
    } else {
        &[]
    };
    let marker = memmem::Finder::new(&[marker.as_bytes(), ending].concat()).into_owned();
    let mut remaining = Some(file.bytes());
    let mut line = file.first_line();
    std::iter::from_fn(move || {
        let text = remaining?;
        let end = marker.find(text);
        let chunk = &text[..end.unwrap_or(text.len())];
        remaining = end.map(|end| {
            let rest = &text[end..];
            match is_binary {
                true => &rest[marker.needle().len() - MAGIC.len()..],
                false => &rest[memchr(b'\n', &rest[1..]).map_or(rest.len(), |at| at + 1)..],
            }
        });
        let source = Source::new(file.name(), chunk).with_first_line(line);
        line += memchr_iter(b'\n', chunk).count() as u32;
        Some(source)
    })
}
