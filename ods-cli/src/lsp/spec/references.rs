//! Finds every mention of a name in the workspace's specs, and renames them.
//!
//! Invariant: a rename gives no spec a new error, and makes no name mean something else.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use lsp_types::{Location, PrepareRenameResponse, TextEdit, WorkspaceEdit};
use ods_spec::Source;

use super::index::{Index, Site};
use super::places::{self, Place};
use crate::lsp::positions::Lines;
use crate::lsp::requests::Cursor;
use crate::outline::{Kind, lex};

/// The spec at the cursor, and then the others of the workspace that have the word there.
fn specs_with_word(at: Cursor<'_>) -> Vec<Source> {
    let mut sources = vec![super::source_of(at.workspace, at.document)];
    let tokens = lex(&at.document.text);
    let mut words = tokens.iter().rev().filter(|token| token.is_name());
    let word = words
        .find(|token| token.start <= at.offset)
        .map_or("", |token| token.name());
    let around = at.workspace.specs_around(at.document).into_iter();
    let around = around.filter_map(|(file, _)| at.workspace.read(&file).ok());
    sources
        .extend(around.filter(|other| other.name != at.document.name && other.text.contains(word)));
    sources
}

/// The declarations behind a name, and every site that mentions one, in order.
///
/// Where a template's `$x` is a field of two ops, both fields and all their uses are one name.
fn mentions(index: &Index<'_>, site: Site) -> (BTreeSet<Site>, Vec<Site>) {
    let name = index.token(site).name();
    let is_path = |site: Site| places::place(index.outline(site), site.token) == Place::Path;
    let alike = index
        .sites()
        .filter(|&other| index.token(other).name() == name && !is_path(other));
    let mut unlinked = Vec::from_iter(alike.map(|other| (other, index.resolve(other))));
    let (mut declared, mut found) = (BTreeSet::from_iter(index.resolve(site)), Vec::new());
    loop {
        let known = declared.len();
        unlinked.retain(|(other, meant)| {
            let is_linked = meant.iter().any(|one| declared.contains(one));
            if is_linked {
                declared.extend(meant);
                found.push(*other);
            }
            !is_linked
        });
        if declared.len() == known {
            found.sort();
            return (declared, found);
        }
    }
}

/// The places that mention the name at the cursor.
pub fn references(at: Cursor<'_>, with_declarations: bool) -> Option<Vec<Location>> {
    let sources = specs_with_word(at);
    let index = Index::new(&sources);
    let (declared, mut sites) = mentions(&index, index.name_at(at.offset)?);
    sites.retain(|site| with_declarations || !declared.contains(site));
    let mut found = Vec::new();
    for sites in sites.chunk_by(|a, b| a.file == b.file) {
        let source = index.source(sites[0]);
        let ranges = at
            .workspace
            .ranges(source, sites.iter().map(|&site| index.offsets(site)));
        let uri = at.workspace.uri(&source.name)?;
        found.extend(
            ranges
                .into_iter()
                .map(|range| Location::new(uri.clone(), range)),
        );
    }
    Some(found)
}

/// The name at the cursor and all its mentions, if they can be edited.
fn renamed(at: Cursor<'_>, index: &Index<'_>) -> Result<(Site, Vec<Site>), String> {
    let site = index.name_at(at.offset).ok_or("there is no name here")?;
    let (name, (_, sites)) = (index.token(site).name(), mentions(index, site));
    if !sites.contains(&site) {
        return Err(format!("`{name}` is declared in no spec"));
    }
    let mut files = sites.iter().map(|&site| &index.source(site).name);
    match files.find(|file| !at.workspace.is_editable(file)) {
        Some(file) => Err(format!(
            "`{name}` belongs to {file}, which is shipped with ods"
        )),
        None => Ok((site, sites)),
    }
}

/// The text that a rename at the cursor would replace.
pub fn prepare_rename(at: Cursor<'_>) -> Result<PrepareRenameResponse, String> {
    let sources = [super::source_of(at.workspace, at.document)];
    let index = Index::new(&sources);
    let offsets = index.offsets(renamed(at, &index)?.0);
    Ok(PrepareRenameResponse::Range(
        Lines::new(&at.document.text).range(offsets),
    ))
}

/// The edits that give the name at the cursor a new one.
#[allow(
    clippy::mutable_key_type,
    reason = "the protocol's map has URIs for keys"
)]
pub fn rename(at: Cursor<'_>, new_name: &str) -> Result<WorkspaceEdit, String> {
    let new_name = new_name.strip_prefix('$').unwrap_or(new_name);
    if !matches!(&lex(new_name)[..], [word, _] if word.kind == Kind::Word && word.text == new_name)
    {
        return Err(format!(
            "`{new_name}` is not a name: use letters, digits and `_`"
        ));
    }
    let sources = specs_with_word(at);
    let index = Index::new(&sources);
    let (site, sites) = renamed(at, &index)?;
    let (mut changes, mut texts) = (HashMap::new(), HashMap::new());
    for sites in sites.chunk_by(|a, b| a.file == b.file) {
        let (source, places) = (
            index.source(sites[0]),
            sites.iter().map(|&site| index.offsets(site)),
        );
        let (mut text, mut done) = (String::new(), 0);
        for place in places.clone() {
            text.extend([&source.text[done..place.start], new_name]);
            done = place.end;
        }
        texts.insert(&*source.name, text + &source.text[done..]);
        let ranges = at.workspace.ranges(source, places).into_iter();
        let edits = ranges.map(|range| TextEdit::new(range, new_name.to_owned()));
        let uri = at.workspace.uri(&source.name).ok_or("a spec has no URI")?;
        changes.insert(uri, edits.collect());
    }
    let mut done = HashMap::new();
    let after = Vec::from_iter(
        sources
            .iter()
            .map(|source| edited(source, &texts, &mut done)),
    );
    refuse_new_errors(&sources, &after)?;
    // The edit adds and removes no token, so each site is still the same one.
    if mentions(&Index::new(&after), site).1 != sites {
        return Err(format!("`{new_name}` already means something else"));
    }
    Ok(WorkspaceEdit::new(changes))
}

/// A spec and those that it uses, with these new texts.
fn edited(
    source: &Source,
    texts: &HashMap<&str, String>,
    done: &mut HashMap<String, Arc<Source>>,
) -> Source {
    let mut new = Source::new(
        &source.name,
        texts.get(&*source.name).unwrap_or(&source.text),
    );
    for (path, used) in &source.uses {
        if !done.contains_key(&used.name) {
            let used = edited(used, texts, done);
            done.insert(used.name.clone(), used.into());
        }
        new.uses.push((path.clone(), Arc::clone(&done[&used.name])));
    }
    new
}

fn refuse_new_errors(before: &[Source], after: &[Source]) -> Result<(), String> {
    let errors = |source| {
        let errors = ods_spec::check(source).err();
        Vec::from_iter(errors.iter().flatten().map(|error| error.message.clone()))
    };
    for (before, after) in before
        .iter()
        .zip(after)
        .filter(|(before, after)| before != after)
    {
        let (old, new) = (errors(before), errors(after));
        if new.len() > old.len() {
            let first = new
                .iter()
                .find(|message| !old.contains(message))
                .unwrap_or(&new[0]);
            return Err(format!("that name would break {}: {first}", before.name));
        }
    }
    Ok(())
}
