//! Makes the context in which a file of IR is read: the shipped dialects, and the specs that it names.

use std::collections::BTreeSet;
use std::sync::Arc;

use ods_ir::Context;

use super::chunk::Chunk;
use crate::loader::{Loader, dialect_name};
use crate::lsp::workspace::{Document, Workspace};
use crate::specs;

/// The dialects of one file.
pub struct Dialects {
    pub context: Arc<Context>,
    /// Those whose specs have errors.
    pub broken: Vec<String>,
    /// Those that lack a hook which could refuse an op.
    pub lenient: Vec<String>,
    /// Those with ops that are defined in Rust, and so are unknown here.
    pub incomplete: Vec<String>,
}

/// The words before the first dot of a chunk's names.
pub fn named_in<'a>(chunk: &Chunk<'a>) -> impl Iterator<Item = &'a str> {
    let names = chunk.tokens.iter().map(|token| token.name().1);
    names.filter_map(|name| Some(name.split_once('.')?.0))
}

impl Dialects {
    pub fn of(workspace: &Workspace, document: &Document, chunks: &[Chunk<'_>]) -> Self {
        let names = BTreeSet::from_iter(chunks.iter().flat_map(named_in));
        let around = workspace.specs_around(document);
        let (mut sources, mut broken, mut lenient) = (Vec::new(), Vec::new(), Vec::new());
        let mut incomplete = Vec::new();
        for name in names {
            let file = around.iter().find(|(_, dialect)| dialect == name);
            if file.is_some_and(|(file, _)| workspace.has_ops_in_rust(file)) {
                incomplete.push(name.to_owned());
            }
            match file.map(|(file, _)| workspace.read(file)) {
                Some(Ok(source)) => sources.push(source),
                Some(Err(_)) => broken.push(name.to_owned()),
                None => sources.extend(specs::shipped_source(name)),
            }
        }
        // A shipped dialect stays compiled, with its hooks, unless one that it uses is replaced.
        sources.sort_by_key(specs::is_shipped);
        let own = sources.partition_point(|source| !specs::is_shipped(source));
        let mut loader = Loader::making_room_for(&sources[..own]);
        for source in &sources {
            let name = dialect_name(source);
            if loader.has(name) {
                continue;
            }
            let Ok(loaded) = loader.load(std::slice::from_ref(source)) else {
                broken.push(name.to_owned());
                continue;
            };
            let checks =
                |hook: &str| !matches!(hook, "fold" | "canonicalize" | "names" | "interface");
            let lacking = loaded
                .iter()
                .filter(|one| one.skipped_hooks().any(|(hook, _)| checks(hook)));
            lenient.extend(lacking.map(|one| one.name().to_owned()));
        }
        loader.context.allow_unregistered_dialects(true);
        Self {
            context: loader.context.into(),
            broken,
            lenient,
            incomplete,
        }
    }
}
