//! `ods`: the command that works on specs.
//!
//! This package installs it with `ods-opt`, which reads, verifies, transforms and prints MLIR text.
//! Given this `calc.ods`,
//!
//! ```text
//! dialect calc;
//! op Halt: Terminater;
//! ```
//!
//! `ods check` says what is wrong, without compiling anything:
//!
//! ```console
//! $ ods check calc.ods
//! error: unknown trait `Terminater`
//!  --> calc.ods:2:10
//!   |
//! 2 | op Halt: Terminater;
//!   |          ^^^^^^^^^^
//!   |
//!   = help: did you mean `Terminator`?
//! ```
//!
//! `ods new NAME` makes a crate for a dialect, `ods test` tests a spec with no crate, `ods doc`
//! writes its reference, `ods fmt` formats it, and `ods import` brings one across from TableGen.
//! `ods lsp` is a language server for specs and for their IR.
//!
//! Invariant: it exits with 0 on success, 1 when the input is wrong and 2 when the command line is.

mod commands;
mod doc;
mod fmt;
mod import;
mod loader;
mod lsp;
mod new;
mod outline;
mod project;
mod specs;

use std::io::Write;
use std::process::ExitCode;

use clap::Command;

fn main() -> ExitCode {
    let arguments = Command::new("ods")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Works on the specs of MLIR dialects")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands(commands::ALL.iter().map(|(command, _)| command()))
        .get_matches();
    let (name, arguments) = arguments.subcommand().expect("a subcommand is required");
    let mut all = commands::ALL.iter();
    let (_, run) = all
        .find(|(command, _)| command().get_name() == name)
        .expect("clap knows the name");
    run(arguments).unwrap_or_else(|message| {
        // If standard error is closed, the status is all that is left to say.
        let _ = writeln!(std::io::stderr(), "error: {message}");
        ExitCode::FAILURE
    })
}
