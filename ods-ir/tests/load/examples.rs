//! The examples in a spec's doc comments.

use ods_ir::testing::check_examples;

fn check(docs: &str) -> Result<(usize, usize), String> {
    let ops = "op A { attr n: I32Attr; result r: I32; format $n attr-dict; fold; }
        op B { attr n: I32Attr; format custom<N>($n) attr-dict; }";
    let context = crate::dialect(&format!("{docs}\n{ops}")).unwrap();
    let examples = check_examples("d", "d.ods", &context).map_err(|errors| errors.to_string())?;
    Ok((examples.passed, examples.skipped))
}

#[test]
fn only_blocks_of_mlir_are_run() {
    let docs = "/// ```mlir\n/// d.a 1\n/// ```\n/// ```mlir,ignore\n/// d.a ...\n/// ```\n/// ```text\n/// ?\n/// ```";
    assert_eq!(check(docs), Ok((1, 0)));
}

#[test]
fn an_example_that_needs_a_hook_is_skipped() {
    assert_eq!(
        check("/// ```mlir\n/// d.b 1\n/// ```\n/// ~~~mlir\n/// d.a 1 // = 1\n/// ~~~"),
        Ok((0, 2))
    );
}

#[test]
fn each_failure_points_into_the_spec() {
    let docs = "/// ```mlir\n/// d.a 1\n/// d.a x\n/// ```\n  /// ```mlir\n  /// \"d.a\"() : () -> i32\n  /// ```";
    insta::assert_snapshot!(check(docs).unwrap_err());
}

mod folding {
    #[derive(ods_ir::Dialect)]
    #[ods(inline = "dialect d;
        /// ```mlir
        /// d.one // = 1
        /// ```
        /// ```mlir
        /// d.one // = 2
        /// ```
        op One { result r: I32; format attr-dict; fold; }")]
    pub(super) struct Folding;

    impl ods_ir::hooks::Fold for OneOp {
        fn fold(self, ir: &ods_ir::Ir) -> Option<ods_ir::Folded> {
            Some(ods_ir::Attribute::parse(ir, "1 : i32").ok()?.into())
        }
    }
}

#[test]
fn a_fold_must_give_what_the_example_says() {
    let mut context = ods_ir::Context::new();
    context.register::<folding::Folding>();
    let errors = check_examples("d", "d.ods", &context).unwrap_err();
    let messages: Vec<_> = errors.iter().map(|error| error.message()).collect();
    assert_eq!(messages, ["'d.one' op folds to 1 : i32, but should give 2"]);
}
