//! Finds the dialect that a `use` names, with no rustc to resolve its path.

use std::collections::HashMap;
use std::sync::Arc;

use ods_spec::Source;

use crate::Context;
use crate::core::definition::DialectDefinition;

/// The registered dialect that `path` most likely names.
///
/// A path may be relative or go through a re-export, so the dialect whose own path shares the most
/// final segments wins. Failing that, the struct and then the module may have the dialect's name.
pub(super) fn find<'c>(ctx: &'c Context, path: &str) -> Option<&'c DialectDefinition> {
    let segments = |path: &'_ str| {
        path.rsplit("::")
            .map(|segment| segment.trim_start_matches("r#").to_owned())
            .collect::<Vec<_>>()
    };
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let wanted = segments(path);
    let (item, module) = (plain(&wanted[0]), wanted.get(1).map(|module| plain(module)));
    let likeness = |dialect: &DialectDefinition| {
        let own = dialect.path.as_deref().map(segments).unwrap_or_default();
        let shared = own
            .iter()
            .zip(&wanted)
            .take_while(|(own, wanted)| own == wanted)
            .count();
        let name = plain(&dialect.name);
        (
            shared,
            item == name || item.strip_suffix("dialect") == Some(&name),
            module == Some(name),
        )
    };
    let ranked = ctx
        .registered()
        .iter()
        .map(|dialect| (likeness(dialect), &**dialect));
    let (best, dialect) = ranked.max_by_key(|&(likeness, _)| likeness)?;
    (best != (0, false, false)).then_some(dialect)
}

/// Gives the specs of registered dialects, and puts each together once.
#[derive(Default)]
pub(super) struct Finder(HashMap<String, Arc<Source>>);

impl Finder {
    /// The dialect's spec, with those that it uses.
    pub(super) fn source(&mut self, ctx: &Context, dialect: &DialectDefinition) -> Arc<Source> {
        if let Some(known) = self.0.get(&*dialect.name) {
            return Arc::clone(known);
        }
        let mut source = Source::new(format!("{}.ods", dialect.name), &*dialect.spec);
        for (path, used) in ods_spec::used_paths(&dialect.spec)
            .into_iter()
            .zip(&dialect.uses)
        {
            source
                .uses
                .push((path, self.source(ctx, used.definition(ctx))));
        }
        Arc::clone(
            self.0
                .entry(dialect.name.to_string())
                .or_insert(source.into()),
        )
    }
}
