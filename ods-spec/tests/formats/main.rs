//! Tests of the format checker: what formats compile to, and what authors read when they do not.

mod compiled;
mod misread;
mod mistakes;
mod outline;

use ods_spec::model::Dialect;
use ods_spec::{Diagnostics, Source};

fn check(items: &str) -> Result<Dialect, Diagnostics> {
    ods_spec::check(&Source::new(
        "test.ods",
        format!("dialect test;\n{items}\n"),
    ))
}

/// The whole message for items that have exactly one mistake.
fn diagnose(items: &str) -> String {
    let errors = check(items).expect_err("the format should be refused");
    assert_eq!(errors.iter().count(), 1, "{errors}");
    errors.to_string()
}

/// A test for each name, which compares what the function gives for the text with a snapshot.
macro_rules! snapshots {
    ($function:ident: $($name:ident => $text:expr,)*) => {$(
        #[test]
        fn $name() {
            insta::with_settings!({ omit_expression => true }, {
                insta::assert_snapshot!($function($text));
            });
        }
    )*};
}
use snapshots;
