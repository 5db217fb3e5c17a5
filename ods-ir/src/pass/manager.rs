//! Runs a pipeline of passes.
//!
//! Invariant: after a pass, the op that it ran on is verified, and nothing else. An op
//! around it is verified once, when the nested pipeline has run on all its ops.

use std::time::Instant;

use super::{Instruments, Pass, options};
use crate::{Context, Diagnostics, Ir, OpId, Traits};

/// A pipeline: passes that run on one kind of op, and pipelines for the ops directly in it.
#[derive(Debug, Default)]
pub struct PassManager {
    anchor: Option<String>,
    entries: Vec<Entry>,
}

#[derive(Debug)]
enum Entry {
    Pass(Box<dyn Pass>),
    Nested(PassManager),
    /// A pass with an anchor: it runs here if this is that op, and else on those directly within.
    Anchored(Box<dyn Pass>),
}

/// The reasons are in the run's report.
struct Failed;

impl PassManager {
    /// An empty pipeline for any op.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty pipeline for the op called `anchor`, or for any op if that is `any`.
    pub fn on(anchor: &str) -> Self {
        Self {
            anchor: (anchor != "any").then(|| anchor.to_owned()),
            entries: Vec::new(),
        }
    }

    pub(super) fn anchor(&self) -> Option<&str> {
        self.anchor.as_deref()
    }

    /// Whether the pipeline has no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Adds a pass. If it has an anchor that is not the op which the pipeline runs on, it
    /// runs on each such op directly within: a pass for functions can be added for a module.
    pub fn add(&mut self, pass: impl Pass + 'static) -> &mut Self {
        self.add_boxed(Box::new(pass))
    }

    /// Adds a pass that a [`PassRegistry`](super::PassRegistry) made, as [`PassManager::add`] does.
    pub fn add_boxed(&mut self, pass: Box<dyn Pass>) -> &mut Self {
        self.entries.push(match pass.anchor() {
            Some(_) => Entry::Anchored(pass),
            None => Entry::Pass(pass),
        });
        self
    }

    pub(super) fn add_here(&mut self, pass: Box<dyn Pass>) {
        self.entries.push(Entry::Pass(pass));
    }

    /// Adds a pipeline for each op called `anchor` directly in this one's op, and returns it.
    pub fn nest(&mut self, anchor: &str) -> &mut PassManager {
        self.entries.push(Entry::Nested(Self::on(anchor)));
        match self.entries.last_mut() {
            Some(Entry::Nested(nested)) => nested,
            _ => unreachable!("a nested pipeline was just added"),
        }
    }

    /// Registers the dialects that the passes build. Call it before the context is shared.
    pub fn register_dialects(&self, context: &mut Context) {
        for entry in &self.entries {
            match entry {
                Entry::Pass(pass) | Entry::Anchored(pass) => pass.register_dialects(context),
                Entry::Nested(nested) => nested.register_dialects(context),
            }
        }
    }

    /// Runs the pipeline on `op`, which should be valid, and verifies after each pass.
    /// Gives the passes' warnings and remarks.
    ///
    /// # Errors
    ///
    /// If a pass fails or leaves invalid IR. Earlier warnings and remarks come first. A nested
    /// pipeline still runs on the other ops, so there may be an error for each.
    pub fn run(&mut self, ir: &mut Ir, op: OpId) -> Result<Diagnostics, Diagnostics> {
        self.run_with(ir, op, &mut Instruments::new())
    }

    /// As [`PassManager::run`], with a choice of what happens around each pass.
    ///
    /// # Errors
    ///
    /// As for [`PassManager::run`].
    pub fn run_with(
        &mut self,
        ir: &mut Ir,
        op: OpId,
        instruments: &mut Instruments<'_>,
    ) -> Result<Diagnostics, Diagnostics> {
        if let Some(anchor) = self.required_op().filter(|&anchor| anchor != ir.name(op)) {
            let message = format_args!("can't run '{anchor}' pass manager on '{}' op", ir.name(op));
            return Err(ir.error_at(op, message).into());
        }
        let mut run = Run {
            ir,
            instruments,
            report: Diagnostics::new(),
            path: Vec::new(),
            unverified: None,
        };
        let result = run.pipeline(self, op);
        let report = run.ir.locate(run.report);
        match result {
            Ok(()) => Ok(report),
            Err(Failed) => Err(report),
        }
    }

