//! How rules call the author's Rust.
#![allow(missing_docs, missing_debug_implementations)]

use crate::rewrite::{Converter, Rewriter};
use crate::{Attribute, BlockId, Ir, OpId, RegionId, Type, Value};

/// A `function`, or the `=> hook` of a rule.
pub enum RuleHook {
    Function(fn(&Ir, &[RuleArgument]) -> Option<RuleArgument>),
    Rewrite(fn(&mut Rewriter<'_>, OpId, &[RuleArgument]) -> bool),
    Convert(fn(&mut Converter<'_>, OpId, &[RuleArgument]) -> bool),
}

/// What a hook is given, or what a function gives.
pub enum RuleArgument {
    Value(Value),
    Values(Vec<Value>),
    Attribute(Option<Attribute>),
    Type(Type),
    Integer(i64),
    Bool(bool),
    Region(RegionId),
    Blocks(Vec<BlockId>),
}
