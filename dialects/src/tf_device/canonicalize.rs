//! Keeps values that only pass through a `launch` or a `cluster` out of it.
//!
//! Invariant: an op whose results and returned values differ in number is left alone. The verifier
//! allows such ops.

use ods_ir::hooks::Canonicalize;
use ods_ir::rewrite::Rewriter;
use ods_ir::{Builder, Ir, Value};

use super::structure::{block, returned, terminator};
use super::{ClusterOp, LaunchOp, ReturnOp};
use crate::tf_executor::edit::require_inlinable;
use crate::tf_type::StringType;

impl Canonicalize for LaunchOp {
    /// A launch that runs nothing is the values that it returns.
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let body = self.body(rewriter);
        let values = returned(rewriter, body).to_vec();
        if rewriter
            .previous_op(terminator(rewriter, body).id())
            .is_some()
            || values.len() != self.results(rewriter).len()
            || require_inlinable(rewriter, self.id()).is_err()
        {
            return false;
        }
        rewriter.replace_op(self.id(), &values);
        true
    }
}

impl Canonicalize for ClusterOp {
    /// Strings cannot be compiled, so those that only pass through go around the cluster.
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        let (results, values) = (
            self.results(rewriter),
            returned(rewriter, self.body(rewriter)),
        );
        let pairs = results.iter().copied().zip(values.iter().copied());
        let (bypassed, kept): (Vec<_>, Vec<_>) =
            pairs.partition(|&(result, value)| self.passes_string(rewriter, result, value));
        if bypassed.is_empty() || results.len() != values.len() {
            return false;
        }
        let (results, values): (Vec<_>, Vec<_>) = kept.into_iter().unzip();

        let builder = &mut Builder::before(rewriter, self.id());
        let types = builder.types_of(&values);
        let cluster = ClusterOp::new(builder, &types);
        let (policy, attributes) = (
            self.policy_attr(builder),
            builder.discardable_attributes(self.id()),
        );
        cluster.set_policy_attr(builder, policy);
        builder.set_discardable_attributes(cluster.id(), attributes);

        let (old_body, body) = (self.body(builder), cluster.body(builder));
        let (unused_block, old_return) = (block(builder, body), terminator(builder, old_body).id());
        builder.erase_block(unused_block);
        builder.move_blocks(old_body, body);
        ReturnOp::new(&mut Builder::before(builder, old_return), &values);
        builder.erase_op(old_return);

        let moved = results.into_iter().zip(cluster.results(builder).to_vec());
        for (old, new) in bypassed.into_iter().chain(moved) {
            builder.replace_all_uses(old, new);
        }
        builder.erase_op(self.id());
        true
    }
}

impl ClusterOp {
    /// Whether `result` is only a string from outside, which no variable is assigned from.
    fn passes_string(self, ir: &Ir, result: Value, value: Value) -> bool {
        let ty = ir.type_of(value);
        StringType::cast(ir, ty.element_type(ir).unwrap_or(ty)).is_some()
            && !ir.is_defined_in(value, self.body(ir))
            && ir.defining_op(value) != Some(self.id())
            && ir
                .users(result)
                .all(|user| ir.name(user) != "tf.AssignVariableOp")
    }
}
