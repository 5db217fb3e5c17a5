//! Tests of the spec language through the crate's entry points. Formats have tests of their own.

mod demo;
mod items;
mod limits;
mod lowered;
mod markdown;
mod meaning;
mod model;
mod mutations;
mod numbers;
mod ops;
mod rewrites;
mod syntax;
mod uses;

use ods_spec::model::Dialect;
use ods_spec::{Diagnostics, Source};

const DEMO: &str = include_str!("demo.ods");

fn source(items: &str) -> Source {
    Source::new("t.ods", format!("dialect t;\n{items}"))
}

#[track_caller]
fn accept(items: &str) -> Dialect {
    ods_spec::check(&source(items)).unwrap_or_else(|errors| panic!("{errors}"))
}

#[track_caller]
fn refuse(source: &Source) -> Diagnostics {
    match ods_spec::check(source) {
        Ok(_) => panic!("accepted: {}", source.text),
        Err(errors) => errors,
    }
}

/// The message for each spec, all of which have one mistake and must get one error.
fn diagnose(specs: &[&str]) -> String {
    let rendered = specs.iter().map(|items| {
        let errors = refuse(&source(items));
        assert_eq!(errors.iter().count(), 1, "{errors}");
        errors.to_string()
    });
    rendered.collect::<Vec<_>>().join("\n\n")
}

/// A test for each rule, with a snapshot of what the specs that break it are told.
macro_rules! rules {
    ($($name:ident: [$($spec:expr),+ $(,)?],)*) => {$(
        #[test]
        fn $name() {
            insta::with_settings!({ omit_expression => true }, {
                insta::assert_snapshot!(crate::diagnose(&[$($spec),+]));
            });
        }
    )*};
}
use rules;
