//! What a fold hook answers with.

use smallvec::SmallVec;

use crate::{Attribute, Value};

/// What one result of a folded op is replaced by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FoldResult {
    /// A value that already exists.
    Value(Value),
    /// A constant, which a dialect turns into an op.
    Constant(Attribute),
}

impl From<Value> for FoldResult {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<Attribute> for FoldResult {
    fn from(constant: Attribute) -> Self {
        Self::Constant(constant)
    }
}

/// What a fold hook gives: one [`FoldResult`] for each result of the op.
///
/// Make one with `into` from a value or an attribute, or with `collect` from several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folded(SmallVec<[FoldResult; 2]>);

impl Folded {
    /// The replacements, in the order of the op's results.
    pub fn results(&self) -> &[FoldResult] {
        &self.0
    }
}

impl<T: Into<FoldResult>> From<T> for Folded {
    fn from(result: T) -> Self {
        Self::from_iter([result])
    }
}

impl<T: Into<FoldResult>> FromIterator<T> for Folded {
    fn from_iter<I: IntoIterator<Item = T>>(results: I) -> Self {
        Self(results.into_iter().map(Into::into).collect())
    }
}
