//! Random ops find a `fold` or `canonicalize` hook that breaks its contract.

use ods_ir::rewrite::Rewriter;
use ods_ir::testing::check_random_ops;
use ods_ir::{Attribute, Context, Dialect, Folded, Ir, hooks};

#[derive(ods_ir::Dialect)]
#[ods(inline = "dialect mistyped; op Widen: Pure { operand input: I8; result output: I32; fold; }")]
struct Mistyped;

impl hooks::Fold for WidenOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        Some(self.input(ir).into())
    }
}

#[derive(ods_ir::Dialect)]
#[ods(inline = "dialect secretive; op Mark: Pure { canonicalize; }")]
struct Secretive;

impl hooks::Canonicalize for MarkOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        rewriter.set_attribute(self.id(), "marked", Attribute::UNIT);
        false
    }
}

#[track_caller]
fn assert_reported<D: Dialect>(part: &str) {
    let error = check_random_ops::<D>(&Context::new(), 0..5).unwrap_err();
    assert!(error.to_string().contains(part), "{error}");
}

#[test]
fn a_fold_to_another_type_is_reported() {
    assert_reported::<Mistyped>("its fold hook gave a value of type 'i8'");
}

#[test]
fn an_edit_that_is_denied_is_reported() {
    assert_reported::<Secretive>("changed the IR, and then returned `false`");
}
