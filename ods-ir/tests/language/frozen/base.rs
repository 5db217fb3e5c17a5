//! The dialect that `every` uses, and its hooks.

use ods_ir::hooks::{Predicate, TypeConstraint};
use ods_ir::{Context, Diagnostic, Ir, OpId, Type};

#[derive(ods_ir::Dialect)]
#[ods(spec = "base.ods")]
pub(crate) struct Base;

pub(crate) trait Costed {
    fn cost(&self, ir: &Ir) -> u32;
}

impl TypeConstraint for Narrow {
    fn accepts(ctx: &Context, ty: Type) -> bool {
        ty.bit_width(ctx) <= Some(16)
    }
}

impl Predicate for Wider {
    fn holds(self, ir: &Ir, op: OpId) -> Result<bool, Diagnostic> {
        let width = |value| i64::from(ir.type_of(value).bit_width(ir).unwrap_or(0));
        if width(self.to) < width(self.from) {
            return Err(ir.op_error(op, format_args!("shrinks {}", self.what)));
        }
        Ok(width(self.to) >= width(self.from) + self.by)
    }
}