    /// The pipeline as [`PassRegistry::parse_pipeline`](super::PassRegistry::parse_pipeline) reads
    /// it, with a line for each entry and with the values of all options.
    pub fn to_text(&mut self) -> String {
        let anchor = self.anchor.as_deref().unwrap_or("any");
        let entries = self.entries.iter_mut().map(|entry| match entry {
            Entry::Nested(nested) => nested.to_text(),
            Entry::Anchored(pass) if pass.anchor() != Some(anchor) => nested_text(
                pass.anchor().unwrap_or("any"),
                &[options::text_of(&mut **pass)],
            ),
            Entry::Pass(pass) | Entry::Anchored(pass) => options::text_of(&mut **pass),
        });
        nested_text(anchor, &Vec::from_iter(entries))
    }

    /// How many entries the pipeline has.
    #[cfg(feature = "opt")]
    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    /// Says which op a pipeline for any op is to run on.
    #[cfg(feature = "opt")]
    pub(crate) fn or_on(&mut self, anchor: &str) {
        self.anchor.get_or_insert_with(|| anchor.to_owned());
    }

    /// The name of the op that the pipeline runs on, which for `any` its passes may decide.
    fn required_op(&self) -> Option<&str> {
        self.anchor().or_else(|| {
            self.entries.iter().find_map(|entry| match entry {
                Entry::Pass(pass) => pass.anchor(),
                _ => None,
            })
        })
    }
}

fn nested_text(anchor: &str, entries: &[String]) -> String {
    let lines = entries.join(",\n");
    let lines = lines.lines().map(|line| format!("  {line}\n"));
    format!("{anchor}(\n{})", String::from_iter(lines))
}

struct Run<'r, 'i> {
    ir: &'r mut Ir,
    instruments: &'r mut Instruments<'i>,
    report: Diagnostics,
    /// The index of the current entry in each enclosing pipeline.
    path: Vec<usize>,
    /// While nothing else will run on the current op, the ops that wait to be verified together, and
    /// those whose own checks then follow.
    unverified: Option<(Vec<OpId>, Vec<OpId>)>,
}

impl Run<'_, '_> {
    fn pipeline(&mut self, manager: &mut PassManager, op: OpId) -> Result<(), Failed> {
        let count = manager.entries.len();
        for (index, entry) in manager.entries.iter_mut().enumerate() {
            self.path.push(index);
            let waiting = self.unverified.take_if(|_| index + 1 < count);
            let result = self.entry(entry, op);
            self.unverified = self.unverified.take().or(waiting);
            self.path.pop();
            result?;
        }
        Ok(())
    }

    fn entry(&mut self, entry: &mut Entry, op: OpId) -> Result<(), Failed> {
        match entry {
            Entry::Pass(pass) => self.pass(&mut **pass, op),
            Entry::Anchored(pass) if pass.anchor() == Some(self.ir.name(op)) => {
                self.pass(&mut **pass, op)
            }
            Entry::Anchored(pass) => self.within(op, pass.anchor(), &mut |run, child| {
                run.path.push(0);
                let result = run.pass(&mut **pass, child);
                run.path.pop();
                result
            }),
            Entry::Nested(nested) => {
                let anchor = nested.required_op().map(str::to_owned);
                self.within(op, anchor.as_deref(), &mut |run, child| {
                    run.pipeline(nested, child)
                })
            }
        }
    }

