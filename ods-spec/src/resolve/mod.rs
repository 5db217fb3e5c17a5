//! Finds what names stand for, and expands templates and named pieces of format.
//!
//! Invariant: this stage works on syntax trees alone. It knows no constraint, term or field.

pub(crate) mod arity;
pub(crate) mod cycles;
pub(crate) mod expand;
pub(crate) mod names;
pub(crate) mod specs;
pub(crate) mod template;
