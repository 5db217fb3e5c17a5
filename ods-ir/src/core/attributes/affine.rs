//! Affine expressions, maps and sets.
//!
//! Invariant: an expression is simplified as it is built, to the form that MLIR gives it, and no
//! simplification changes a value by overflowing.

use std::num::NonZeroU32;

use AffineOperator::{Add, CeilDiv, FloorDiv, Mod, Mul};

use crate::core::context::Context;
use crate::support::intern::Extent;
use crate::support::stack::with_stack;

/// A handle to an affine expression in a [`Context`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AffineExpr(NonZeroU32);

crate::support::stamp::debug_without_stamp!(AffineExpr);

/// What an [`AffineExpr`] is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AffineExprKind {
    /// `7`
    Constant(i64),
    /// `d0`, by its position.
    Dimension(u32),
    /// `s0`, by its position.
    Symbol(u32),
    /// An operator with its left and right operands.
    Binary(AffineOperator, AffineExpr, AffineExpr),
}

/// An operator of affine expressions. A difference is a sum with a product by -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AffineOperator {
    /// `+`
    Add,
    /// `*`
    Mul,
    /// `mod`
    Mod,
    /// `floordiv`
    FloorDiv,
    /// `ceildiv`
    CeilDiv,
}

pub(crate) struct AffineRecord {
    kind: AffineExprKind,
    extent: Extent,
    needs: Needs,
    /// A number that is known to divide every value; 0 if the value is 0.
    divisor: u64,
}

/// What decides whether an expression may stand in a map or set.
#[derive(Clone, Copy)]
pub(super) struct Needs {
    pub(super) last_dimension: Option<u32>,
    pub(super) last_symbol: Option<u32>,
    /// Whether every product has a factor without dimensions, and so has every divisor.
    pub(super) is_affine: bool,
}

/// `(dimensions)[symbols] -> (results)`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineMap {
    /// The number of dimensions.
    pub dimensions: u32,
    /// The number of symbols.
    pub symbols: u32,
    /// The expressions that the inputs map to.
    pub results: Vec<AffineExpr>,
}

/// `(dimensions)[symbols] : (constraints)`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffineSet {
    /// The number of dimensions.
    pub dimensions: u32,
    /// The number of symbols.
    pub symbols: u32,
    /// What every point of the set satisfies.
    pub constraints: Vec<AffineConstraint>,
}

/// One condition of an [`AffineSet`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineConstraint {
    /// `expression == 0`
    Zero(AffineExpr),
    /// `expression >= 0`
    NonNegative(AffineExpr),
}

impl AffineMap {
    /// Whether the results are the dimensions, in order.
    pub fn is_identity(&self, ctx: &Context) -> bool {
        let dimensions = (0..self.dimensions).map(AffineExprKind::Dimension);
        self.results
            .iter()
            .map(|result| result.kind(ctx))
            .eq(dimensions)
    }

    pub(super) fn extent(&self, ctx: &Context) -> Extent {
        extent_of(
            ctx,
            self.dimensions,
            self.symbols,
            self.results.iter().copied(),
        )
    }
}

impl AffineSet {
    pub(super) fn expressions(&self) -> impl Iterator<Item = AffineExpr> {
        self.constraints.iter().map(|&constraint| {
            let (AffineConstraint::Zero(expr) | AffineConstraint::NonNegative(expr)) = constraint;
            expr
        })
    }

    pub(super) fn extent(&self, ctx: &Context) -> Extent {
        extent_of(ctx, self.dimensions, self.symbols, self.expressions())
    }
}

/// A map or set nests as deeply as its expressions, and no deeper.
fn extent_of(
    ctx: &Context,
    dimensions: u32,
    symbols: u32,
    exprs: impl Iterator<Item = AffineExpr>,
) -> Extent {
    let inputs = dimensions as usize + symbols as usize;
    let extent = Extent::leaf(20 + 4 * inputs).around(exprs.map(|expr| expr.extent(ctx)));
    Extent {
        depth: extent.depth.saturating_sub(1),
        ..extent
    }
}

