//! Runs the `ods` command as a user does.

mod check;
mod doc;
mod flags;
mod fmt;
mod front_page;
mod import;
mod lsp;
mod new;
mod test;
mod threads;
mod uses;

use std::path::Path;
use std::process::Command;

/// How a run ended.
struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

/// The command, in a folder.
fn ods(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ods"));
    command.current_dir(folder).args(arguments);
    command
}

fn run(command: &mut Command) -> Run {
    let output = command.output().unwrap();
    Run {
        status: output.status.code().expect("it exits by itself"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// A new folder with these files.
fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let file = folder.path().join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, text).unwrap();
    }
    folder
}
