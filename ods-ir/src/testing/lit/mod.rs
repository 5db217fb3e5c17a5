//! Runs the `// RUN:` lines of a file as lit does, with the tool in this process.
//!
//! Invariant: a command that cannot be run fails the test, also under `not`, and so do checks
//! that no command looks at.

mod directives;
mod file_check;
mod script;

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

pub(super) use directives::directives;
use directives::{CONDITIONS, Directive};
use script::{Command, Paths, Pipeline, Target, When};
use similar::TextDiff;

use crate::opt::Tool;

/// Runs the file at `path`, which has these `directives`.
pub(super) fn check(tool: &Tool, path: &Path, directives: &[Directive<'_>]) -> io::Result<()> {
    let at = |line: usize, problem: &dyn std::fmt::Display| {
        io::Error::other(format!("line {line}: {problem}"))
    };
    if let Some(Directive { line, word, .. }) =
        directives.iter().find(|it| CONDITIONS.contains(&it.word))
    {
        return Err(at(*line, &format_args!("lit's `{word}:` is not supported")));
    }
    let (file, scratch) = (std::path::absolute(path)?, tempfile::tempdir()?);
    let paths = Paths {
        file: &file,
        scratch: scratch.path(),
    };
    let mut shell = Shell {
        tool,
        log: Vec::new(),
        has_checked: false,
    };
    let mut runs = directives
        .iter()
        .filter(|directive| directive.word == "RUN");
    while let Some(&Directive { line, text, .. }) = runs.next() {
        let mut text = text.to_owned();
        while let Some(start) = text.strip_suffix('\\') {
            let next = runs
                .next()
                .ok_or_else(|| at(line, &"no `RUN:` line follows the `\\`"))?;
            text = format!("{start} {}", next.text);
        }
        let pipelines = script::parse(&text, &paths).map_err(io::Error::other);
        let problem = match pipelines.and_then(|pipelines| shell.run_line(&pipelines)) {
            Ok(true) => continue,
            Ok(false) => String::from_utf8_lossy(&shell.log).into_owned(),
            Err(error) => error.to_string(),
        };
        return Err(at(line, &format_args!("{text}\n{problem}")));
    }
    match directives.iter().find(|directive| directive.word != "RUN") {
        Some(check) if !shell.has_checked => Err(at(
            check.line,
            &"this is for FileCheck, but no `// RUN:` line runs that",
        )),
        _ => Ok(()),
    }
}

struct Shell<'a> {
    tool: &'a Tool,
    /// What the commands of the current line have said.
    log: Vec<u8>,
    has_checked: bool,
}

/// A buffer that may take both streams of a command, in the order in which they are written.
#[derive(Default)]
struct Stream(Mutex<Vec<u8>>);

impl Write for &Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Shell<'_> {
    /// This and the functions below say whether the commands succeeded, or why they could not run.
    fn run_line(&mut self, pipelines: &[Pipeline]) -> io::Result<bool> {
        self.log.clear();
        let mut succeeded = true;
        for Pipeline { when, commands } in pipelines {
            if *when == When::Always || succeeded == (*when == When::AfterSuccess) {
                let mut pipe = Vec::new();
                succeeded = true;
                for command in commands {
                    succeeded &= self.run_command(command, &mut pipe)?;
                }
                self.log.extend(pipe.iter().filter(|_| !succeeded));
            }
        }
        Ok(succeeded)
    }

    /// Takes its input from `pipe`, and leaves its output there.
    fn run_command(&mut self, command: &Command, pipe: &mut Vec<u8>) -> io::Result<bool> {
        let piped = std::mem::take(pipe);
        let input = command.input.as_deref().map_or(Ok(piped), read)?;
        let (output, errors) = (Stream::default(), Stream::default());
        let is_joined = command.errors.as_ref() == Some(&command.output);
        let streams = (&output, if is_joined { &output } else { &errors });
        let succeeded = self.run_words(&command.words, &input, streams)?;

        for (target, stream) in [
            (Some(&command.output), output),
            (command.errors.as_ref().filter(|_| !is_joined), errors),
        ] {
            let bytes = stream
                .0
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner);
            let (path, keeps) = match target {
                None => {
                    self.log.extend(bytes);
                    continue;
                }
                Some(Target::Pipe) => {
                    pipe.extend(bytes);
                    continue;
                }
                Some(Target::File(path)) => (path, false),
                Some(Target::EndOfFile(path)) => (path, true),
            };
            if path != "/dev/null" {
                let mut options = fs::File::options();
                let file = options
                    .create(true)
                    .write(true)
                    .append(keeps)
                    .truncate(!keeps)
                    .open(path);
                file.and_then(|mut file| file.write_all(&bytes))
                    .map_err(|error| of_file(path, &error))?;
            }
        }
        if !succeeded {
            writeln!(self.log, "`{}` failed", command.words.join(" "))?;
        }
        Ok(succeeded)
    }

    fn run_words(
        &mut self,
        words: &[String],
        input: &[u8],
        (mut output, mut errors): (&Stream, &Stream),
    ) -> io::Result<bool> {
        let (name, arguments) = words
            .split_first()
            .ok_or(io::Error::other("expected a command"))?;
        let contents = |path: &String| {
            if path == "-" {
                Ok(input.to_vec())
            } else {
                read(path)
            }
        };
        match (name.as_str(), arguments) {
            _ if self.tool.is_called(name) => {
                Ok(self.tool.run(arguments, input, output, errors) == ExitCode::SUCCESS)
            }
            ("not", _) => Ok(!self.run_words(arguments, input, (output, errors))?),
            ("FileCheck", _) => {
                let done = file_check::run(arguments, input)?;
                self.has_checked = true;
                output.write_all(&done.stdout)?;
                errors
                    .write_all(&done.stderr)
                    .map(|()| done.status.success())
            }
            ("cat", []) => output.write_all(input).map(|()| true),
            ("cat", files) => {
                files
                    .iter()
                    .try_for_each(|path| output.write_all(&contents(path)?))?;
                Ok(true)
            }
            ("diff", [flags @ .., old, new]) if flags.iter().all(|flag| flag == "-u") => {
                let (old, new) = (contents(old)?, contents(new)?);
                let texts = [&old, &new].map(|bytes| String::from_utf8_lossy(bytes));
                write!(
                    output,
                    "{}",
                    TextDiff::from_lines(&texts[0], &texts[1]).unified_diff()
                )?;
                Ok(old == new)
            }
            _ => Err(io::Error::other(format!(
                "cannot run `{name}`; the commands are `{}`, `FileCheck`, `not`, `cat` and `diff A B`",
                self.tool.name()
            ))),
        }
    }
}

fn read(path: &str) -> io::Result<Vec<u8>> {
    fs::read(path).map_err(|error| of_file(path, &error))
}

fn of_file(path: &str, error: &io::Error) -> io::Error {
    io::Error::other(format!("cannot use '{path}': {error}"))
}
