//! The rules about shapes, which the spec cannot state.

use ods_ir::hooks::{TypeConstraint, Verify, VerifyParameters};
use ods_ir::{Context, Diagnostic, Ir, Type};

use crate::{ElementsAttr, MatmulOp, Matrix, Square, TensorType};

/// Each element becomes a value of its own, so tensors have to be small.
const MAX_ELEMENTS: i64 = 256;

impl TensorType {
    /// The number of elements.
    pub fn size(self, ctx: &Context) -> usize {
        self.shape(ctx).iter().product::<i64>() as usize
    }
}

/// The numbers of rows and columns, if `ty` is a matrix.
pub fn matrix_shape(ctx: &Context, ty: Type) -> Option<(usize, usize)> {
    match TensorType::cast(ctx, ty)?.shape(ctx)[..] {
        [rows, columns] => Some((rows as usize, columns as usize)),
        _ => None,
    }
}

impl VerifyParameters for TensorType {
    fn verify(self, ctx: &Context) -> Result<(), String> {
        let shape = self.shape(ctx);
        if shape.iter().any(|&extent| extent < 1) {
            return Err("dimensions must be fixed and positive".into());
        }
        if shape.into_iter().fold(1, i64::saturating_mul) > MAX_ELEMENTS {
            return Err(format!("a tensor has at most {MAX_ELEMENTS} elements"));
        }
        Ok(())
    }
}

impl VerifyParameters for ElementsAttr {
    fn verify(self, ctx: &Context) -> Result<(), String> {
        let tensor = TensorType::cast(ctx, self.ty(ctx)).expect("the spec says so");
        let (wanted, given) = (tensor.size(ctx), self.values(ctx).len());
        if wanted != given {
            return Err(format!("expected {wanted} elements, but got {given}"));
        }
        Ok(())
    }
}

impl TypeConstraint for Matrix {
    fn accepts(ctx: &Context, ty: Type) -> bool {
        matrix_shape(ctx, ty).is_some()
    }
}

impl TypeConstraint for Square {
    fn accepts(ctx: &Context, ty: Type) -> bool {
        matrix_shape(ctx, ty).is_some_and(|(rows, columns)| rows == columns)
    }
}

impl Verify for MatmulOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        let values = [self.lhs(ir), self.rhs(ir), self.output(ir)];
        match values.map(|value| matrix_shape(ir, ir.type_of(value))) {
            [Some((m, k)), Some((l, n)), output] if k == l && output == Some((m, n)) => Ok(()),
            _ => Err(ir.op_error(self.id(), "expects the shapes (MxK, KxN) -> MxN")),
        }
    }
}
