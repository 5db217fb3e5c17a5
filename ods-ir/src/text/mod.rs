//! MLIR's text, read and written. The custom forms of dialects are left to the engine.

pub(crate) mod parse;
pub(crate) mod print;
