//! Finds and runs LLVM's FileCheck.

use std::env;
use std::ffi::OsString;
use std::io::{self, ErrorKind, Seek, Write};
use std::process::{Command, Output};

const VARIABLE: &str = "FILECHECK";

/// The versions that a distribution may put after the name, as in `FileCheck-22`.
const VERSIONS: std::ops::Range<u32> = 10..60;

pub(super) fn run(arguments: &[String], input: &[u8]) -> io::Result<Output> {
    // With a file, FileCheck may end before it has read all, and nothing waits.
    let mut file = tempfile::tempfile()?;
    file.write_all(input)?;
    file.rewind()?;
    let program = find().ok_or_else(|| {
        let message = format!(
            "FileCheck was not found. It comes with LLVM, as in the packages `llvm-NN-tools` of Debian \
             and `llvm` of Homebrew; put it on the PATH, or name it in the variable {VARIABLE}"
        );
        io::Error::new(ErrorKind::NotFound, message)
    })?;
    let output = Command::new(&program).args(arguments).stdin(file).output();
    output.map_err(|error| io::Error::other(format!("cannot run {}: {error}", program.display())))
}

fn find() -> Option<OsString> {
    env::var_os(VARIABLE).or_else(|| {
        let folders = Vec::from_iter(env::split_paths(&env::var_os("PATH")?));
        let versions = VERSIONS.rev().map(|version| format!("-{version}"));
        [env::consts::EXE_SUFFIX.to_owned()]
            .into_iter()
            .chain(versions)
            .find_map(|suffix| {
                let mut files = folders
                    .iter()
                    .map(|folder| folder.join(format!("FileCheck{suffix}")));
                files.find(|file| file.is_file()).map(Into::into)
            })
    })
}
