//! `ods-opt`: reads, verifies, transforms and prints MLIR text, with the shipped dialects.

use std::process::ExitCode;

fn main() -> ExitCode {
    ods_dialects::tool("ods-opt")
        .version(env!("CARGO_PKG_VERSION"))
        .main()
}
