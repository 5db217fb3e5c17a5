//! What happens around each pass: verifying, printing the IR, and timing.
//!
//! Invariant: a pass's time is summed over all ops that it ran on.

use std::collections::BTreeMap;
use std::fmt;
use std::io::Write;
use std::time::Duration;

use super::dumps::{Dumper, Dumps};
use crate::PrintOptions;

/// What [`PassManager::run_with`](super::PassManager::run_with) does around each pass.
#[must_use]
pub struct Instruments<'a> {
    pub(super) verify_each: bool,
    /// Whether the pipeline goes on after the errors of a pass that recovers.
    pub(crate) expects_errors: bool,
    pub(super) dumper: Option<Dumper<'a>>,
    timings: Option<Timings>,
}

/// By the place of each entry in its pipeline and those around it.
#[derive(Debug, Default)]
struct Timings(BTreeMap<Vec<usize>, (String, Duration)>);

impl<'a> Instruments<'a> {
    pub(super) fn prints(&self) -> bool {
        self.dumper.is_some()
    }

    /// Whether each run of a pass is printed or timed.
    pub(super) fn watches_passes(&self) -> bool {
        self.prints() || self.timings.is_some()
    }

    /// Verifies after each pass, and does nothing else.
    pub fn new() -> Self {
        Self {
            verify_each: true,
            expects_errors: false,
            dumper: None,
            timings: None,
        }
    }

    /// Whether to verify the op that a pass ran on.
    pub fn verify_each(self, verify_each: bool) -> Self {
        Self {
            verify_each,
            ..self
        }
    }

    /// Prints the op that a pass ran on to `out`, under a heading that names the pass.
    pub fn print_after_all(self, out: &'a mut (dyn Write + Send), options: &PrintOptions) -> Self {
        self.print_ir(
            out,
            options,
            &Dumps {
                after_all: true,
                ..Dumps::default()
            },
        )
    }

    /// The same, around the passes that `dumps` chooses.
    pub fn print_ir(
        self,
        out: &'a mut (dyn Write + Send),
        options: &PrintOptions,
        dumps: &Dumps,
    ) -> Self {
        let dumper = (!dumps.is_empty()).then(|| Dumper::new(out, options, dumps));
        Self { dumper, ..self }
    }

    /// Whether to measure how long each pass takes, with its verification.
    pub fn timing(self, timing: bool) -> Self {
        let timings = timing.then(Timings::default);
        Self { timings, ..self }
    }

    /// A table of the wall time of each pass and nested pipeline so far, if timing is on.
    pub fn timings(&self) -> Option<impl fmt::Display + use<'_>> {
        self.timings.as_ref()
    }

    pub(super) fn record(
        &mut self,
        path: &[usize],
        label: impl FnOnce() -> String,
        time: Duration,
    ) {
        if let Some(Timings(rows)) = &mut self.timings {
            rows.entry(path.to_vec())
                .or_insert_with(|| (label(), Duration::ZERO))
                .1 += time;
        }
    }
}

impl Default for Instruments<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Instruments<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Instruments")
            .field("verify_each", &self.verify_each)
            .field("prints", &self.dumper.is_some())
            .field("timings", &self.timings)
            .finish()
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outermost = self.0.iter().filter(|(path, _)| path.len() == 1);
        let total: Duration = outermost.map(|(_, (_, time))| *time).sum();
        let row = |f: &mut fmt::Formatter<'_>, time: Duration, depth: usize, label: &str| {
            let share = 100.0 * time.div_duration_f64(total.max(Duration::from_nanos(1)));
            let (seconds, indent) = (time.as_secs_f64(), 2 * depth);
            write!(f, "\n{seconds:10.4} ({share:5.1}%){:indent$}{label}", "")
        };
        write!(f, "  ----Wall Time----  ----Name----")?;
        for (path, (label, time)) in &self.0 {
            row(f, *time, path.len(), label)?;
        }
        row(f, total, 1, "all passes")
    }
}
