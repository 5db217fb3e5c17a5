//! Holds the public API to its snapshots.
//!
//! Stable rustdoc has no output for programs, so the API is read from the sources.

mod derives;
mod listing;
mod macros;
mod names;
mod signatures;
mod sources;

use crate::in_checkout;
use sources::Sources;

/// The listing of the last of these crates, each a name and its root file.
fn api(crates: &[(&str, &str)]) -> String {
    let mut sources = Sources::default();
    for (name, root) in crates {
        sources.add_crate(name, &in_checkout(root));
    }
    derives::expand(&mut sources);
    listing::of(&sources, crates[crates.len() - 1].0)
}

const IR: (&str, &str) = ("ods_ir", "ods-ir/src/lib.rs");
const DIALECTS: (&str, &str) = ("ods_dialects", "dialects/src/lib.rs");

#[test]
fn ods_ir() {
    insta::assert_snapshot!(api(&[IR]));
}

#[test]
fn ods_dialects() {
    insta::assert_snapshot!(api(&[IR, DIALECTS]));
}

#[test]
fn demo() {
    insta::assert_snapshot!(api(&[
        IR,
        DIALECTS,
        ("demo", "dialects/tests/demo/main.rs")
    ]));
}
