//! Checks what the items of a spec declare: fields, constraints, terms and traits.
//!
//! Constraints, terms, literals and the parameters of types can all name each other, so those
//! modules do too. Formats are left, expanded, to the next stage.
//!
//! Invariant: every item is checked, whatever is wrong with the others.

pub(crate) mod constraints;
pub(crate) mod facts;
mod fields;
mod hints;
pub(crate) mod items;
mod meaning;
pub(crate) mod resolver;
pub(crate) mod scope;
pub(crate) mod terms;
pub(crate) mod traits;
pub(crate) mod world;
