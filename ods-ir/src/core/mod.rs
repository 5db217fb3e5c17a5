//! The data that everything else works on: the context, types, attributes and the IR.

pub(crate) mod attributes;
pub(crate) mod context;
pub(crate) mod definition;
pub(crate) mod diagnostic;
pub(crate) mod folded;
pub(crate) mod handles;
pub(crate) mod interface;
pub(crate) mod ir;
pub(crate) mod item;
mod line_index;
pub(crate) mod links;
pub(crate) mod side_table;
pub(crate) mod source;
pub(crate) mod traits;
pub(crate) mod types;
