//! The passes that a tool offers by name.
//!
//! Invariant: each use of a name gets its own copy of the registered value.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::pipeline::{self, PipelineError};
use super::{Canonicalize, Cse, Pass, PassManager, SymbolDce, ViewOpGraph, options};
use crate::support::suggest::closest;

/// What `--help` says about a pass.
#[cfg_attr(not(feature = "opt"), allow(dead_code))]
pub(crate) struct PassInfo {
    /// Its name in pipelines and flags.
    pub(crate) name: &'static str,
    /// What it does.
    pub(crate) description: &'static str,
    /// Its options.
    pub(crate) options: Vec<OptionInfo>,
}

/// What `--help` says about an option of a pass.
#[cfg_attr(not(feature = "opt"), allow(dead_code))]
pub(crate) struct OptionInfo {
    /// Its name.
    pub(crate) name: &'static str,
    /// What it changes.
    pub(crate) description: &'static str,
    /// Its value when it is not given.
    pub(crate) default: String,
}

struct Entry {
    info: PassInfo,
    copy: Box<dyn Fn() -> Box<dyn Pass> + Send + Sync>,
}

/// Makes passes and pipelines from their names.
#[derive(Clone)]
pub struct PassRegistry {
    entries: BTreeMap<&'static str, Arc<Entry>>,
}

impl PassRegistry {
    /// A registry of the general passes, which are those of this module.
    pub fn new() -> Self {
        let mut registry = Self {
            entries: BTreeMap::new(),
        };
        registry.register(Canonicalize::default());
        registry.register(Cse);
        registry.register(super::Inline::default());
        registry.register(super::LoopInvariantCodeMotion);
        registry.register(super::ReconcileUnrealizedCasts);
        registry.register(super::RemoveDeadValues);
        registry.register(super::Sccp);
        registry.register(super::StripDebugInfo);
        registry.register(SymbolDce);
        registry.register(ViewOpGraph::default());
        registry
    }

    /// Offers each `pass` and `conversion` that the context's dialects declare, compiled or loaded.
    pub fn register_spec_passes(&mut self, context: &crate::Context) {
        for pass in context
            .registered()
            .iter()
            .flat_map(super::rules::RulePass::all_of)
        {
            self.register(pass);
        }
    }

    /// Offers copies of `pass` under its name, in place of any pass that had the name.
    /// The values of its options are their defaults.
    pub fn register(&mut self, mut pass: impl Pass + Clone + Sync + 'static) {
        let info = PassInfo {
            name: pass.name(),
            description: pass.description(),
            options: pass.options().iter().map(|option| option.info()).collect(),
        };
        let copy = Box::new(move || Box::new(pass.clone()) as Box<dyn Pass>);
        self.entries
            .insert(info.name, Arc::new(Entry { info, copy }));
    }

    /// Registers the dialects that any of the passes builds.
    pub fn register_dialects(&self, context: &mut crate::Context) {
        for entry in self.entries.values() {
            (entry.copy)().register_dialects(context);
        }
    }

    /// The passes, in order of name.
    #[cfg_attr(not(feature = "opt"), allow(dead_code))]
    pub(crate) fn passes(&self) -> impl Iterator<Item = &PassInfo> {
        self.entries.values().map(|entry| &entry.info)
    }

    /// The name of the pass that `name` may be a misspelling of.
    fn suggest(&self, name: &str) -> Option<&'static str> {
        let mut names = self.entries.keys().copied();
        // Long names are often cut short, as in `canon`.
        closest(name, names.clone())
            .or_else(|| names.find(|full| name.len() > 3 && full.contains(name)))
    }

    /// Makes the pass called `name`, with options such as `a=1 b=false`.
    ///
    /// # Errors
    ///
    /// If the pass or an option is unknown, or a value does not parse.
    pub fn create(&self, name: &str, options: &str) -> Result<Box<dyn Pass>, PipelineError> {
        let Some(entry) = self.entries.get(name) else {
            let help = self
                .suggest(name)
                .map(|closest| format!("; did you mean `{closest}`?"));
            let help = help.unwrap_or_default();
            return Err(PipelineError::new(format!(
                "there is no pass `{name}`{help}"
            )));
        };
        let mut pass = (entry.copy)();
        options::configure(&mut *pass, options)?;
        Ok(pass)
    }

    /// Makes a pipeline from text such as `builtin.module(func.func(cse, NAME{option=value}))`.
    /// In place of an op's name, `any` stands for every op that is isolated from above.
    ///
    /// # Errors
    ///
    /// As for [`PassRegistry::create`]; and if the text is malformed, or puts a pass on
    /// an op that it does not run on.
    pub fn parse_pipeline(&self, text: &str) -> Result<PassManager, PipelineError> {
        pipeline::parse(self, text)
    }
}

impl Default for PassRegistry {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for PassRegistry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.entries.keys()).finish()
    }
}
