//! Collects the errors of one run, each at its own span.
//!
//! Invariant: a span is reported for one item only, and each message once, so a mistake in a
//! template or a `syntax` appears once however many ops use it.

use std::collections::HashMap;

use crate::limits::MAX_ERRORS;
use crate::span::Span;

/// An error whose spans are not yet lines and columns.
#[derive(Debug, Default)]
pub(crate) struct Report {
    pub span: Span,
    pub message: String,
    pub labels: Vec<(Span, String)>,
    pub help: Vec<String>,
    /// Whether it is a repeat, or past the limit, and so is not kept.
    discarded: bool,
}

impl Report {
    /// Points at a second place.
    pub fn label(&mut self, span: Span, text: impl Into<String>) -> &mut Self {
        self.labels.push((span, text.into()));
        self
    }

    /// Says how to fix it.
    pub fn help(&mut self, text: impl Into<String>) -> &mut Self {
        self.help.push(text.into());
        self
    }

    /// Adds ``did you mean `x`?`` if a candidate is near what was written.
    pub fn suggest<'c>(
        &mut self,
        written: &str,
        candidates: impl IntoIterator<Item = &'c str>,
    ) -> &mut Self {
        if !self.discarded
            && let Some(near) = closest(written, candidates)
        {
            self.help(format!("did you mean `{near}`?"));
        }
        self
    }

    /// Adds this help unless there is some already.
    pub fn or_help(&mut self, text: impl Into<String>) -> &mut Self {
        if self.help.is_empty() {
            self.help(text)
        } else {
            self
        }
    }
}

/// The errors so far.
#[derive(Debug, Default)]
pub(crate) struct Sink {
    pub reports: Vec<Report>,
    /// Whether errors past [`MAX_ERRORS`] were left out.
    pub truncated: bool,
    /// For each span that has an error, the item that was being checked.
    owners: HashMap<Span, usize>,
    owner: usize,
    count: usize,
    scratch: Report,
}

impl Sink {
    /// Reports a mistake: the author's names in backticks, lower case, no full stop.
    pub fn error(&mut self, span: Span, message: impl Into<String>) -> &mut Report {
        self.count += 1;
        let message = message.into();
        let repeated = *self.owners.entry(span).or_insert(self.owner) != self.owner
            || self
                .reports
                .iter()
                .any(|old| old.span == span && old.message == message);
        if repeated || self.reports.len() == MAX_ERRORS {
            self.truncated |= !repeated;
            self.scratch = Report {
                discarded: true,
                ..Report::default()
            };
            return &mut self.scratch;
        }
        let index = self.reports.len();
        self.reports.push(Report {
            span,
            message,
            ..Report::default()
        });
        &mut self.reports[index]
    }

    /// How often [`Sink::error`] has been called, repeats included.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Says that the errors from here on belong to another item.
    pub fn next_item(&mut self) {
        self.owner += 1;
    }
}

/// The candidate that is nearest to what was written, if it is near enough to be a slip.
pub(crate) fn closest<'c>(
    written: &str,
    candidates: impl IntoIterator<Item = &'c str>,
) -> Option<&'c str> {
    let allowed = (written.len() / 3).clamp(1, 4);
    let lower = written.to_lowercase();
    candidates
        .into_iter()
        .filter(|name| *name != written && name.len().abs_diff(written.len()) <= allowed)
        .filter(|name| (1..=128).contains(&name.len()))
        .map(|name| (strsim::osa_distance(&lower, &name.to_lowercase()), name))
        .filter(|(distance, _)| *distance <= allowed && *distance < written.len())
        .min()
        .map(|(_, name)| name)
}
