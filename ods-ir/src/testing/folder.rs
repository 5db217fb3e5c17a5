//! Runs a folder of `.mlir` files through a tool, and compares what it prints.
//!
//! Invariant: a file passes only if its diagnostics and its output are both as expected, and a
//! folder with no such file fails.

use std::fmt;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use similar::TextDiff;

use super::lit;
use crate::Source;
use crate::opt::{CHUNK_MARKER, Tool};

const UPDATE_VARIABLE: &str = "ODS_UPDATE_EXPECTED";

/// Runs each `NAME.mlir` in `folder` and below through `tool`. `folder` may also be one file.
///
/// A file with `// RUN:` lines is a lit test. Its commands are the tool, by its name, and `not`,
/// `cat`, `diff` and `FileCheck`, which is LLVM's and must be installed. They may be joined by
/// `|`, `&&`, `||` and `;`, be redirected, and use `%s`, `%S`, `%t` and `%T`.
///
/// Any other file runs with `--split-input-file --verify-diagnostics`, so `// -----` separates its cases
/// and `// expected-error {{...}}` states the errors that they must give. A line
/// `// flags: --cse` adds flags, quoted as in a shell.
///
/// The output must equal `NAME.expected`, which a file that has only errors does not need. With
/// `ODS_UPDATE_EXPECTED=1` in the environment, those files are rewritten instead.
///
/// ```no_run
/// use ods_ir::{opt::Tool, testing::check_folder};
///
/// check_folder(&Tool::new("my-opt"), "tests/mlir").unwrap();
/// ```
///
/// # Errors
///
/// Lists every file that fails, with its diagnostics or a diff of its output.
pub fn check_folder(tool: &Tool, folder: impl AsRef<Path>) -> Result<(), FolderError> {
    let folder = folder.as_ref();
    let whole_folder = |reason: String| FolderError(vec![(folder.to_owned(), reason)]);
    let mut files = Vec::new();
    match folder.is_file() {
        true => files.push(folder.to_owned()),
        false => find_files(folder, &mut files).map_err(|error| whole_folder(error.to_string()))?,
    }
    if files.is_empty() {
        return Err(whole_folder("there are no .mlir files here".to_owned()));
    }
    files.sort();
    let update = std::env::var_os(UPDATE_VARIABLE).is_some_and(|value| value == "1");
    let failures: Vec<_> = files
        .into_iter()
        .filter_map(|path| {
            let error = check_file(tool, &path, update).err()?;
            Some((path, error.to_string()))
        })
        .collect();
    if failures.is_empty() {
        Ok(())
    } else {
        Err(FolderError(failures))
    }
}

fn find_files(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if entry.file_type()?.is_dir() {
            find_files(&path, files)?;
        } else if path
            .extension()
            .is_some_and(|extension| extension == "mlir")
        {
            files.push(path);
        }
    }
    Ok(())
}

fn check_file(tool: &Tool, path: &Path, update: bool) -> io::Result<()> {
    // Locations hold only the file's name, so that the output is the same in every checkout.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let source = Source::new(name, fs::read(path)?);
    let (text, expected_path) = (
        String::from_utf8_lossy(source.bytes()),
        path.with_extension("expected"),
    );
    let (directives, own_flags) = (lit::directives(&text), flags_of(&text)?);
    if !directives.is_empty() {
        if !own_flags.is_empty() || expected_path.exists() {
            return Err(io::Error::other(
                "a file with lines for lit or FileCheck cannot also have `// flags:` or a `.expected` file",
            ));
        }
        return lit::check(tool, path, &directives);
    }
    let mut flags = vec![
        "--split-input-file".to_owned(),
        "--verify-diagnostics".to_owned(),
    ];
    flags.extend(own_flags);
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    if !tool.run_source(flags, source, &mut output, &mut errors) {
        return Err(io::Error::other(String::from_utf8_lossy(&errors)));
    }
    let actual = String::from_utf8_lossy(&output);
    let expected = match fs::read_to_string(&expected_path) {
        Ok(text) => text.replace("\r\n", "\n"),
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
        Err(_) if actual.lines().all(|line| line == CHUNK_MARKER) => return Ok(()),
        Err(_) => String::new(),
    };
    // Editors trim the blank line that ends the output.
    let [expected, actual] = [&expected, &*actual].map(|text| format!("{}\n", text.trim_end()));
    if expected == actual {
        return Ok(());
    }
    if update {
        return fs::write(expected_path, actual);
    }
    let diff = TextDiff::from_lines(&expected, &actual);
    Err(io::Error::other(format!(
        "the output differs; set {UPDATE_VARIABLE}=1 to accept it\n{}",
        diff.unified_diff()
            .header(&expected_path.to_string_lossy(), "actual")
    )))
}

fn flags_of(text: &str) -> io::Result<Vec<String>> {
    let mut flags = Vec::new();
    for line in text.lines() {
        if let Some(words) = line.trim().strip_prefix("// flags:") {
            let unclosed = || io::Error::other(format!("a quote is not closed in `{line}`"));
            flags.extend(shlex::split(words).ok_or_else(unclosed)?);
        }
    }
    Ok(flags)
}

/// The files that failed in [`check_folder`], and why.
pub struct FolderError(Vec<(PathBuf, String)>);

impl fmt::Display for FolderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(path, reason)| {
            write!(f, "\nFAILED {}\n{}\n", path.display(), reason.trim_end())
        })
    }
}

// The same as `Display`, because `unwrap` and a failing test show this one.
impl fmt::Debug for FolderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for FolderError {}
