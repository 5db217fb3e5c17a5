//! The rules of the ops that exchange data between processes: their meshes, and their futures.

use std::collections::HashSet;

use ods_ir::hooks::{InferTypes, VerifyParameters, VerifyRegions, VerifySymbols};
use ods_ir::{Attribute, Context, Inputs, Ir, OpId, SymbolTables, Type};

use super::*;
use crate::support::{Verdict, ensure};

impl VerifyParameters for ReplicaGroupMeshAxesAttr {
    fn verify(self, ctx: &Context) -> Result<(), String> {
        // What a symbol's axes are is up to the op that defines it.
        let Some(mesh) = MeshAttr::cast(ctx, self.mesh(ctx)) else {
            return Ok(());
        };
        let names = HashSet::<_>::from_iter(mesh.axes(ctx).into_iter().map(|axis| axis.name(ctx)));
        let is_known = |&&axis: &&Attribute| {
            AxisRefAttr::cast(ctx, axis).is_some_and(|axis| names.contains(&axis.name(ctx)))
        };
        match self.axes(ctx).iter().find(|axis| !is_known(axis)) {
            Some(axis) => Err(format!("the mesh has no axis {}", axis.display(ctx))),
            None => Ok(()),
        }
    }
}

fn verify_mesh(ir: &Ir, op: OpId, groups: Attribute, symbols: &mut SymbolTables) -> Verdict {
    let mesh = ReplicaGroupMeshAxesAttr::cast(ir, groups).map(|groups| groups.mesh(ir));
    if let Some(name) = mesh.filter(|&mesh| MeshAttr::cast(ir, mesh).is_none()) {
        let is_defined = symbols.resolve(ir, op, name).is_some();
        ensure!(
            ir,
            op,
            is_defined,
            "has groups on the mesh {}, which is not defined",
            name.display(ir)
        );
    }
    Ok(())
}

macro_rules! grouped {
    ($($op:ident),*) => {$(
        impl VerifySymbols for $op {
            fn verify_symbols(self, ir: &Ir, symbols: &mut SymbolTables) -> Verdict {
                verify_mesh(ir, self.id(), self.replica_groups(ir), symbols)
            }
        }
    )*};
}

grouped!(
    AllGatherOp,
    AllReduceOp,
    AllToAllOp,
    CollectiveBroadcastOp,
    ReduceScatterOp
);

/// Whether an `async_start` can run the op.
fn may_be_started(ir: &Ir, op: OpId) -> bool {
    ir.is::<AllGatherOp>(op)
        || ir.is::<AllReduceOp>(op)
        || ir.is::<AllToAllOp>(op)
        || ir.is::<CollectiveBroadcastOp>(op)
        || ir.is::<CollectivePermuteOp>(op)
        || ir.is::<ReduceScatterOp>(op)
        || ir.is::<SliceOp>(op)
        || ir.is::<DynamicSliceOp>(op)
        || ir.is::<DynamicUpdateSliceOp>(op)
}

impl VerifyRegions for AsyncStartOp {
    fn verify_regions(self, ir: &Ir) -> Verdict {
        let mut ops = ir.blocks(self.body(ir)).flat_map(|block| ir.ops(block));
        let (Some(started), Some(last), None) = (ops.next(), ops.next(), ops.next()) else {
            return Err(ir.op_error(self.id(), "needs a region of one op and a return"));
        };
        ensure!(
            ir,
            self,
            may_be_started(ir, started),
            "cannot start a '{}'",
            ir.name(started)
        );
        let future = FutureType::cast(ir, ir.type_of(self.result(ir)));
        let fits = future.map(|future| future.types(ir)) == Some(ir.types_of(ir.operands(last)));
        ensure!(
            ir,
            self,
            fits,
            "needs a future of the types that its region gives"
        );
        Ok(())
    }
}

impl InferTypes for AsyncDoneOp {
    fn infer_types(inputs: &Inputs<'_>) -> Result<Vec<Type>, String> {
        let future = FutureType::cast(inputs.context(), inputs.ty("operand"));
        Ok(future.map_or_else(Vec::new, |future| future.types(inputs.context())))
    }
}
