//! The `arith` dialect: arithmetic on integers and floats.
//!
//! Invariant: a fold gives exactly what the op would compute, and nothing where that is undefined.
//! `index` computes in 64 bits.

mod constant;
mod fold_casts;
mod fold_choices;
mod fold_floats;
mod fold_integers;
mod rules;
mod speculate;
mod verify;

use ods_ir::hooks::NameValues;
use ods_ir::{Ir, Names, Signedness, Type};

/// The `arith` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/arith/arith.ods", local_hooks)]
pub struct Arith;

/// The type of the elements of a shaped type, or a scalar type itself.
fn element(ir: &Ir, ty: Type) -> Type {
    ty.element_type(ir)
        .filter(|_| ty.is_shaped(ir))
        .unwrap_or(ty)
}

impl NameValues for ConstantOp {
    fn name_values(self, ir: &Ir, names: &mut Names) {
        let (value, result) = (self.value(ir), self.result(ir));
        match (value.as_integer(ir), ir.type_of(result)) {
            (None, _) => names.set(result, "cst"),
            (Some(integer), Type::I1) => names.set(result, !integer.is_zero()),
            (Some(integer), Type::INDEX) => names.set(result, format_args!("c{integer}")),
            (Some(integer), ty) => match ty.as_integer(ir) {
                Some((width, Signedness::Signless)) => {
                    names.set(result, format_args!("c{integer}_i{width}"))
                }
                _ => names.set(result, format_args!("c{integer}_{}", ty.display(ir))),
            },
        }
    }
}

impl NameValues for MulIOp {
    /// A constant times `vector.vscale` is the length of a scalable vector: `%c4_vscale`.
    fn name_values(self, ir: &Ir, names: &mut Names) {
        if ir.type_of(self.result(ir)) != Type::INDEX {
            return;
        }
        for (factor, scale) in [(self.lhs(ir), self.rhs(ir)), (self.rhs(ir), self.lhs(ir))] {
            if ir
                .defining_op(scale)
                .is_some_and(|op| ir.name(op) == "vector.vscale")
                && let Some(factor) = ir.constant(factor).and_then(|factor| factor.as_i64(ir))
            {
                names.set(self.result(ir), format_args!("c{factor}_vscale"));
            }
        }
    }
}
