//! The lowered form of an ods spec: plain data that says how to read, write and verify a dialect.
//!
//! `ods-spec` makes a program, `ods-macros` writes one as Rust, and `ods-ir` runs it. This crate is
//! internal to those, and changes with them. To write a dialect, depend on `ods-ir`.
//!
//! Invariant: a program holds no code and no pointer to another program. Whatever lies outside it,
//! such as a hook or another item, is a [`Link`].

mod constraint;
mod directive;
mod field;
mod item;
mod layout;
mod lookahead;
mod meaning;
mod number;
pub mod reflect;
mod rule;
mod steps;
mod storage;
mod term;
mod test;

pub use constraint::*;
pub use directive::*;
pub use field::*;
pub use item::*;
pub use layout::*;
pub use lookahead::*;
pub use meaning::*;
pub use number::*;
pub use rule::*;
pub use steps::*;
pub use storage::*;
pub use term::*;
pub use test::*;
