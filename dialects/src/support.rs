//! What the hooks of several dialects share: sizes that may be dynamic, and affine expressions.

#![allow(
    dead_code,
    unused_imports,
    unused_macros,
    reason = "each dialect is a feature, and uses only a part"
)]

use ods_ir::{
    AffineExpr, AffineExprKind, AffineMap, Attribute, Context, DYNAMIC, Diagnostic, Ir, Type, Value,
};

/// What a verifier says.
pub(crate) type Verdict = Result<(), Diagnostic>;

/// Returns an error about an op unless a condition holds.
macro_rules! ensure {
    ($ir:expr, $op:expr, $holds:expr, $($message:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err($ir.op_error($op.into(), format_args!($($message)+)));
        }
    };
}
pub(crate) use ensure;

/// The sizes of a value's type; none if it is a scalar or has no rank.
pub(crate) fn shape(ir: &Ir, value: Value) -> &[i64] {
    ir.type_of(value).shape(ir).unwrap_or_default()
}

/// The type of the elements of a shaped value, or else the value's own.
pub(crate) fn element(ir: &Ir, value: Value) -> Type {
    let ty = ir.type_of(value);
    ty.element_type(ir)
        .filter(|_| ty.is_shaped(ir))
        .unwrap_or(ty)
}

/// The members of an array of integers, or of dense elements.
pub(crate) fn integers(ctx: &Context, members: &[Attribute]) -> Vec<i64> {
    members
        .iter()
        .filter_map(|member| member.as_i64(ctx))
        .collect()
}

/// The number that a value is known to be.
pub(crate) fn constant(ir: &Ir, value: Value) -> Option<i64> {
    ir.constant(value)?.as_i64(ir)
}

/// A sum, which is dynamic if a part is or if it overflows.
pub(crate) fn plus(a: i64, b: i64) -> i64 {
    let sum = a.checked_add(b).filter(|_| a != DYNAMIC && b != DYNAMIC);
    sum.unwrap_or(DYNAMIC)
}

/// The same for a product, except that zero times anything is zero.
pub(crate) fn times(a: i64, b: i64) -> i64 {
    match (a, b) {
        (0, _) | (_, 0) => 0,
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        _ => a.checked_mul(b).unwrap_or(DYNAMIC),
    }
}

/// Whether two numbers may be equal at run time.
pub(crate) fn agree(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

/// The same for two shapes.
pub(crate) fn may_be_equal(a: &[i64], b: &[i64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| agree(a, b))
}

/// Numbers as a message shows them: `[4, ?]`.
pub(crate) fn show(numbers: &[i64]) -> String {
    let texts = numbers.iter().map(|&number| match number {
        DYNAMIC => "?".to_owned(),
        _ => number.to_string(),
    });
    format!("[{}]", Vec::from_iter(texts).join(", "))
}

/// The parts of an expression, each operator after its two operands.
pub(crate) fn postfix(ctx: &Context, expr: AffineExpr) -> Vec<AffineExprKind> {
    let (mut pending, mut parts) = (vec![expr], Vec::new());
    while let Some(expr) = pending.pop() {
        parts.push(expr.kind(ctx));
        if let AffineExprKind::Binary(_, lhs, rhs) = expr.kind(ctx) {
            pending.extend([lhs, rhs]);
        }
    }
    parts.reverse();
    parts
}

/// The map in an attribute that a constraint has found to hold one.
pub(crate) fn map(ctx: &Context, attribute: Attribute) -> &AffineMap {
    attribute
        .as_affine_map(ctx)
        .expect("a cast op's attributes meet their constraints")
}

/// The dimension that each result of a map is, or `None` if it is something else.
pub(crate) fn result_dimensions(ctx: &Context, map: &AffineMap) -> Vec<Option<usize>> {
    let dimension = |result: &AffineExpr| match result.kind(ctx) {
        AffineExprKind::Dimension(position) => Some(position as usize),
        _ => None,
    };
    map.results.iter().map(dimension).collect()
}

/// Whether the positions are all different, and less than `rank`.
pub(crate) fn are_distinct_below(positions: impl IntoIterator<Item = usize>, rank: usize) -> bool {
    let mut seen = vec![false; rank];
    let mut is_new = |position| {
        seen.get_mut(position)
            .is_some_and(|seen| !std::mem::replace::<bool>(seen, true))
    };
    positions.into_iter().all(&mut is_new)
}
