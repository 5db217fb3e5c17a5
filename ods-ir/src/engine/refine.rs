//! Works out an op's result types again, after its operands have changed theirs.

use ods_program::Derivation;

use crate::engine::eval::terms::EvaluateTerm;
use crate::engine::eval::view::View;
use crate::{Ir, OpId};

impl Ir {
    /// Gives the op's results the types that its builder would work out now, and says whether one
    /// changed. Called on each op in order, it is shape inference.
    ///
    /// A result whose type the spec does not derive, or that cannot be made, stays as it is. Nothing
    /// is verified, and the results' users are not changed.
    pub fn infer_result_types(&mut self, op: OpId) -> bool {
        let mut changed = false;
        for step in 0..View::of_op(self, op).layout.inferred.len() {
            let (values, types) = {
                let view = View::of_op(self, op);
                let Derivation { field, term } = &view.layout.inferred[step];
                let values = view.values(*field).to_vec();
                let types = term.types(&view, values.len()).unwrap_or_default();
                (values, types)
            };
            if values.len() == types.len() {
                for (value, ty) in values.into_iter().zip(types) {
                    changed |= self.type_of(value) != ty;
                    self.set_type(value, ty);
                }
            }
        }
        changed
    }
}
