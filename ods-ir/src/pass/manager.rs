//! Builds a pipeline of passes.
//!
//! Invariant: a pipeline holds no IR, so one can run on any number of ops.

use super::{Instruments, Pass, options};
use crate::{Context, Diagnostics, Ir, OpId};

/// A pipeline: passes that run on one kind of op, and pipelines for the ops directly in it.
#[derive(Debug, Default)]
pub struct PassManager {
    anchor: Option<String>,
    pub(super) entries: Vec<Entry>,
}

#[derive(Debug)]
pub(super) enum Entry {
    Pass(Box<dyn Pass>),
    Nested(PassManager),
    /// A pass with an anchor: it runs here if this is that op, and else on those directly within.
    Anchored(Box<dyn Pass>),
}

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

    /// A copy for another thread, if each pass has one.
    pub(super) fn fork(&self) -> Option<Self> {
        let entries = self.entries.iter().map(|entry| {
            Some(match entry {
                Entry::Pass(pass) => Entry::Pass(pass.fork()?),
                Entry::Nested(nested) => Entry::Nested(nested.fork()?),
                Entry::Anchored(pass) => Entry::Anchored(pass.fork()?),
            })
        });
        Some(Self {
            anchor: self.anchor.clone(),
            entries: entries.collect::<Option<_>>()?,
        })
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
        super::run::reporting(self, ir, op, instruments)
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
    pub(super) fn required_op(&self) -> Option<&str> {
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
