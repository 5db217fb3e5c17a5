//! Writes the program of each item as constant data, and its steps as functions.
//!
//! Invariant: nothing here decides anything about a dialect. What is written follows from the shape
//! of the program alone, so a new constraint, term, check or directive needs no change here.

mod data;
mod definitions;
mod links;
mod steps;

pub(crate) use definitions::{definition_name, form_name};
