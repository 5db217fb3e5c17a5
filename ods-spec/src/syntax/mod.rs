//! Reads the text of a spec into a syntax tree.
//!
//! Invariant: any text gives a tree. What cannot be read is reported and left out.

pub(crate) mod ast;
mod display;

/// Whether the text is a name of the spec language.
pub(crate) fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
}
