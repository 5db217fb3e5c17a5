//! MLIR's bytecode: the binary form of a file, in versions 0 to 6.
//!
//! A file is a header and sections. Strings, op names, types, attributes and properties are each
//! stored once in a table, and the ops refer to them by index.
//!
//! Invariant: what cannot be read or written with certainty is refused, with the reason.

mod encoding;
mod properties;
mod read;
mod write;

pub(crate) use encoding::MAGIC;
pub(crate) use read::read;
pub use write::BytecodeOptions;

/// Whether `bytes` start with bytecode's magic number.
pub(crate) fn is_bytecode(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}