    /// Calls `run` on the ops directly in `op` that are called `anchor`, or on all isolated ones.
    fn within(
        &mut self,
        op: OpId,
        anchor: Option<&str>,
        run: &mut dyn FnMut(&mut Self, OpId) -> Result<(), Failed>,
    ) -> Result<(), Failed> {
        let start = Instant::now();
        let is_isolated = |ir: &Ir, op| ir.has_traits(op, Traits::ISOLATED_FROM_ABOVE);
        let ir = &*self.ir;
        let is_selected =
            |&op: &OpId| anchor.map_or_else(|| is_isolated(ir, op), |name| ir.name(op) == name);
        let children: Vec<_> = ir.children(op).filter(is_selected).collect();
        let starts_batch = self.unverified.is_none() && !self.instruments.prints();
        if starts_batch {
            self.unverified = Some(Default::default());
        }
        let mut result = Ok(());
        for child in children {
            if self.ir.is_erased(child) {
                continue;
            }
            if !is_isolated(self.ir, child) {
                let message =
                    "cannot have passes of its own, because it is not isolated from above";
                result = self.check(Err(self.ir.op_error(child, message).into()));
                break;
            }
            result = result.and(run(self, child));
        }
        if result.is_ok() && self.instruments.verify_each {
            match &mut self.unverified {
                Some((_, holders)) => holders.push(op),
                None => result = self.check(self.ir.verify_shallow(op)),
            }
        }
        if let Some((ops, holders)) = self.unverified.take_if(|_| starts_batch) {
            let ir = &*self.ir;
            let shallow = |()| holders.iter().try_for_each(|&op| ir.verify_shallow(op));
            result = result.and(self.check(ir.verify_each(&ops).and_then(shallow)));
        }
        let label = || format!("'{}' pipeline", anchor.unwrap_or("any"));
        self.instruments.record(&self.path, label, start.elapsed());
        result
    }

    fn pass(&mut self, pass: &mut dyn Pass, op: OpId) -> Result<(), Failed> {
        let start = Instant::now();
        let (name, location) = (pass.name(), self.ir.location(op));
        let error =
            |what: &str| crate::Diagnostic::error(location, format_args!("pass `{name}` {what}"));
        if let Some(anchor) = pass.anchor().filter(|&anchor| anchor != self.ir.name(op)) {
            let what = format!("runs on `{anchor}` and not on `{}`", self.ir.name(op));
            return self.check(Err(error(&what).into()));
        }

        if let Some(dumper) = &mut self.instruments.dumper
            && let Err(cause) = dumper.before(self.ir, op, name)
        {
            let what = format!("got IR that cannot be printed: {cause}");
            return self.check(Err(error(&what).into()));
        }
        let mut report = Diagnostics::new();
        let mut result = pass.run(self.ir, op, &mut report);
        if result.is_ok() && self.instruments.expects_errors && pass.recovers() {
            self.report.extend(std::mem::take(&mut report));
        }
        if let Err(errors) = &mut result {
            report.extend(std::mem::take(errors));
            if !report.has_errors() {
                report.push(error("failed"));
            }
        } else if self.ir.is_erased(op) {
            report.push(error("erased the op that it ran on"));
        } else if self.instruments.verify_each && !report.has_errors() {
            match &mut self.unverified {
                Some((ops, _)) => ops.push(op),
                None => report.extend(self.ir.verify(op).err().unwrap_or_default()),
            }
        }
        let has_failed = report.has_errors();
        self.report.extend(report);
        self.instruments
            .record(&self.path, || name.to_owned(), start.elapsed());

        if !self.ir.is_erased(op)
            && let Some(dumper) = &mut self.instruments.dumper
            && let Err(cause) = dumper.after(self.ir, op, name, has_failed)
        {
            return self.check(Err(error(&format!(
                "left IR that cannot be printed: {cause}"
            ))
            .into()));
        }
        if has_failed { Err(Failed) } else { Ok(()) }
    }

    fn check(&mut self, result: Result<(), Diagnostics>) -> Result<(), Failed> {
        result.map_err(|errors| {
            self.report.extend(errors);
            Failed
        })
    }
}
