//! Loads the specs that a command line names, before its other flags are read.

use std::collections::HashSet;
use std::ffi::OsString;
use std::path::Path;

use super::{Tool, flags};
use crate::Context;
use crate::load::{LoadError, Spec};
use crate::pass::rules::RulePass;
use crate::pass::{Pass, PassRegistry};

fn read(argument: &Path) -> Result<Spec, LoadError> {
    match argument.to_str().and_then(|text| text.split_once('=')) {
        Some((path, file)) if !argument.exists() => Ok(Spec::read(file)?.used_as(path)),
        _ => Spec::read(argument),
    }
}

/// Adds each spec's dialect to `context` and its passes to `tool`, and gives the warnings.
pub(super) fn load(
    tool: &mut Tool,
    context: &mut Context,
    arguments: &[OsString],
) -> Result<Vec<String>, String> {
    let (mut files, mut seen) = (flags::specs(arguments), HashSet::new());
    // A test may name a file that its tool loads anyway.
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    let specs: Result<Vec<_>, _> = files.iter().map(|argument| read(argument)).collect();
    let loaded = specs
        .and_then(|specs| context.load(specs))
        .map_err(|error| error.to_string())?;
    let mut added = Vec::new();
    for pass in loaded
        .iter()
        .filter_map(|one| context.dialect(one.name()))
        .flat_map(RulePass::all_of)
    {
        let name = pass.name();
        let has = |registry: &PassRegistry| registry.passes().any(|known| known.name == name);
        // Only a general pass gives way to an author's own.
        if flags::is_reserved(name)
            || added.contains(&name)
            || has(&tool.passes) && !has(&PassRegistry::new())
        {
            return Err(format!(
                "error: a loaded pass cannot be called `{name}`, because the tool has `--{name}` already"
            ));
        }
        added.push(name);
        tool.passes.register(pass);
    }
    Ok(loaded.iter().filter_map(|one| one.warning()).collect())
}
