//! Says which divisions cannot trap, and so may be hoisted.

use ods_ir::hooks::Speculate;
use ods_ir::{Ir, Value};

use super::{CeilDivSIOp, CeilDivUIOp, DivSIOp, DivUIOp, FloorDivSIOp, RemSIOp, RemUIOp};

/// Whether the divisor is one constant, which is not zero, nor the -1 at which a signed quotient
/// can overflow.
fn is_safe(ir: &Ir, divisor: Value, is_signed: bool) -> bool {
    let scalar = ir
        .constant(divisor)
        .and_then(|constant| match constant.as_dense_elements(ir) {
            Some(elements) => elements.get(ir, 0).filter(|_| elements.is_splat()),
            None => Some(constant),
        });
    let number = scalar.and_then(|scalar| scalar.as_integer(ir));
    number.is_some_and(|number| !(number.is_zero() || is_signed && number.is_all_ones()))
}

macro_rules! divisions {
    ($is_signed:literal: $($op:ident),*) => {$(
        impl Speculate for $op {
            fn is_speculatable(self, ir: &Ir) -> bool {
                is_safe(ir, self.rhs(ir), $is_signed)
            }
        }
    )*};
}

divisions!(true: DivSIOp, CeilDivSIOp, FloorDivSIOp, RemSIOp);
divisions!(false: DivUIOp, CeilDivUIOp, RemUIOp);
