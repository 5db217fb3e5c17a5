//! The input: TableGen's records, and what ODS means by them. Nothing here knows the spec language.

pub mod constraints;
mod dump;
pub mod format;
pub mod predicates;
mod records;
pub mod traits;

pub use dump::{dump_json, newest_tblgen};
pub use records::{Argument, Key, MAX_DEPTH, Record, Records};
