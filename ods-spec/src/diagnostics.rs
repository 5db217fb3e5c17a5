//! The errors of a run as callers see them: with lines and columns, and rendered with their source.
//!
//! Invariant: lines and columns count from 1, columns count characters, and errors are in the
//! order of their places.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::limits::MAX_ERRORS;
use crate::sink::{Report, Sink};
use crate::span::Span;

/// A range of text in a spec.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The name that the [`Source`](crate::Source) gave.
    pub file: String,
    /// The line of the first character.
    pub line: usize,
    /// The column of the first character.
    pub column: usize,
    /// The line and column after the last character.
    pub end: (usize, usize),
}

/// One mistake. It displays with the lines of the spec that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The token that is wrong.
    pub location: Location,
    /// What is wrong.
    pub message: String,
    /// Other places that bear on it.
    pub labels: Vec<(Location, String)>,
    /// How to fix it.
    pub help: Vec<String>,
    rendered: String,
}

/// Every mistake that a run found; at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    truncated: bool,
}

/// A text that spans refer to.
pub(crate) struct Text {
    pub name: String,
    pub text: String,
}

impl Text {
    /// Drops what editors add unseen: a byte order mark and carriage returns.
    pub fn new(name: &str, text: &str) -> Text {
        let text = text
            .strip_prefix('\u{feff}')
            .unwrap_or(text)
            .replace("\r\n", "\n");
        Text {
            name: name.to_owned(),
            text,
        }
    }
}

/// A text with the offset of each of its lines.
struct Lines<'a> {
    source: &'a Text,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    fn new(source: &'a Text) -> Self {
        let starts = source
            .text
            .match_indices('\n')
            .map(|(offset, _)| offset + 1);
        Lines {
            source,
            starts: std::iter::once(0).chain(starts).collect(),
        }
    }

    fn line(&self, offset: u32) -> usize {
        self.starts
            .partition_point(|start| *start <= offset as usize)
    }

    fn position(&self, offset: u32) -> (usize, usize) {
        let line = self.line(offset);
        (
            line,
            self.source.text[self.starts[line - 1]..offset as usize]
                .chars()
                .count()
                + 1,
        )
    }

    fn locate(&self, span: Span) -> Location {
        let (line, column) = self.position(span.start);
        Location {
            file: self.source.name.clone(),
            line,
            column,
            end: self.position(span.end),
        }
    }

    /// The lines that these marks touch. A mark with no label is the primary one.
    fn snippet(
        &self,
        marks: &[(Span, Option<&'a str>)],
    ) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
        let first = marks
            .iter()
            .map(|(span, _)| self.line(span.start))
            .min()
            .unwrap_or(1);
        let last = marks
            .iter()
            .map(|(span, _)| self.line(span.end))
            .max()
            .unwrap_or(1);
        let text = &self.source.text;
        let start = self.starts[first - 1];
        let end = self.starts.get(last).copied().unwrap_or(text.len());
        let annotations = marks.iter().map(|(span, label)| {
            let kind = if label.is_some() {
                AnnotationKind::Context
            } else {
                AnnotationKind::Primary
            };
            kind.span(span.start as usize - start..span.end as usize - start)
                .label(*label)
        });
        Snippet::source(&text[start..end])
            .path(self.source.name.as_str())
            .line_start(first)
            .annotations(annotations)
    }
}

fn render(report: &Report, files: &[Lines<'_>]) -> String {
    let labels = report
        .labels
        .iter()
        .map(|(span, text)| (*span, Some(text.as_str())));
    let mut marks: Vec<_> = std::iter::once((report.span, None)).chain(labels).collect();
    marks.sort_by_key(|(span, _)| (span.file != report.span.file, span.file));
    let snippets = marks
        .chunk_by(|a, b| a.0.file == b.0.file)
        .map(|marks| files[marks[0].0.file as usize].snippet(marks));
    let group = Group::with_title(Level::ERROR.primary_title(&report.message))
        .elements(snippets)
        .elements(report.help.iter().map(|help| Level::HELP.message(help)));
    Renderer::plain().render(&[group])
}

impl Diagnostics {
    /// The errors in the sink, if there are any.
    pub(crate) fn of(mut sink: Sink, texts: &[Text]) -> Result<(), Diagnostics> {
        if sink.reports.is_empty() {
            return Ok(());
        }
        let files: Vec<_> = texts.iter().map(Lines::new).collect();
        let locate = |span: Span| files[span.file as usize].locate(span);
        sink.reports
            .sort_by_key(|report| (report.span.file, report.span.start));
        let list = sink.reports.into_iter().map(|report| Diagnostic {
            rendered: render(&report, &files),
            location: locate(report.span),
            message: report.message,
            labels: report
                .labels
                .into_iter()
                .map(|(span, text)| (locate(span), text))
                .collect(),
            help: report.help,
        });
        Err(Diagnostics {
            list: list.collect(),
            truncated: sink.truncated,
        })
    }

    /// The mistakes, in the order of their places.
    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.list.iter()
    }
}

impl<'a> IntoIterator for &'a Diagnostics {
    type Item = &'a Diagnostic;
    type IntoIter = std::slice::Iter<'a, Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rendered)
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.iter().enumerate() {
            write!(f, "{}{diagnostic}", if index == 0 { "" } else { "\n\n" })?;
        }
        if self.truncated {
            write!(f, "\n\nnote: only {MAX_ERRORS} errors are shown")?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}

impl std::error::Error for Diagnostics {}