impl AffineExpr {
    /// A number.
    pub fn constant(ctx: &Context, value: i64) -> Self {
        Self::intern(ctx, AffineExprKind::Constant(value))
    }

    /// The dimension at `position`.
    pub fn dimension(ctx: &Context, position: u32) -> Self {
        Self::intern(ctx, AffineExprKind::Dimension(position))
    }

    /// The symbol at `position`.
    pub fn symbol(ctx: &Context, position: u32) -> Self {
        Self::intern(ctx, AffineExprKind::Symbol(position))
    }

    /// `lhs operator rhs`, simplified.
    pub fn binary(ctx: &Context, operator: AffineOperator, lhs: Self, rhs: Self) -> Self {
        let simplifier = Simplifier(ctx);
        let simplified = with_stack(|| match operator {
            Add => simplifier.sum(lhs, rhs),
            Mul => simplifier.product(lhs, rhs),
            Mod => simplifier.remainder(lhs, rhs),
            FloorDiv | CeilDiv => simplifier.quotient(operator, lhs, rhs),
        });
        simplified.unwrap_or_else(|| {
            let swap = matches!(operator, Add | Mul)
                && match (lhs.kind(ctx), rhs.kind(ctx)) {
                    (AffineExprKind::Dimension(a), AffineExprKind::Dimension(b))
                    | (AffineExprKind::Symbol(a), AffineExprKind::Symbol(b)) => a > b,
                    _ => false,
                };
            let (lhs, rhs) = if swap { (rhs, lhs) } else { (lhs, rhs) };
            Self::intern(ctx, AffineExprKind::Binary(operator, lhs, rhs))
        })
    }

    /// What the expression is made of.
    pub fn kind(self, ctx: &Context) -> AffineExprKind {
        ctx.affine.get(self.0).kind
    }

    pub(crate) fn negated(self, ctx: &Context) -> Self {
        Simplifier(ctx).with(self, Mul, -1)
    }

