//! What passes through rustc: spans, hygiene and the signatures of hooks.
//!
//! `TRYBUILD=overwrite` rewrites the `.stderr` files, which are then reviewed as prose.

#[test]
fn correct_derives_compile() {
    trybuild::TestCases::new().pass("tests/ui/pass/*.rs");
}

#[rustversion::attr(before(1.95), ignore = "older compilers word these errors differently")]
#[test]
fn mistakes_are_reported() {
    trybuild::TestCases::new().compile_fail("tests/ui/fail/*.rs");
}
