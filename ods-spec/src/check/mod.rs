//! Turns a syntax tree into the checked model.

mod format;
mod scope;
