//! The pass `lower-affine`.
//!
//! Invariant: an op's discardable attributes go to the op that takes its place.

mod memory;
mod parallel;

use ods_ir::pass::Pass;
use ods_ir::rewrite::{Conversion, Converter};
use ods_ir::{
    AffineConstraint, AffineOperator, Attribute, Builder, Context, DYNAMIC, Diagnostics, Ir, OpId,
    Order, RegionId, Value,
};

use self::memory::access;
use self::parallel::parallel;
use super::expand::{build, build_binary, index};
use super::*;
use crate::memref::{self, AtomicKind};
use crate::support::map;
use crate::{arith, scf};

/// Lowers `affine` to `arith`, `scf`, `memref` and, with that feature, `vector`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LowerAffine;

impl Pass for LowerAffine {
    fn name(&self) -> &'static str {
        "lower-affine"
    }

    fn description(&self) -> &'static str {
        "Turn affine ops into those of arith, scf, memref and vector"
    }

    fn register_dialects(&self, context: &mut Context) {
        context.register::<arith::Arith>();
        context.register::<memref::MemRef>();
        context.register::<scf::Scf>();
        #[cfg(feature = "vector")]
        context.register::<crate::vector::Vector>();
    }

    fn fork(&self) -> Option<Box<dyn Pass>> {
        Some(Box::new(self.clone()))
    }

    fn run(&mut self, ir: &mut Ir, root: OpId, _: &mut Diagnostics) -> Result<(), Diagnostics> {
        for op in ir.find_all::<ParallelOp>(root, Order::Pre) {
            if op.kinds(ir).contains(&AtomicKind::Assign) {
                let message =
                    "cannot be lowered, since its reduction 'assign' has no value to start from";
                return Err(ir.op_error(op.id(), message).into());
            }
        }
        let conversion = Conversion::new()
            .illegal_dialect("affine")
            .pattern(|c, op: ApplyOp| extreme(c, op.map(c), op.id(), least).is_some())
            .pattern(|c, op: MinOp| extreme(c, op.map(c), op.id(), least).is_some())
            .pattern(|c, op: MaxOp| extreme(c, op.map(c), op.id(), greatest).is_some())
            .pattern(|c, op| delinearize(c, op).is_some())
            .pattern(|c, op| linearize(c, op).is_some())
            .pattern(|c, op| for_loop(c, op).is_some())
            .pattern(|c, op| parallel(c, op).is_some())
            .pattern(|c, op| condition(c, op).is_some())
            .pattern(|c, op: YieldOp| {
                let values = op.operands(c).to_vec();
                let new = scf::YieldOp::new(c, &values);
                replace(c, op, new).is_some()
            })
            .untyped_pattern(|c, op| access(c, op).is_some());
        conversion.run(ir, root)
    }
}

fn replace(c: &mut Converter<'_>, old: impl Into<OpId>, new: impl Into<OpId>) -> Option<()> {
    let (new, notes) = (new.into(), c.discardable_attributes(old.into()));
    c.set_discardable_attributes(new, notes);
    c.replace_with(new);
    Some(())
}

/// Puts the blocks of `source` in place of those that a builder gave `target`.
fn move_region(ir: &mut Ir, source: RegionId, target: RegionId) {
    if let Some(empty) = ir.entry_block(target) {
        ir.erase_block(empty);
    }
    ir.move_blocks(source, target);
}

fn results(b: &mut Builder<'_>, attribute: Attribute, operands: &[Value]) -> Option<Vec<Value>> {
    let map = map(b, attribute).clone();
    build(b, &map.results, map.dimensions, operands)
}

