//! `tile.sum`, an op that is defined in Rust and not in the spec.

use ods_ir::hooks::Fold;
use ods_ir::{Attribute, Folded, Ir, OpId, Type};

use crate::{Tile, fold};

/// Adds up a tensor's elements.
#[derive(ods_ir::Op)]
#[ods(dialect = Tile, traits(TileOp))]
#[ods(inline = "
    operand input: Tensor;
    result total: I32;
    fold;
    format $input attr-dict `:` qualified(type($input));
")]
pub struct SumOp(OpId);

impl Fold for SumOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let values = fold::constant(ir, self.input(ir))?.values(ir);
        let total = values.into_iter().fold(0, i32::wrapping_add);
        Some(Attribute::integer(ir, Type::I32, total.into()).into())
    }
}
