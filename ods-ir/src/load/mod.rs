//! Loads dialects from their specs at run time, with no compiler.
//!
//! A loaded dialect reads, verifies, prints and is optimized as the compiled one is, less its Rust
//! [hooks](crate::hooks). A hook that would check something accepts everything, an op that needs a
//! `custom<>` directive is in generic form, and no pass does what only a hook could justify.
//!
//! ```
//! use ods_ir::{Context, Ir, Source, load::Spec};
//!
//! let spec = "dialect clock; op Sleep { attr seconds: I32Attr; format $seconds attr-dict; verify; }";
//! let mut context = Context::new();
//! let loaded = context.load([Spec::new("clock.ods", spec)])?;
//! assert_eq!(loaded[0].skipped_hooks().collect::<Vec<_>>(), [("verify", "clock.sleep")]);
//!
//! let (ir, module) = Ir::parse(context.into(), Source::new("in.mlir", "clock.sleep 60"))?;
//! ir.verify(module)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod define;
mod skipped;
mod uses;

use std::fmt;
use std::path::Path;

pub use self::skipped::Loaded;
use self::uses::Finder;
use crate::Context;

/// The text of a spec that is to be loaded.
#[derive(Clone, Debug)]
pub struct Spec {
    source: ods_spec::Source,
    path: Option<String>,
}

impl Spec {
    /// The spec `text`, which messages call `name`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            source: ods_spec::Source::new(name, text),
            path: None,
        }
    }

    /// The spec in this file.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is too large or is not UTF-8.
    pub fn read(file: impl AsRef<Path>) -> Result<Self, LoadError> {
        let source = ods_spec::Source::read(file.as_ref());
        Ok(Self {
            source: source.map_err(|problem| LoadError(format!("error: {problem}")))?,
            path: None,
        })
    }

    /// The name that the spec gives its dialect, as far as that shows before it is checked.
    pub fn dialect_name(&self) -> Option<&str> {
        ods_spec::dialect_name(&self.source.text)
    }

    /// Gives the Rust path by which other specs `use` this one. That is needed only if neither the
    /// struct nor the module in that path is named after the dialect.
    #[must_use]
    pub fn used_as(mut self, path: impl Into<String>) -> Self {
        self.path = Some(path.into());
        self
    }
}

/// Why a spec was not loaded. It displays as what `ods check` prints.
#[derive(Clone)]
pub struct LoadError(String);

impl fmt::Display for LoadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

// So that `unwrap` shows the message as it is.
impl fmt::Debug for LoadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for LoadError {}

impl Context {
    /// Checks specs and registers their dialects, each after those that it uses. Gives one [`Loaded`]
    /// for each, in the order of `specs`.
    ///
    /// A `use` finds a registered dialect, compiled or loaded, or another of `specs`.
    ///
    /// # Errors
    ///
    /// The mistakes of the first spec that has any, or whose name is taken. The dialects that were
    /// loaded before it stay.
    pub fn load(
        &mut self,
        specs: impl IntoIterator<Item = Spec>,
    ) -> Result<Vec<Loaded>, LoadError> {
        let with_paths =
            |(index, spec): (usize, Spec)| (index, ods_spec::used_paths(&spec.source.text), spec);
        let mut waiting: Vec<_> = specs.into_iter().enumerate().map(with_paths).collect();
        let (mut finder, mut loaded) = (Finder::default(), Vec::new());
        while !waiting.is_empty() {
            let is_ready =
                |paths: &[String]| paths.iter().all(|path| uses::find(self, path).is_some());
            // If none is ready, the checker says what the first one lacks.
            let next = waiting.iter().position(|(_, paths, _)| is_ready(paths));
            let (index, paths, spec) = waiting.remove(next.unwrap_or(0));
            loaded.push((index, self.load_one(spec, paths, &mut finder)?));
        }
        loaded.sort_by_key(|&(index, _)| index);
        Ok(loaded.into_iter().map(|(_, one)| one).collect())
    }

    fn load_one(
        &mut self,
        Spec { mut source, path }: Spec,
        paths: Vec<String>,
        finder: &mut Finder,
    ) -> Result<Loaded, LoadError> {
        let mut used = Vec::new();
        for path in paths {
            if let Some(dialect) = uses::find(self, &path) {
                source.uses.push((path, finder.source(self, dialect)));
                used.push(dialect.name.clone());
            }
        }
        let taken: Vec<_> = self
            .registered()
            .iter()
            .map(|dialect| &*dialect.name)
            .collect();
        let model = ods_spec::check_beside(&source, &taken)
            .map_err(|errors| LoadError(errors.to_string()))?;
        let links = define::links(self, &model, &used);
        let loaded = Loaded::new(source.name, &model, &links);
        define::register(self, &model, links, used, source.text, path);
        Ok(loaded)
    }
}
