//! Tests that show any change to the public API, the generated names or the spec language.
//!
//! After a change that is meant, `INSTA_UPDATE=always cargo test -p ods-compatibility` rewrites the
//! snapshots. A line that their diff removes is a broken promise.

#![cfg(test)]

mod api;
mod language;

// A proc-macro crate exports nothing but macros, so its emitter is compiled here again.
#[allow(
    dead_code,
    unused_imports,
    reason = "only whole, correct dialects are emitted"
)]
#[path = "../../ods-macros/src/emit/mod.rs"]
mod emit;
#[allow(dead_code, reason = "only whole, correct dialects are emitted")]
#[path = "../../ods-macros/src/options.rs"]
mod options;

use std::path::{Path, PathBuf};

/// A file of the repository.
fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn read(path: &Path) -> String {
    let text = std::fs::read_to_string(path);
    text.unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}
