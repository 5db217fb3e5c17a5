//! Finds and runs LLVM's `llvm-tblgen`, the only reader of TableGen that we have.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The `llvm-tblgen-N` on the PATH with the highest `N`, or else a plain `llvm-tblgen`.
pub fn newest_tblgen() -> PathBuf {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path)
        .filter_map(|folder| fs::read_dir(folder).ok())
        .flatten()
        .filter_map(|entry| {
            let path = entry.ok()?.path();
            let version = path.file_stem()?.to_str()?.strip_prefix("llvm-tblgen-")?;
            Some((version.parse::<u32>().ok()?, path))
        })
        // The first of equals wins, as in a shell.
        .min_by_key(|(version, _)| std::cmp::Reverse(*version))
        .map_or_else(|| PathBuf::from("llvm-tblgen"), |(_, path)| path)
}

/// The JSON dump of one file.
pub fn dump_json(tblgen: &Path, file: &Path, includes: &[PathBuf]) -> Result<Vec<u8>, String> {
    let mut command = Command::new(tblgen);
    command.arg("--dump-json");
    for folder in includes {
        command.arg("-I").arg(folder);
    }
    let output = command.arg("--").arg(file).output().map_err(|error| {
        format!(
            "cannot run `{}`: {error}\n\
             help: install LLVM and MLIR (on Debian and Ubuntu, `apt install \
             llvm-22 libmlir-22-dev`), or give its llvm-tblgen with --tblgen",
            tblgen.display()
        )
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    Err(format!(
        "`{}` ({}) failed on {}:\n{}\n\
         help: give MLIR's include folder with -I, and use an llvm-tblgen at least as new as that MLIR",
        tblgen.display(),
        version(tblgen).unwrap_or_else(|| "unknown version".to_owned()),
        file.display(),
        String::from_utf8_lossy(&output.stderr).trim_end(),
    ))
}

/// The line of `--version` that has the number.
fn version(tblgen: &Path) -> Option<String> {
    let output = Command::new(tblgen).arg("--version").output().ok()?;
    let text = String::from_utf8_lossy(&output.stdout);
    let line = text.lines().find(|line| line.contains("version"))?;
    Some(line.trim().to_owned())
}
