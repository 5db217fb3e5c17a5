//! The subcommands, one in each file, and how they write their output.

mod check;
mod doc;
mod fmt;
mod import;
mod lsp;
mod new;
mod test;

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{ArgMatches, Command};

/// How a subcommand ends: with a status, or with a message to print after `error: `.
pub type Outcome = Result<ExitCode, String>;

/// A subcommand: its command line, and what runs it.
type Subcommand = (fn() -> Command, fn(&ArgMatches) -> Outcome);

/// Every subcommand, in the order of `--help`.
pub const ALL: &[Subcommand] = &[
    (new::command, new::run),
    (check::command, check::run),
    (test::command, test::run),
    (fmt::command, fmt::run),
    (doc::command, doc::run),
    (import::command, import::run),
    (lsp::command, lsp::run),
];

/// Writes to standard output. A reader that has seen enough is no error.
fn write_stdout(text: &str) -> Result<(), String> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write to standard output: {error}"))
        }
        _ => Ok(()),
    }
}

/// Writes to standard error, where a failure cannot be reported.
fn write_stderr(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// Replaces a file with all of `text`, or leaves it as it was.
fn write_file(path: &Path, text: &str) -> Result<(), String> {
    let replace = || {
        // A rename would put a plain file in the place of a device or a link.
        if path.symlink_metadata().is_ok_and(|old| !old.is_file()) {
            return std::fs::write(path, text);
        }
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty());
        let mut file = tempfile::Builder::new()
            .make_in(folder.unwrap_or(Path::new(".")), |name| {
                std::fs::File::create_new(name)
            })?;
        file.write_all(text.as_bytes())?;
        if let Ok(old) = path.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.persist(path).map(drop).map_err(io::Error::from)
    };
    replace().map_err(|error| format!("cannot write {}: {error}", path.display()))
}
