//! The output: the pieces of the spec language that an import writes.

mod builtins;
mod constraint;
mod fallback;
pub mod format;
pub mod names;
mod text;

pub use builtins::Builtins;
pub use constraint::{Constraint, Declaration, Sort, shorten};
pub use fallback::{Part, Refusals};
pub use text::{Text, Todo, quote};
