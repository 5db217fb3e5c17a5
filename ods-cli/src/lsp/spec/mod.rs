//! The server's answers about a spec.
//!
//! Errors are the checker's. All else comes from the [outline](crate::outline), so it works while
//! the spec is broken.

mod builder;
mod complete;
mod hover;
mod index;
mod manual;
mod places;
mod references;
mod symbols;

use lsp_types::{DiagnosticSeverity, Location, TextEdit};
use ods_spec::Source;

pub use self::complete::completions;
pub use self::hover::{describe, hover};
pub use self::index::{Index, Site};
pub use self::references::{prepare_rename, references, rename};
pub use self::symbols::symbols;
use super::positions::Lines;
use super::problems::Problem;
use super::requests::Cursor;
use super::workspace::{Document, Workspace};
use crate::loader::used_by;

/// The spec with those that it uses, or alone if they cannot be read.
fn source_of(workspace: &Workspace, document: &Document) -> Source {
    let source = workspace.source(document);
    source.unwrap_or_else(|_| Source::new(&document.name, &document.text))
}

fn offsets(lines: &Lines<'_>, place: &ods_spec::Location) -> std::ops::Range<usize> {
    lines.offset_in_spec(place.line, place.column)..lines.offset_in_spec(place.end.0, place.end.1)
}

/// The mistakes of a spec. One in a spec that it uses is shown at that `use`.
pub fn problems(workspace: &Workspace, document: &Document) -> Vec<Problem> {
    let lines = Lines::new(&document.text);
    let error =
        |offsets, message| Problem::new(DiagnosticSeverity::ERROR, lines.range(offsets), message);
    let sources = match workspace.source(document) {
        Ok(source) => [source],
        Err(message) => return vec![error(use_statement(document, None), message)],
    };
    let Err(errors) = ods_spec::check(&sources[0]) else {
        return Vec::new();
    };
    let used = used_by(&sources);
    let locate = |place: &ods_spec::Location| {
        let mut all = sources.iter().chain(used.iter().map(|&(_, used)| used));
        let source = all.find(|source| source.name == place.file)?;
        workspace.location(source, offsets(&Lines::new(&source.text), place))
    };
    let problems = errors.iter().map(|found| {
        let mut message = found.message.clone();
        message.extend(found.help.iter().map(|help| format!("\nhelp: {help}")));
        let mut problem;
        if found.location.file == document.name {
            let place = offsets(&lines, &found.location);
            problem = error(place.clone(), message);
            problem.find_fix(&document.text, &lines, place, "-");
        } else {
            let file = &found.location.file;
            let path = used
                .iter()
                .find(|(_, used)| used.name == *file)
                .map(|&(path, _)| path);
            problem = error(
                use_statement(document, path),
                format!("in {file}: {message}"),
            );
            if let Some(location) = locate(&found.location) {
                problem.relate(location, &found.message);
            }
        }
        for (place, text) in &found.labels {
            if let Some(location) = locate(place) {
                problem.relate(location, text);
            }
        }
        problem
    });
    problems.collect()
}

/// The `use` of this path, or else the first.
fn use_statement(document: &Document, path: Option<&str>) -> std::ops::Range<usize> {
    let outline = crate::outline::Outline::of_valid(&document.text);
    let uses = outline
        .items()
        .filter(|&item| outline.keyword(item) == "use");
    let found = uses.min_by_key(|&item| Some(&*index::used_path(&outline, item)) != path);
    found.map_or(0..0, |item| {
        let head = &outline.statements[item].head;
        outline.tokens[head.start].start..outline.tokens[head.end - 1].end()
    })
}

/// Where the name at the cursor is declared. A template's `$x` may be a field of several ops.
pub fn definition(at: Cursor<'_>) -> Option<Vec<Location>> {
    let sources = [source_of(at.workspace, at.document)];
    let index = Index::new(&sources);
    let declared = index.resolve(index.name_at(at.offset)?).into_iter();
    let places = declared.map(|site| {
        at.workspace
            .location(index.source(site), index.offsets(site))
    });
    Some(places.flatten().collect())
}

/// The edit that formats a spec. One with a syntax error is left alone.
pub fn formatting(document: &Document) -> Option<Vec<TextEdit>> {
    let formatted = crate::fmt::format(&Source::new(&document.name, &document.text)).ok()?;
    let whole = Lines::new(&document.text).range(0..document.text.len());
    let edit = (formatted != document.text).then(|| TextEdit::new(whole, formatted));
    Some(Vec::from_iter(edit))
}
