//! Checks that each map has the right operands, and gives what its op needs.

use ods_ir::hooks::Verify;
use ods_ir::{AffineMap, Ir, OpId, Value};

use super::symbols::{Role, may_serve};
use super::*;
use crate::memref::AtomicKind;
use crate::support::{Verdict, ensure, map, shape, show};

fn verify_count(ir: &Ir, op: OpId, wanted: usize, operands: &[Value]) -> Verdict {
    let found = operands.len();
    ensure!(
        ir,
        op,
        wanted == found,
        "needs {wanted} operands for its dimensions and symbols, but has {found}"
    );
    Ok(())
}

/// Checks the operands of a map or set that has so many dimensions and symbols.
pub(super) fn verify_inputs(
    ir: &Ir,
    op: OpId,
    (dimensions, symbols): (u32, u32),
    operands: &[Value],
) -> Verdict {
    verify_count(ir, op, dimensions as usize + symbols as usize, operands)?;
    for (position, &value) in (0..).zip(operands) {
        let (role, noun) = match position < dimensions {
            true => (Role::Dimension, "dimension"),
            false => (Role::Symbol, "symbol"),
        };
        ensure!(
            ir,
            op,
            may_serve(ir, op, value, role),
            "has a value that cannot be a {noun} as input #{position} of its map"
        );
    }
    Ok(())
}

/// Checks that a map gives an index for each dimension of a memref.
fn verify_access(ir: &Ir, op: OpId, memref: Value, map: &AffineMap, operands: &[Value]) -> Verdict {
    let (rank, found) = (shape(ir, memref).len(), map.results.len());
    ensure!(
        ir,
        op,
        rank == found,
        "needs {rank} indices, but has {found}"
    );
    verify_inputs(ir, op, (map.dimensions, map.symbols), operands)
}

macro_rules! accesses {
    ($($op:ident)*) => {$(
        impl Verify for $op {
            fn verify(self, ir: &Ir) -> Verdict {
                verify_access(ir, self.id(), self.memref(ir), map(ir, self.map(ir)), self.indices(ir))
            }
        }
    )*};
}

accesses!(LoadOp StoreOp VectorLoadOp VectorStoreOp PrefetchOp);

impl Verify for ApplyOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let (op, map, operands) = (self.id(), map(ir, self.map(ir)), self.map_operands(ir));
        verify_count(ir, op, input_count(map), operands)?;
        ensure!(
            ir,
            op,
            map.results.len() == 1,
            "needs a map with one result"
        );
        // Any other index will do, so that the op is also plain arithmetic.
        let varies = |&value: &Value| {
            may_serve(ir, op, value, Role::Dimension) && !may_serve(ir, op, value, Role::Symbol)
        };
        ensure!(
            ir,
            op,
            !operands[map.dimensions as usize..].iter().any(varies),
            "has a dimension as a symbol of its map"
        );
        Ok(())
    }
}

fn verify_extreme(ir: &Ir, op: OpId, map: &AffineMap, operands: &[Value]) -> Verdict {
    ensure!(
        ir,
        op,
        !map.results.is_empty(),
        "needs a map with at least one result"
    );
    verify_count(ir, op, input_count(map), operands)
}

impl Verify for MinOp {
    fn verify(self, ir: &Ir) -> Verdict {
        verify_extreme(ir, self.id(), map(ir, self.map(ir)), self.map_operands(ir))
    }
}

impl Verify for MaxOp {
    fn verify(self, ir: &Ir) -> Verdict {
        verify_extreme(ir, self.id(), map(ir, self.map(ir)), self.map_operands(ir))
    }
}

impl Verify for ForOp {
    fn verify(self, ir: &Ir) -> Verdict {
        for (bound, operands) in [
            (self.lower_bound_map(ir), self.lower_bound_operands(ir)),
            (self.upper_bound_map(ir), self.upper_bound_operands(ir)),
        ] {
            let map = map(ir, bound);
            verify_extreme(ir, self.id(), map, operands)?;
            verify_inputs(ir, self.id(), (map.dimensions, map.symbols), operands)?;
        }
        Ok(())
    }
}

impl ParallelOp {
    /// How each result is combined.
    pub(super) fn kinds(self, ir: &Ir) -> Vec<AtomicKind> {
        let values = self
            .reductions(ir)
            .iter()
            .filter_map(|kind| kind.as_u64(ir));
        values.filter_map(AtomicKind::from_value).collect()
    }
}

impl Verify for ParallelOp {
    fn verify(self, ir: &Ir) -> Verdict {
        for Bounds {
            map,
            operands,
            groups,
        } in self.bounds(ir)
        {
            let count = map.results.len();
            let divides =
                groups.iter().all(|&size| size > 0) && groups.iter().sum::<i64>() == count as i64;
            ensure!(
                ir,
                self,
                divides,
                "cannot divide {count} bounds among its loops as {}",
                show(&groups)
            );
            verify_inputs(ir, self.id(), (map.dimensions, map.symbols), operands)?;
        }
        for (kind, ty) in self
            .kinds(ir)
            .into_iter()
            .zip(ir.types_of(self.results(ir)))
        {
            ensure!(
                ir,
                self,
                kind.accepts(ir, ty),
                "cannot reduce '{}' with '{kind}'",
                ty.display(ir)
            );
        }
        Ok(())
    }
}

impl Verify for IfOp {
    fn verify(self, ir: &Ir) -> Verdict {
        let has_else = ir.entry_block(self.else_region(ir)).is_some();
        ensure!(
            ir,
            self,
            has_else || self.results(ir).is_empty(),
            "must have an else block if defining values"
        );
        let set = self.condition(ir).as_affine_set(ir);
        set.map_or(Ok(()), |set| {
            verify_inputs(
                ir,
                self.id(),
                (set.dimensions, set.symbols),
                self.set_operands(ir),
            )
        })
    }
}
