//! The `builtin` dialect, which every context has.

use crate::hooks::{Fold, Verify};
use crate::{BlockId, Diagnostic, Folded, Ir};

/// The dialect of `builtin.module`.
#[derive(Clone, Copy, Debug, crate::Dialect)]
#[ods(spec = "src/builtin/builtin.ods", local_hooks)]
pub struct Builtin;

impl ModuleOp {
    /// The block that holds the module's ops. Only an invalid module has none.
    pub fn body(self, ir: &Ir) -> Option<BlockId> {
        ir.entry_block(self.body_region(ir))
    }
}

impl Verify for ModuleOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        let entries = ir.discardable_attributes(self.id()).as_dictionary(ir);
        let mut names = entries
            .into_iter()
            .flatten()
            .map(|entry| entry.name.as_str(ir));
        names
            .find(|name| !name.contains('.'))
            .map_or(Ok(()), |name| {
                let message = format!(
                    "can only contain attributes with dialect-prefixed names, found: '{name}'"
                );
                Err(ir.op_error(self.id(), message))
            })
    }
}

impl Verify for UnrealizedConversionCastOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        if self.outputs(ir).is_empty() {
            return Err(ir.op_error(self.id(), "expected at least one result for cast operation"));
        }
        Ok(())
    }
}

impl Fold for UnrealizedConversionCastOp {
    /// A cast that changes nothing, or that undoes the one before it.
    fn fold(self, ir: &Ir) -> Option<Folded> {
        let (inputs, wanted) = (self.inputs(ir), ir.types_of(self.outputs(ir)));
        let undone = || {
            let earlier = ir.cast::<Self>(ir.defining_op(*inputs.first()?)?)?;
            (earlier.outputs(ir) == inputs).then(|| earlier.inputs(ir))
        };
        let mut candidates = Some(inputs).into_iter().chain(undone());
        let values = candidates.find(|values| ir.types_of(values) == wanted)?;
        Some(values.iter().copied().collect())
    }
}
