//! What passes through rustc: spans, hygiene and the signatures of hooks.
//!
//! `TRYBUILD=overwrite` rewrites the `.stderr` files, which are then reviewed as prose.

#[test]
fn derives() {
    let cases = trybuild::TestCases::new();
    cases.pass("tests/ui/pass/*.rs");
    cases.compile_fail("tests/ui/fail/*.rs");
}