    pub(crate) fn as_constant(self, ctx: &Context) -> Option<i64> {
        match self.kind(ctx) {
            AffineExprKind::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// The left operand and the constant right operand, if this is such a use of `operator`.
    pub(crate) fn split_constant(
        self,
        ctx: &Context,
        operator: AffineOperator,
    ) -> Option<(Self, i64)> {
        let (lhs, rhs) = self.split(ctx, operator)?;
        Some((lhs, rhs.as_constant(ctx)?))
    }

    pub(crate) fn split(self, ctx: &Context, operator: AffineOperator) -> Option<(Self, Self)> {
        match self.kind(ctx) {
            AffineExprKind::Binary(found, lhs, rhs) if found == operator => Some((lhs, rhs)),
            _ => None,
        }
    }

    pub(super) fn needs(self, ctx: &Context) -> Needs {
        ctx.affine.get(self.0).needs
    }

    /// Whether no dimension occurs in it.
    pub(crate) fn is_symbolic(self, ctx: &Context) -> bool {
        self.needs(ctx).last_dimension.is_none()
    }

    pub(crate) fn extent(self, ctx: &Context) -> Extent {
        ctx.affine.get(self.0).extent
    }

    fn is_multiple_of(self, ctx: &Context, factor: i64) -> bool {
        ctx.affine
            .get(self.0)
            .divisor
            .checked_rem(factor.unsigned_abs())
            == Some(0)
    }

    fn intern(ctx: &Context, kind: AffineExprKind) -> Self {
        Self(ctx.affine.intern(
            kind,
            |record, kind| record.kind == *kind,
            |kind| AffineRecord::new(ctx, kind),
        ))
    }
}

impl AffineRecord {
    fn new(ctx: &Context, kind: AffineExprKind) -> Self {
        let leaf = |last_dimension, last_symbol, divisor| Self {
            kind,
            extent: Extent::leaf(3),
            needs: Needs {
                last_dimension,
                last_symbol,
                is_affine: true,
            },
            divisor,
        };
        let (operator, lhs, rhs) = match kind {
            AffineExprKind::Constant(value) => return leaf(None, None, value.unsigned_abs()),
            AffineExprKind::Dimension(position) => return leaf(Some(position), None, 1),
            AffineExprKind::Symbol(position) => return leaf(None, Some(position), 1),
            AffineExprKind::Binary(operator, lhs, rhs) => (operator, lhs, rhs),
        };
        let (left, right) = (ctx.affine.get(lhs.0), ctx.affine.get(rhs.0));
        let divisor = match (operator, right.kind) {
            (Mul, _) => left.divisor.checked_mul(right.divisor).unwrap_or(1),
            (Add | Mod, _) => greatest_common_divisor(left.divisor, right.divisor),
            (_, AffineExprKind::Constant(by)) if lhs.is_multiple_of(ctx, by) => {
                left.divisor / by.unsigned_abs()
            }
            _ => 1,
        };
        let extent = Extent::leaf(2).around([left.extent, right.extent]);
        let is_affine =
            operator == Add || rhs.is_symbolic(ctx) || operator == Mul && lhs.is_symbolic(ctx);
        Self {
            kind,
            extent,
            needs: Needs {
                last_dimension: left.needs.last_dimension.max(right.needs.last_dimension),
                last_symbol: left.needs.last_symbol.max(right.needs.last_symbol),
                is_affine: is_affine && left.needs.is_affine && right.needs.is_affine,
            },
            divisor,
        }
    }
}

fn greatest_common_divisor(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

/// Each rule returns a simpler expression, or `None` to keep the operands as they are.
#[derive(Clone, Copy)]
struct Simplifier<'a>(&'a Context);

impl Simplifier<'_> {
    fn build(self, lhs: AffineExpr, operator: AffineOperator, rhs: AffineExpr) -> AffineExpr {
        AffineExpr::binary(self.0, operator, lhs, rhs)
    }

    fn with(self, lhs: AffineExpr, operator: AffineOperator, constant: i64) -> AffineExpr {
        self.build(lhs, operator, AffineExpr::constant(self.0, constant))
    }

    /// The rules that sums and products share: fold constants, and move them and symbols to the right.
    fn reorder(
        self,
        (lhs, operator, rhs): (AffineExpr, AffineOperator, AffineExpr),
        fold: fn(i64, i64) -> Option<i64>,
    ) -> Option<AffineExpr> {
        let ctx = self.0;
        match (lhs.as_constant(ctx), rhs.as_constant(ctx)) {
            (Some(a), Some(b)) => Some(AffineExpr::constant(ctx, fold(a, b)?)),
            (Some(_), None) => Some(self.build(rhs, operator, lhs)),
            _ if lhs.is_symbolic(ctx) && !rhs.is_symbolic(ctx) => {
                Some(self.build(rhs, operator, lhs))
            }
            (None, Some(b)) => {
                let (rest, a) = lhs.split_constant(ctx, operator)?;
                Some(self.with(rest, operator, fold(a, b)?))
            }
            (None, None) => None,
        }
    }

    fn sum(self, lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
        let ctx = self.0;
        if rhs.as_constant(ctx) == Some(0) {
            return Some(lhs);
        }
        let reordered = self.reorder((lhs, Add, rhs), i64::checked_add);
        if reordered.is_some() || rhs.as_constant(ctx).is_some() {
            return reordered;
        }
        let scaled = |expr: AffineExpr| expr.split_constant(ctx, Mul).unwrap_or((expr, 1));
        let ((left, a), (right, b)) = (scaled(lhs), scaled(rhs));
        if left == right {
            return Some(self.with(left, Mul, a.checked_add(b)?));
        }
        if let Some((rest, constant)) = lhs.split_constant(ctx, Add) {
            return Some(self.with(self.build(rest, Add, rhs), Add, constant));
        }
        self.sum_as_remainder(lhs, rhs)
    }

    /// `e - (e floordiv q) * q` is `e mod q`.
    fn sum_as_remainder(self, lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
        let ctx = self.0;
        let (term, factor) = rhs.split(ctx, Mul)?;
        if factor.as_constant(ctx) == Some(-1)
            && let Some((quotient, by)) = term.split(ctx, Mul)
        {
            return (quotient.split(ctx, FloorDiv)? == (lhs, by)).then(|| self.build(lhs, Mod, by));
        }
        let (dividend, by) = term.split(ctx, FloorDiv)?;
        if dividend == lhs
            && by.as_constant(ctx).is_some_and(|by| by > 0)
            && by == factor.negated(ctx)
        {
            return Some(self.build(lhs, Mod, by));
        }
        let (first, last) = lhs.split(ctx, Add)?;
        Some(self.build(first, Add, with_stack(|| self.sum(last, rhs))?))
    }

    fn product(self, lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
        let ctx = self.0;
        match rhs.as_constant(ctx) {
            Some(0) => Some(rhs),
            Some(1) => Some(lhs),
            Some(_) => self.reorder((lhs, Mul, rhs), i64::checked_mul),
            None if !lhs.is_symbolic(ctx) && !rhs.is_symbolic(ctx) => None,
            None => self.reorder((lhs, Mul, rhs), i64::checked_mul).or_else(|| {
                let (rest, constant) = lhs.split_constant(ctx, Mul)?;
                Some(self.with(self.build(rest, Mul, rhs), Mul, constant))
            }),
        }
    }

    fn quotient(
        self,
        operator: AffineOperator,
        lhs: AffineExpr,
        rhs: AffineExpr,
    ) -> Option<AffineExpr> {
        let ctx = self.0;
        let by = rhs.as_constant(ctx).filter(|&by| by != 0)?;
        if let Some(value) = lhs.as_constant(ctx) {
            let (truncated, inexact) = (value.checked_div(by)?, value % by != 0);
            let rounding = match (operator, (value < 0) == (by < 0)) {
                (FloorDiv, false) => -1,
                (CeilDiv, true) => 1,
                _ => 0,
            };
            return Some(AffineExpr::constant(
                ctx,
                truncated + if inexact { rounding } else { 0 },
            ));
        }
        if by == 1 {
            return Some(lhs);
        }
        if let Some((rest, factor)) = lhs.split_constant(ctx, Mul) {
            return (factor.checked_rem(by)? == 0).then(|| self.with(rest, Mul, factor / by));
        }
        let (a, b) = lhs.split(ctx, Add).filter(|_| operator == FloorDiv)?;
        (a.is_multiple_of(ctx, by) || b.is_multiple_of(ctx, by)).then(|| {
            self.build(
                self.build(a, FloorDiv, rhs),
                Add,
                self.build(b, FloorDiv, rhs),
            )
        })
    }

    fn remainder(self, lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
        let ctx = self.0;
        let by = rhs.as_constant(ctx).filter(|&by| by > 0)?;
        let rest = match lhs.kind(ctx) {
            AffineExprKind::Constant(value) => {
                return Some(AffineExpr::constant(ctx, value.rem_euclid(by)));
            }
            _ if lhs.is_multiple_of(ctx, by) => return Some(AffineExpr::constant(ctx, 0)),
            AffineExprKind::Binary(Add, a, b) if a.is_multiple_of(ctx, by) => b,
            AffineExprKind::Binary(Add, a, b) if b.is_multiple_of(ctx, by) => a,
            AffineExprKind::Binary(Mod, a, b)
                if b.as_constant(ctx).is_some_and(|b| b > 0 && b % by == 0) =>
            {
                a
            }
            _ => return None,
        };
        Some(self.build(rest, Mod, rhs))
    }
}
