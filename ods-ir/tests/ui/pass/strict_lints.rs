//! Generated code passes the strictest lints of rustc.
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, missing_debug_implementations, missing_copy_implementations)]
#![deny(unused_qualifications, unused_results, rust_2018_idioms, unreachable_pub)]

/// A dialect whose spec has no comments.
#[derive(Clone, Copy, Debug, ods_ir::Dialect)]
#[ods(spec = "beside.ods")]
pub struct Beside;

fn main() {}
