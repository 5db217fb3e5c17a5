//! Works out affine expressions, for folds and to tell whether an op may trap.
//!
//! Invariant: `floordiv` rounds down, `ceildiv` up, and `mod` is never negative.

use ods_ir::hooks::{Choose, Fold, Speculate};
use ods_ir::meaning::Destination;
use ods_ir::{
    AffineConstraint, AffineExpr, AffineExprKind, AffineMap, AffineOperator, Attribute, DYNAMIC,
    Folded, Ir, Type, Value,
};

use super::{ApplyOp, DelinearizeIndexOp, ForOp, IfOp, MaxOp, MinOp};

use crate::support::{constant, map, postfix};

/// What an expression is made of.
pub(super) enum Part<T> {
    Constant(i64),
    Input(Value),
    Binary(AffineOperator, T, T),
}

/// Gives each part of an expression to `compute`, from the inside out.
pub(super) fn evaluate<T>(
    parts: Vec<AffineExprKind>,
    dimensions: u32,
    operands: &[Value],
    mut compute: impl FnMut(Part<T>) -> Option<T>,
) -> Option<T> {
    let mut stack = Vec::new();
    for kind in parts {
        let part = match kind {
            AffineExprKind::Constant(value) => Part::Constant(value),
            AffineExprKind::Dimension(at) => Part::Input(*operands.get(at as usize)?),
            AffineExprKind::Symbol(at) => {
                Part::Input(*operands.get(dimensions as usize + at as usize)?)
            }
            AffineExprKind::Binary(operator, ..) => {
                let (right, left) = (stack.pop()?, stack.pop()?);
                Part::Binary(operator, left, right)
            }
            _ => return None,
        };
        stack.push(compute(part)?);
    }
    stack.pop()
}

/// A map's results, if its inputs are constants, nothing overflows, and each divisor is positive.
fn constants(ir: &Ir, map: &AffineMap, operands: &[Value]) -> Option<Vec<i64>> {
    let compute = |part: Part<i64>| match part {
        Part::Constant(value) => Some(value),
        Part::Input(value) => constant(ir, value),
        Part::Binary(AffineOperator::Add, a, b) => a.checked_add(b),
        Part::Binary(AffineOperator::Mul, a, b) => a.checked_mul(b),
        Part::Binary(AffineOperator::Mod, a, b @ 1..) => Some(a.rem_euclid(b)),
        Part::Binary(AffineOperator::FloorDiv, a, b @ 1..) => Some(a.div_euclid(b)),
        Part::Binary(AffineOperator::CeilDiv, a, b @ 1..) => {
            Some(a.div_euclid(b) + i64::from(a % b != 0))
        }
        Part::Binary(..) => None,
    };
    let result =
        |&expr: &AffineExpr| evaluate(postfix(ir, expr), map.dimensions, operands, compute);
    map.results.iter().map(result).collect()
}

/// Whether the expressions divide only by positive constants, and so never trap.
fn never_trap(ir: &Ir, exprs: &[AffineExpr]) -> bool {
    exprs
        .iter()
        .flat_map(|&expr| postfix(ir, expr))
        .all(|kind| match kind {
            AffineExprKind::Binary(AffineOperator::Add | AffineOperator::Mul, ..) => true,
            AffineExprKind::Binary(_, _, divisor) => {
                matches!(divisor.kind(ir), AffineExprKind::Constant(1..))
            }
            _ => true,
        })
}

macro_rules! of_map {
    ($($op:ident: $pick:ident),*) => {$(
        impl Fold for $op {
            fn fold(self, ir: &Ir) -> Option<Folded> {
                let results = constants(ir, map(ir, self.map(ir)), self.map_operands(ir))?;
                Some(Attribute::integer(ir, Type::INDEX, results.into_iter().$pick()?).into())
            }
        }

        impl Speculate for $op {
            fn is_speculatable(self, ir: &Ir) -> bool {
                never_trap(ir, &map(ir, self.map(ir)).results)
            }
        }
    )*};
}

of_map!(ApplyOp: next, MinOp: min, MaxOp: max);

impl ForOp {
    /// The first value of the counter and the one that it stops before, where those are known.
    pub(super) fn known_bounds(self, ir: &Ir) -> (Option<i64>, Option<i64>) {
        let lower = constants(
            ir,
            map(ir, self.lower_bound_map(ir)),
            self.lower_bound_operands(ir),
        );
        let upper = constants(
            ir,
            map(ir, self.upper_bound_map(ir)),
            self.upper_bound_operands(ir),
        );
        (
            lower.into_iter().flatten().max(),
            upper.into_iter().flatten().min(),
        )
    }
}

impl Choose for ForOp {
    fn choose(self, ir: &Ir) -> Option<Destination> {
        let (lower, upper) = self.known_bounds(ir);
        Some(match lower? < upper? {
            true => Destination::Region(self.region(ir)),
            false => Destination::Results,
        })
    }
}

impl Speculate for ForOp {
    /// A longer step could pass an unknown upper bound and wrap around.
    fn is_speculatable(self, ir: &Ir) -> bool {
        let (step, bounds) = (
            self.step(ir),
            [self.lower_bound_map(ir), self.upper_bound_map(ir)],
        );
        (step == 1
            || self
                .known_bounds(ir)
                .1
                .is_some_and(|end| end.checked_add(step).is_some()))
            && bounds
                .iter()
                .all(|&bound| never_trap(ir, &map(ir, bound).results))
    }
}

impl Speculate for IfOp {
    fn is_speculatable(self, ir: &Ir) -> bool {
        let constraints = self
            .condition(ir)
            .as_affine_set(ir)
            .map_or(&[][..], |set| &set.constraints);
        constraints.iter().all(
            |&(AffineConstraint::Zero(expr) | AffineConstraint::NonNegative(expr))| {
                never_trap(ir, &[expr])
            },
        )
    }
}

impl Speculate for DelinearizeIndexOp {
    fn is_speculatable(self, ir: &Ir) -> bool {
        !self.static_basis(ir).contains(&DYNAMIC)
    }
}
