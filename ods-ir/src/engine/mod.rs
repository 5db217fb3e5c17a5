//! Runs the programs of dialects: it evaluates constraints and terms, and reads, writes, verifies
//! and builds ops, types and attributes.
//!
//! A compiled dialect calls in here from functions that the derive unrolled from its steps. For a
//! loaded one, each folder's `steps` loops over the same steps and makes the same calls.
//!
//! Invariant: nothing here is generic over an op, so an op costs rustc little.

#![allow(missing_docs, missing_debug_implementations)]

mod access;
mod build;
mod eval;
pub(crate) mod exports;
mod parameters;
mod parse;
mod print;
mod refine;
mod syntax;
mod verify;

pub(crate) use access::{
    attribute as field_attribute, field_range, forwarded_operands, name_results, optional_value,
    values as field_values,
};
pub(crate) use build::materialize_constant;
pub(crate) use eval::constraints::{Accepts, member_count};
pub(crate) use eval::counts::Counts;
pub use eval::infer::Inputs;
pub(crate) use eval::literal::checked_integer;
pub(crate) use eval::literal::{Build, integer, scalar_type};
pub(crate) use eval::requirements::{compare, fits};
pub(crate) use eval::terms::element_or_self;
pub(crate) use eval::terms::{
    EvaluateCount, EvaluateEquation, EvaluateTerm, Fields, Stuck, Types, shaped, with_element,
};
pub(crate) use eval::view::View;
pub use parameters::InvalidParameters;
pub use parse::FormParser;
pub(crate) use parse::{State as FormState, parse_form};
pub use print::FormPrinter;
pub(crate) use print::print_form;
pub(crate) use syntax::cases::case_attribute;
pub use syntax::custom::{CustomFields, CustomParser, CustomPrinter};
pub use verify::{Verdict, Verifier};
