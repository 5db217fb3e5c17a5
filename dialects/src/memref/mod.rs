//! The `memref` dialect: buffers, and views of them.

pub(crate) mod dma;
pub(crate) mod layout;
mod verify;
mod views;

use ods_ir::hooks::{Fold, Speculate};
use ods_ir::{Folded, Ir, Type};

use crate::reshaping::{asked_size, fold_dim};

/// The `memref` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/memref/memref.ods", local_hooks)]
pub struct MemRef;

impl AtomicKind {
    /// Whether values of this type can be combined so.
    pub fn accepts(self, ir: &Ir, ty: Type) -> bool {
        use AtomicKind::{Addf, Assign, Maximumf, Maxnumf, Minimumf, Minnumf, Mulf};
        match self {
            Assign => true,
            Addf | Mulf | Maximumf | Minimumf | Maxnumf | Minnumf => ty.as_float(ir).is_some(),
            _ => ty.as_integer(ir).is_some(),
        }
    }
}

impl Fold for DimOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        fold_dim(ir, self.source(ir), self.index(ir))
    }
}

impl Speculate for DimOp {
    fn is_speculatable(self, ir: &Ir) -> bool {
        asked_size(ir, self.source(ir), self.index(ir)).is_some()
    }
}
