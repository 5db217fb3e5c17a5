//! What generated code calls. It is not part of the public API, and changes without notice.
//!
//! Invariant: nothing here is generic over an op, so an op costs rustc little. The data types mirror
//! the checked model of `ods-spec`, which documents each case.

#![allow(missing_docs, missing_debug_implementations)]

mod access;
mod cases;
mod conditions;
mod constraints;
mod custom;
mod draft;
mod finish;
mod items;
mod layout;
mod literal;
mod lookahead;
mod parameters;
mod parse_regions;
mod parser;
mod parts;
mod printer;
mod signature;
mod spelling;
mod terms;
mod type_traits;
mod verifier;
mod view;

// The author may have shadowed any of these.
pub use std::any::TypeId;
pub use std::borrow::Cow;
pub use std::fmt;
pub use std::hash::{Hash, Hasher};
pub use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};
pub use std::prelude::v1::{
    Box, Clone, Copy, Default, Eq, From, Into, None, Ok, Option, PartialEq, Result, Some, Vec,
};
pub use std::primitive::{bool, f32, f64, i8, i16, i32, i64, str, u8, u16, u32, u64, usize};

pub use ods_macros::resume;

pub use crate::definition::{
    DialectDefinition, OpDefinition, ParametricDefinition, PropertyDefinition,
};
pub use crate::parse::{ParseResult, TokenKind};
pub use crate::verify::traits;
pub use crate::{
    Attribute, BlockId, Builder, Context, DeclaredTrait, Dialect, Interface, Ir, Op, OpId,
    RegionId, Signedness, Traits, Type, Value, hooks,
};

pub use access::*;
pub use cases::Cases;
pub use conditions::{ArgumentType, Binding, Comparison, Condition, Test, fits};
pub use constraints::{AttributeTest, Container, Kind, TypeTest};
pub use custom::{CustomFields, CustomParser, CustomPrinter};
pub use draft::{Draft, materialize_constant};
pub use items::*;
pub use layout::{
    Arity, AttributeField, Field, Layout, Position, RegionField, SuccessorField, ValueField,
};
pub use literal::Literal;
pub use lookahead::{Guard, Length, Start};
pub use parameters::{Form, InvalidParameters, ParameterForm};
pub use parser::FormParser;
pub use printer::FormPrinter;
pub use signature::Signature;
pub use spelling::Spelling;
pub use terms::{Argument, Count, Derivation, Equation, Term};
pub use verifier::{Verdict, Verifier};
pub use view::{Lists, Share};

pub(crate) use conditions::compare;
pub(crate) use constraints::member_count;
pub(crate) use finish::parse_form;
pub(crate) use layout::{Counts, Side};
pub(crate) use literal::integer;
pub(crate) use parser::State as FormState;
pub(crate) use printer::print_form;
pub(crate) use terms::{Stuck, Subject, Types, shaped, with_element};

/// The values of the fields that a generated definition leaves out.
pub const GENERATED_OP: OpDefinition = OpDefinition {
    well_formed: verifier::well_formed,
    ..OpDefinition::EMPTY
};
