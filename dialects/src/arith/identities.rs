//! Folds a binary op from how it computes on constants and the identities that it obeys.
//!
//! Identities look for a constant on the right, which is where canonicalization puts that of a
//! commutative op.

use ods_ir::{Folded, Ir, Value};

use super::constant::{Constant, Number, filled};

/// A case in which `x op y` is known although `x` is not.
pub(super) enum Identity<N> {
    /// It is `x` if `y` passes the test.
    Neutral(fn(&N) -> bool),
    /// It is `y` if `y` passes the test.
    Absorbing(fn(&N) -> bool),
    /// It is zero if `y` passes the test.
    Zeroing(fn(&N) -> bool),
    /// `x op x` is `x`.
    Idempotent,
    /// `x op x` is zero.
    Cancelling,
}

/// `value`, if it can stand for `result`: shapes that agree need not be written alike.
pub(super) fn forward(ir: &Ir, value: Value, result: Value) -> Option<Folded> {
    (ir.type_of(value) == ir.type_of(result)).then(|| value.into())
}

/// `compute` gives `None` where the result is undefined.
pub(super) fn fold_binary<N: Number>(
    ir: &Ir,
    [lhs, rhs, result]: [Value; 3],
    identities: &[Identity<N>],
    compute: impl Fn(&N, &N) -> Option<N>,
) -> Option<Folded> {
    let right = Constant::of(ir, rhs);
    if let Some(right) = &right
        && let Some(left) = Constant::of(ir, lhs)
    {
        return Some(left.zip(right, result, compute)?.into());
    }
    let right = right.and_then(|right| right.uniform::<N>());
    let passes = |test: &fn(&N) -> bool| right.as_ref().is_some_and(test);
    let zero = || Some(filled(ir, result, 0)?.into());
    identities.iter().find_map(|identity| match identity {
        Identity::Neutral(test) if passes(test) => forward(ir, lhs, result),
        Identity::Absorbing(test) if passes(test) => forward(ir, rhs, result),
        Identity::Zeroing(test) if passes(test) => zero(),
        Identity::Idempotent if lhs == rhs => forward(ir, lhs, result),
        Identity::Cancelling if lhs == rhs => zero(),
        _ => None,
    })
}

/// Implements `Fold` for each `Op: [identities] compute;`. The two names are those under which
/// `compute` sees the op and the IR.
macro_rules! binary_folds {
    (|$op:ident, $ir:ident| $number:ty; $($name:ident: $identities:tt $compute:expr;)*) => {$(
        impl ods_ir::hooks::Fold for super::$name {
            fn fold(self, $ir: &ods_ir::Ir) -> Option<ods_ir::Folded> {
                let $op = self;
                let values = [$op.lhs($ir), $op.rhs($ir), $op.result($ir)];
                super::identities::fold_binary::<$number>($ir, values, &$identities, $compute)
            }
        }
    )*};
}

pub(super) use binary_folds;
