//! The server's answers about a file of IR.
//!
//! Invariant: what only a Rust hook or a pass could decide is "not checked", and never an error.

mod chunk;
mod dialects;
mod navigate;
mod read;

use std::ops::Range;

use lsp_types::{DiagnosticSeverity, Location};
use ods_ir::{Diagnostic, Diagnostics, Severity};

use self::chunk::{Chunk, chunks};
use self::dialects::Dialects;
pub use self::navigate::{definition, hover};
use self::read::{Reading, read};
use super::positions::Lines;
use super::problems::Problem;
use super::workspace::{Document, Workspace};

/// The flags of a test that give no diagnostic which the server lacks.
const PLAIN_FLAGS: [&str; 6] = [
    "split-input-file",
    "verify-diagnostics",
    "allow-unregistered-dialect",
    "mlir-",
    "ods-",
    "check-prefix",
];

struct Checker<'a> {
    document: &'a Document,
    lines: &'a Lines<'a>,
    dialects: Dialects,
    runs_passes: bool,
    problems: Vec<Problem>,
}

/// The parser's and the verifier's errors in each chunk, less those that comments expect.
pub fn problems(workspace: &Workspace, document: &Document) -> Vec<Problem> {
    let lines = Lines::new(&document.text);
    let chunks = chunks(document, &lines);
    let mut checker = Checker {
        document,
        lines: &lines,
        dialects: Dialects::of(workspace, document, &chunks),
        runs_passes: runs_passes(&document.text),
        problems: Vec::new(),
    };
    chunks.iter().for_each(|chunk| checker.check(chunk));
    checker.problems
}

/// Whether a `// flags:` or `// RUN:` line may name a pass.
fn runs_passes(text: &str) -> bool {
    let commands = text.lines().filter_map(|line| {
        let comment = line.trim_start().strip_prefix("//")?.trim_start();
        comment
            .strip_prefix("flags:")
            .or_else(|| comment.strip_prefix("RUN:"))
    });
    let flags = commands
        .flat_map(str::split_whitespace)
        .filter(|word| word.starts_with('-'));
    let mut names = flags.map(|flag| flag.trim_start_matches('-'));
    names.any(|name| !name.is_empty() && !PLAIN_FLAGS.iter().any(|plain| name.starts_with(plain)))
}

/// The errors of a reading, and whether they are all that parsing and verifying could give.
fn errors_of(reading: &Reading, chunk: &Chunk<'_>) -> (Diagnostics, bool) {
    let errors = match &reading.outcome {
        Err(_) if reading.excuse.is_some() => return (Diagnostics::new(), false),
        Err(errors) => errors.clone(),
        Ok(_) if reading.skipped.iter().any(|op| op.bears_on_others(chunk)) => Diagnostics::new(),
        Ok((ir, module)) => ir.verify(*module).err().unwrap_or_default(),
    };
    (errors, reading.skipped.is_empty())
}

impl Checker<'_> {
    fn check(&mut self, chunk: &Chunk<'_>) {
        let reading = read(&self.dialects, chunk, self.lines, true);
        for op in &reading.skipped {
            let name = &chunk.tokens[op.tokens.start];
            self.not_checked(name.offsets(), &format!("`{}`", name.name().1), &op.reason);
        }
        if let (Err(errors), Some(reason)) = (&reading.outcome, &reading.excuse) {
            let place = errors.first().and_then(|error| self.place(error, chunk));
            self.not_checked(place.unwrap_or(start_of(chunk)), "the rest", reason);
        }
        let (mut errors, is_complete) = errors_of(&reading, chunk);
        if chunk.text.contains("expected-") {
            return self.compare(chunk, &errors, is_complete);
        }
        // An error at a `loc(...)` is in another file, and the user is in this one.
        if reading.outcome.is_ok()
            && !errors.is_empty()
            && chunk.trailing_locations().next().is_some()
        {
            let plain = read(&self.dialects, chunk, self.lines, false);
            let (located, _) = errors_of(&plain, chunk);
            if plain.outcome.is_ok() && !located.is_empty() {
                errors = located;
            }
        }
        errors.iter().for_each(|error| self.report(error, chunk));
    }

    fn compare(&mut self, chunk: &Chunk<'_>, errors: &Diagnostics, is_complete: bool) {
        let mut named = dialects::named_in(chunk);
        let is_doubtful = |name| {
            self.dialects
                .lenient
                .iter()
                .chain(&self.dialects.broken)
                .any(|it| it == name)
        };
        let may_be_met = self.runs_passes || !is_complete || named.any(is_doubtful);
        for difference in
            &ods_ir::testing::compare_with_expected(&chunk.source, errors, &self.dialects.context)
        {
            let is_behind = |error: &&Diagnostic| {
                error.position() == difference.position()
                    && difference.message().ends_with(error.message())
            };
            if may_be_met && difference.message().ends_with("was not produced") {
                let place = self.place(difference, chunk).unwrap_or(start_of(chunk));
                self.not_checked(
                    place,
                    "this expectation",
                    "a Rust hook or a pass may meet it",
                );
            } else {
                self.report(errors.iter().find(is_behind).unwrap_or(difference), chunk);
            }
        }
    }

    fn not_checked(&mut self, place: Range<usize>, what: &str, reason: &str) {
        let (range, message) = (
            self.lines.range(place),
            format!("{what} is not checked: {reason}"),
        );
        self.problems.push(Problem::new(
            DiagnosticSeverity::INFORMATION,
            range,
            message,
        ));
    }

    /// The token at a diagnostic or, in a comment, the rest of its line.
    fn place(&self, diagnostic: &Diagnostic, chunk: &Chunk<'_>) -> Option<Range<usize>> {
        let position = diagnostic
            .position()
            .filter(|at| at.file == self.document.name && at.line > 0)?;
        let offset = self.lines.offset_in_ir(position.line, position.column);
        let token = chunk.token_at(offset).map(|at| chunk.tokens[at].offsets());
        let token = token.filter(|token| token.contains(&offset));
        Some(offset..token.map_or(self.lines.own_line(position.line).end, |token| token.end))
    }

    fn report(&mut self, error: &Diagnostic, chunk: &Chunk<'_>) {
        let severity = match error.severity() {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            _ => DiagnosticSeverity::INFORMATION,
        };
        let place = self.place(error, chunk);
        let range = self.lines.range(place.clone().unwrap_or(start_of(chunk)));
        let mut problem = Problem::new(severity, range, error.message().to_owned());
        if let Some((place, position)) = place.zip(error.position()) {
            let rest = place.start..self.lines.own_line(position.line).end.max(place.end);
            problem.find_fix(&self.document.text, self.lines, rest, ".");
        }
        for note in error.callers().iter().chain(error.notes()) {
            let range = self
                .place(note, chunk)
                .map_or(range, |place| self.lines.range(place));
            problem.relate(
                Location::new(self.document.uri.clone(), range),
                note.message(),
            );
        }
        self.problems.push(problem);
    }
}

/// Where an error with no place in the file is shown.
fn start_of(chunk: &Chunk<'_>) -> Range<usize> {
    chunk
        .tokens
        .first()
        .map_or(chunk.start..chunk.start, |token| token.offsets())
}
