//! Runs a pipeline of passes.
//!
//! Invariant: after a pass, the op that it ran on is verified, and nothing else. An op
//! around it is verified once, when the nested pipeline has run on all its ops.

use std::time::Instant;

use super::manager::Entry;
use super::{Instruments, Pass, PassManager, parallel};
use crate::{Diagnostics, Ir, OpId, Traits};

/// How many times threads may have to stop at an op before the rest run on one.
const MAX_MISSES: usize = 8;

/// The reasons are in the run's report.
struct Failed;

/// What waits to be verified together.
#[derive(Default)]
struct Unverified {
    ops: Vec<OpId>,
    /// The ops whose own checks then follow.
    holders: Vec<OpId>,
}

/// Runs `manager` on `op`, and gives the diagnostics.
pub(super) fn reporting(
    manager: &mut PassManager,
    ir: &mut Ir,
    op: OpId,
    instruments: &mut Instruments<'_>,
) -> Result<Diagnostics, Diagnostics> {
    let mut run = Run::new(ir, instruments);
    let result = run.pipeline(manager, op);
    let report = run.ir.locate(run.report);
    match result {
        Ok(()) => Ok(report),
        Err(Failed) => Err(report),
    }
}

/// Runs `manager` on each of `ops`, and says whether that went by without a diagnostic.
pub(super) fn quietly(
    manager: &mut PassManager,
    ir: &mut Ir,
    ops: &[OpId],
    verify_each: bool,
) -> bool {
    let mut instruments = Instruments::new().verify_each(verify_each);
    let mut run = Run::new(ir, &mut instruments);
    ops.iter()
        .all(|&op| run.pipeline(manager, op).is_ok() && run.report.is_empty())
}

struct Run<'r, 'i> {
    ir: &'r mut Ir,
    instruments: &'r mut Instruments<'i>,
    report: Diagnostics,
    /// The index of the current entry in each enclosing pipeline.
    path: Vec<usize>,
    /// It is there while nothing else will run on the current op.
    unverified: Option<Unverified>,
}

/// What runs on each of the ops directly in another.
enum Nested<'p> {
    Pass(&'p mut dyn Pass),
    Pipeline(&'p mut PassManager),
}

impl Nested<'_> {
    fn anchor(&self) -> Option<&str> {
        match self {
            Self::Pass(pass) => pass.anchor(),
            Self::Pipeline(pipeline) => pipeline.required_op(),
        }
    }

    fn fork(&self) -> Option<PassManager> {
        match self {
            Self::Pass(pass) => {
                let mut pipeline = PassManager::new();
                pipeline.add_here(pass.fork()?);
                Some(pipeline)
            }
            Self::Pipeline(pipeline) => pipeline.fork(),
        }
    }
}

impl<'r, 'i> Run<'r, 'i> {
    fn new(ir: &'r mut Ir, instruments: &'r mut Instruments<'i>) -> Self {
        Self {
            ir,
            instruments,
            report: Diagnostics::new(),
            path: Vec::new(),
            unverified: None,
        }
    }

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
            Entry::Anchored(pass) => self.within(op, Nested::Pass(&mut **pass)),
            Entry::Nested(nested) => self.within(op, Nested::Pipeline(nested)),
        }
    }

    /// Runs on the ops directly in `op` that are called as the anchor is, or on all isolated ones.
    fn within(&mut self, op: OpId, mut nested: Nested<'_>) -> Result<(), Failed> {
        let (start, ir) = (Instant::now(), &*self.ir);
        let is_selected = |&op: &OpId| match nested.anchor() {
            Some(name) => ir.name(op) == name,
            None => ir.has_traits(op, Traits::ISOLATED_FROM_ABOVE),
        };
        let children: Vec<_> = ir.children(op).filter(is_selected).collect();
        let starts_batch = self.unverified.is_none() && !self.instruments.prints();
        if starts_batch {
            self.unverified = Some(Unverified::default());
        }
        let mut result = self.each(&children, &mut nested);
        if result.is_ok() && self.instruments.verify_each {
            match &mut self.unverified {
                Some(unverified) => unverified.holders.push(op),
                None => result = self.check(self.ir.verify_shallow(op)),
            }
        }
        if let Some(Unverified { ops, holders }) = self.unverified.take_if(|_| starts_batch) {
            let ir = &*self.ir;
            let shallow = |()| holders.iter().try_for_each(|&op| ir.verify_shallow(op));
            result = result.and(self.check(ir.verify_each(&ops).and_then(shallow)));
        }
        let label = || format!("'{}' pipeline", nested.anchor().unwrap_or("any"));
        self.instruments.record(&self.path, label, start.elapsed());
        result
    }

    /// Runs on each of `ops`, also after a failure, and on several threads where that is possible.
    fn each(&mut self, ops: &[OpId], nested: &mut Nested<'_>) -> Result<(), Failed> {
        let (batches, mut result) = (parallel::batches(self.ir, ops), Ok(()));
        // The first batch that threads have not got past, and where it starts in `ops`.
        let (mut batch, mut resume, mut misses) = (0, 0, 0);
        let mut next = 0;
        while let Some(&op) = ops.get(next) {
            if next == resume && misses < MAX_MISSES && batch < batches.len() {
                let done = self.in_parallel(&batches[batch..], nested);
                next += batches[batch..][..done]
                    .iter()
                    .map(|ops| ops.len())
                    .sum::<usize>();
                batch += done;
                resume = next + batches.get(batch).map_or(0, |ops| ops.len());
                (batch, misses) = (batch + 1, misses + 1);
                continue;
            }
            next += 1;
            if self.ir.is_erased(op) {
                continue;
            }
            if !self.ir.has_traits(op, Traits::ISOLATED_FROM_ABOVE) {
                let message =
                    "cannot have passes of its own, because it is not isolated from above";
                return self.check(Err(self.ir.op_error(op, message).into()));
            }
            result = result.and(self.in_place(op, nested));
        }
        result
    }

    /// Says how many of the first `batches` are done.
    fn in_parallel(&mut self, batches: &[&[OpId]], nested: &Nested<'_>) -> usize {
        let pipeline = nested.fork().filter(|_| !self.instruments.watches_passes());
        pipeline.map_or(0, |pipeline| {
            parallel::run(self.ir, pipeline, batches, self.instruments.verify_each)
        })
    }

    fn in_place(&mut self, op: OpId, nested: &mut Nested<'_>) -> Result<(), Failed> {
        match nested {
            Nested::Pipeline(pipeline) => self.pipeline(pipeline, op),
            Nested::Pass(pass) => {
                self.path.push(0);
                let result = self.pass(*pass, op);
                self.path.pop();
                result
            }
        }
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
                Some(unverified) => unverified.ops.push(op),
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
