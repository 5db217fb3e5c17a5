//! Checks one whole item, apart from its format.

pub(crate) mod enums;
pub(crate) mod inhabited;
pub(crate) mod op;
pub(crate) mod parametric;
pub(crate) mod parts;
