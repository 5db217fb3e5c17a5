//! Makes a context in which specs stand beside the shipped dialects, or in their place.

use std::collections::{HashMap, HashSet};

use ods_ir::Context;
use ods_ir::load::{LoadError, Loaded, Spec};
use ods_spec::Source;

use crate::specs;

/// The name that a spec gives its dialect; empty if it gives none.
pub fn dialect_name(source: &Source) -> &str {
    ods_spec::dialect_name(&source.text).unwrap_or_default()
}

/// The specs that these use, directly or not, each once and after its Rust path.
pub fn used_by(sources: &[Source]) -> Vec<(&str, &Source)> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut pending = Vec::from_iter(sources);
    while let Some(user) = pending.pop() {
        for (path, used) in &user.uses {
            if seen.insert(&used.name) {
                found.push((&**path, &**used));
                pending.push(used);
            }
        }
    }
    found
}

/// A context into which specs are loaded.
pub struct Loader {
    pub context: Context,
    /// The Rust path by which each dialect is used.
    paths: HashMap<String, String>,
}

impl Loader {
    /// Starts with the shipped dialects that these specs, and those that they use, do not replace.
    pub fn making_room_for(sources: &[Source]) -> Self {
        let mut used = used_by(sources);
        used.retain(|(_, used)| !specs::is_shipped(used));
        let all = sources.iter().chain(used.iter().map(|&(_, used)| used));
        let replaced = Vec::from_iter(all.map(dialect_name).filter(|name| *name != "builtin"));
        let paths = used.iter();
        Self {
            context: specs::context_without(&replaced),
            paths: paths
                .map(|(path, used)| (dialect_name(used).to_owned(), (*path).to_owned()))
                .collect(),
        }
    }

    /// Whether the context has a dialect of this name.
    pub fn has(&self, dialect: &str) -> bool {
        self.context.dialects().any(|name| name == dialect)
    }

    /// Loads these specs and those that they use and the context lacks. The result has these first.
    pub fn load(&mut self, sources: &[Source]) -> Result<Vec<Loaded>, LoadError> {
        let mut names: HashSet<_> = sources.iter().map(dialect_name).collect();
        let used = used_by(sources).into_iter().map(|(_, used)| used);
        let missing = used.filter(|used| {
            let name = dialect_name(used);
            !self.has(name) && names.insert(name)
        });
        // Paths may end alike, so each spec comes after those that it uses, which use fewer.
        let mut order = Vec::from_iter(sources.iter().chain(missing).enumerate());
        order.sort_by_cached_key(|(_, source)| used_by(std::slice::from_ref(source)).len());
        let specs = order.iter().map(|(_, source)| {
            let spec = Spec::new(&source.name, &source.text);
            match self.paths.get(dialect_name(source)) {
                Some(path) => spec.used_as(path),
                None => spec,
            }
        });
        let mut loaded = Vec::from_iter(order.iter().zip(self.context.load(specs)?));
        loaded.sort_by_key(|((index, _), _)| *index);
        Ok(loaded.into_iter().map(|(_, one)| one).collect())
    }
}
