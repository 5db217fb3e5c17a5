//! Lowers an `affine.parallel`, whose reductions become regions and start from their identities.

use ods_ir::rewrite::Converter;
use ods_ir::{Attribute, Builder, Context, Integer, Type, Value};

use super::{Pick, greatest, least, move_region, pick_among, replace};
use crate::affine::ParallelOp;
use crate::affine::expand::{build, index};
use crate::memref::AtomicKind;
use crate::support::integers;
use crate::{arith, scf};

/// The value that leaves another unchanged when they combine. `assign` has none.
fn identity(ctx: &Context, kind: AtomicKind, ty: Type) -> Option<Attribute> {
    use AtomicKind::*;
    let (float, width) = (
        |value| Some(Attribute::float(ctx, ty, value)),
        ty.bit_width(ctx)?,
    );
    let integer = match kind {
        Addf => return float(0.0),
        Mulf => return float(1.0),
        Maximumf => return float(f64::NEG_INFINITY),
        Minimumf => return float(f64::INFINITY),
        Maxnumf | Minnumf => return float(f64::NAN),
        Assign => return None,
        Addi | Ori | Xori | Maxu => Integer::from_i64(width, 0),
        Muli => Integer::from_i64(width, 1),
        Andi | Minu => Integer::from_i64(width, -1),
        Maxs => Integer::signed_min(width),
        Mins => Integer::signed_max(width),
    };
    Some(Attribute::of_integer(ctx, ty, integer))
}

fn combine(b: &mut Builder<'_>, kind: AtomicKind, lhs: Value, rhs: Value) -> Value {
    macro_rules! by_kind {
        ($($kind:ident $op:ident),*) => {
            match kind {
                $(AtomicKind::$kind => arith::$op::new(b, lhs, rhs).result(b),)*
                AtomicKind::Assign => rhs,
            }
        };
    }
    by_kind!(
        Addf AddFOp, Addi AddIOp, Andi AndIOp, Maximumf MaximumFOp, Maxnumf MaxNumFOp, Maxs MaxSIOp,
        Maxu MaxUIOp, Minimumf MinimumFOp, Minnumf MinNumFOp, Mins MinSIOp, Minu MinUIOp,
        Mulf MulFOp, Muli MulIOp, Ori OrIOp, Xori XOrIOp
    )
}

pub(super) fn parallel(c: &mut Converter<'_>, op: ParallelOp) -> Option<()> {
    let (kinds, types, location) = (op.kinds(c), c.types_of(op.results(c)), c.current_location());
    let identities = kinds
        .iter()
        .zip(&types)
        .map(|(&kind, &ty)| identity(c, kind, ty));
    let identities = identities.collect::<Option<Vec<_>>>()?;
    let sides = op
        .bounds(c)
        .map(|side| (side.map.clone(), side.operands.to_vec(), side.groups));
    let mut bounds = [Vec::new(), Vec::new()];
    for (((map, operands, groups), pick), bounds) in sides
        .into_iter()
        .zip([greatest as Pick, least])
        .zip(&mut bounds)
    {
        let mut values = &build(c, &map.results, map.dimensions, &operands)?[..];
        for size in groups {
            bounds.push(pick_among(c, values.split_off(..size as usize)?, pick)?);
        }
    }
    let (body, mut steps) = (c.entry_block(op.region(c))?, integers(c, op.steps(c)));
    if steps.is_empty() {
        // A nest of no loops runs once.
        bounds = [vec![index(c, 0)], vec![index(c, 1)]];
        steps.push(1);
        c.add_argument(body, Type::INDEX, location);
    }
    let steps = Vec::from_iter(steps.into_iter().map(|step| index(c, step)));
    let inits = Vec::from_iter(
        identities
            .into_iter()
            .map(|value| arith::ConstantOp::new(c, value).result(c)),
    );
    let new = scf::ParallelOp::new(c, &bounds[0], &bounds[1], &steps, &inits);

    let end = c.last_op(body)?;
    let (yielded, notes) = (c.operands(end).to_vec(), c.discardable_attributes(end));
    let reduce = scf::ReduceOp::new(&mut Builder::before(c, end), &yielded, yielded.len());
    c.set_discardable_attributes(reduce.id(), notes);
    c.erase_op(end);
    for ((region, kind), ty) in reduce
        .reductions(c)
        .to_vec()
        .into_iter()
        .zip(kinds)
        .zip(types)
    {
        let block = c.entry_block(region)?;
        let [lhs, rhs] = [ty; 2].map(|ty| c.add_argument(block, ty, location));
        c.within(block, |b| {
            let combined = combine(b, kind, lhs, rhs);
            scf::ReduceReturnOp::new(b, combined)
        });
    }
    let (source, target) = (op.region(c), new.region(c));
    move_region(c, source, target);
    replace(c, op, new)
}
