//! `ods-opt`: reads, verifies, transforms and prints MLIR text, with the shipped dialects.

use std::process::ExitCode;

use ods_dialects::{arith, cf, func, scf, shape};
use ods_ir::opt::Tool;

fn main() -> ExitCode {
    Tool::new("ods-opt")
        .version(env!("CARGO_PKG_VERSION"))
        .dialect::<arith::Arith>()
        .dialect::<cf::Cf>()
        .dialect::<func::Func>()
        .dialect::<scf::Scf>()
        .dialect::<shape::Shape>()
        // Every TensorFlow graph has ops of `tf`.
        .allow_unregistered_dialect("tf")
        .main()
}
