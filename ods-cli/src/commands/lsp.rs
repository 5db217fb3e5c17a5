//! `ods lsp`: runs the language server.

use clap::{Arg, ArgAction, ArgMatches, Command};

use super::Outcome;

pub fn command() -> Command {
    Command::new("lsp")
        .about("Runs a language server for .ods and .mlir files, on standard input and output")
        .arg(
            Arg::new("stdio")
                .long("stdio")
                .help("Changes nothing; some editors pass it to every server")
                .action(ArgAction::SetTrue),
        )
}

pub fn run(_: &ArgMatches) -> Outcome {
    Ok(crate::lsp::serve())
}
