//! Reads any text as a spec.
//!
//! Invariant: nothing panics, and a spec that is refused gets a message.

#![no_main]

use ods_spec::Source;

/// What every `use` resolves to.
const USED: &str = include_str!("../../ods-ir/tests/language/frozen/base.ods");

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut source = Source::new("input.ods", text);
    for path in ods_spec::used_paths(text) {
        source
            .uses
            .push((path, Source::new("base.ods", USED).into()));
    }
    if let Err(errors) = ods_spec::check(&source) {
        assert!(errors.to_string().contains("error"));
        ods_spec::outline(&source);
    }
});
