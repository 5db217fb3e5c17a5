//! Holds what a release promises: here the spec language, and in `../api` the public API.
//!
//! After a change that is meant, `INSTA_UPDATE=always cargo test -p ods-compatibility` rewrites the
//! snapshot. A line that its diff removes is a broken promise.

#[cfg(test)]
mod language;

/// A dialect of an outside author, whose generated names are part of the API that `../api` lists.
#[derive(ods_ir::Dialect)]
#[ods(spec = "../dialects/tests/demo/demo.ods")]
pub struct Demo;