type Pick = fn(&mut Builder<'_>, Value, Value) -> Value;

fn least(b: &mut Builder<'_>, lhs: Value, rhs: Value) -> Value {
    arith::MinSIOp::new(b, lhs, rhs).result(b)
}

fn greatest(b: &mut Builder<'_>, lhs: Value, rhs: Value) -> Value {
    arith::MaxSIOp::new(b, lhs, rhs).result(b)
}

fn pick_among(b: &mut Builder<'_>, values: &[Value], pick: Pick) -> Option<Value> {
    values.iter().copied().reduce(|lhs, rhs| pick(b, lhs, rhs))
}

fn bound(b: &mut Builder<'_>, map: Attribute, operands: &[Value], pick: Pick) -> Option<Value> {
    let values = results(b, map, operands)?;
    pick_among(b, &values, pick)
}

fn extreme(c: &mut Converter<'_>, map: Attribute, op: OpId, pick: Pick) -> Option<()> {
    let operands = c.operands(op).to_vec();
    let value = bound(c, map, &operands, pick)?;
    c.replace(&[value]);
    Some(())
}

/// The last `count` sizes of a basis, as values.
fn inner_sizes(
    b: &mut Builder<'_>,
    sizes: &[i64],
    values: &[Value],
    count: usize,
) -> Option<Vec<Value>> {
    let mut values = values.iter().copied();
    let inner = sizes.iter().rev().take(count).map(|&size| match size {
        DYNAMIC => values.next_back(),
        _ => Some(index(b, size)),
    });
    let mut inner = inner.collect::<Option<Vec<_>>>()?;
    inner.reverse();
    Some(inner)
}

fn delinearize(c: &mut Converter<'_>, op: DelinearizeIndexOp) -> Option<()> {
    let (sizes, values) = (op.static_basis(c).to_vec(), op.dynamic_basis(c).to_vec());
    let (count, mut rest, mut indices) = (op.multi_index(c).len(), op.linear_index(c), Vec::new());
    for size in inner_sizes(c, &sizes, &values, count.saturating_sub(1))?
        .into_iter()
        .rev()
    {
        indices.push(build_binary(c, AffineOperator::Mod, rest, size)?);
        rest = build_binary(c, AffineOperator::FloorDiv, rest, size)?;
    }
    indices.extend((count > 0).then_some(rest));
    indices.reverse();
    c.replace(&indices);
    Some(())
}

fn linearize(c: &mut Converter<'_>, op: LinearizeIndexOp) -> Option<()> {
    let (sizes, values) = (op.static_basis(c).to_vec(), op.dynamic_basis(c).to_vec());
    let indices = op.multi_index(c).to_vec();
    let mut position = indices.first().copied().unwrap_or_else(|| index(c, 0));
    let sizes = inner_sizes(c, &sizes, &values, indices.len().saturating_sub(1))?;
    for (size, &inner) in sizes.into_iter().zip(indices.iter().skip(1)) {
        let scaled = build_binary(c, AffineOperator::Mul, position, size)?;
        position = build_binary(c, AffineOperator::Add, scaled, inner)?;
    }
    c.replace(&[position]);
    Some(())
}

fn for_loop(c: &mut Converter<'_>, op: ForOp) -> Option<()> {
    let (lower, operands) = (op.lower_bound_map(c), op.lower_bound_operands(c).to_vec());
    let lower = bound(c, lower, &operands, greatest)?;
    let (upper, operands) = (op.upper_bound_map(c), op.upper_bound_operands(c).to_vec());
    let upper = bound(c, upper, &operands, least)?;
    let (step, inits, types) = (op.step(c), op.inits(c).to_vec(), c.types_of(op.results(c)));
    let step = index(c, step);
    let new = scf::ForOp::new(c, lower, upper, step, &inits, &types);
    let (source, target) = (op.region(c), new.region(c));
    move_region(c, source, target);
    replace(c, op, new)
}

fn condition(c: &mut Converter<'_>, op: IfOp) -> Option<()> {
    let (set, operands) = (
        op.condition(c).as_affine_set(c)?.clone(),
        op.set_operands(c).to_vec(),
    );
    let (zero, mut tests) = (index(c, 0), Vec::new());
    for constraint in set.constraints {
        let (predicate, expr) = match constraint {
            AffineConstraint::Zero(expr) => (arith::CmpIPredicate::Eq, expr),
            AffineConstraint::NonNegative(expr) => (arith::CmpIPredicate::Sge, expr),
        };
        let value = build(c, &[expr], set.dimensions, &operands)?[0];
        tests.push(arith::CmpIOp::new(c, predicate, value, zero).result(c));
    }
    let holds = pick_among(c, &tests, |b, lhs, rhs| {
        arith::AndIOp::new(b, lhs, rhs).result(b)
    })?;
    let types = c.types_of(op.results(c));
    let new = scf::IfOp::new(c, holds, &types);
    for (source, target) in [
        (op.then_region(c), new.then_region(c)),
        (op.else_region(c), new.else_region(c)),
    ] {
        move_region(c, source, target);
    }
    replace(c, op, new)
}
