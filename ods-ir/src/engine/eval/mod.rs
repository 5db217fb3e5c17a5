//! Evaluates constraints, terms and requirements on an op, whether it is finished or being read.

pub(super) mod compatible;
pub(super) mod constraints;
pub(super) mod counts;
pub(super) mod infer;
pub(super) mod literal;
pub(super) mod numbers;
pub(super) mod parts;
pub(super) mod requirements;
pub(super) mod terms;
pub(super) mod view;
