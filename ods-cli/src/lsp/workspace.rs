//! The open documents, the specs around them, and the URIs of both.
//!
//! A document goes by a name, which is also that of its [`Source`]: the absolute path of a file,
//! `arith.ods` for a shipped spec, and for anything else its URI.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lsp_types::{Location, TextDocumentContentChangeEvent, TextDocumentItem, Uri};
use ods_spec::Source;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use tempfile::TempDir;

use super::positions::Lines;
use super::problems::Problem;
use crate::project::{self, NamedSpec, Projects};
use crate::specs::{self, Resolver};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// A text that the client has open.
pub struct Document {
    pub name: String,
    pub uri: Uri,
    pub text: String,
    pub version: i32,
    /// Whether it is a spec, and not IR.
    pub is_spec: bool,
    /// What the client was last told; `None` after an edit.
    pub problems: Option<Vec<Problem>>,
}

/// All that the server knows.
pub struct Workspace {
    pub documents: BTreeMap<String, Document>,
    /// Whether a spec may have changed since the documents were checked.
    pub specs_changed: bool,
    resolver: Resolver,
    /// A folder for copies of the shipped specs, since an editor can go only to a file.
    copies: OnceCell<Option<TempDir>>,
}

/// The file behind a `file:` URI.
pub fn path_of(uri: &Uri) -> Option<PathBuf> {
    let path = percent_decode_str(uri.as_str().strip_prefix("file:")?)
        .decode_utf8()
        .ok()?;
    let path = path
        .strip_prefix("//localhost/")
        .or(path.strip_prefix("///"))
        .map_or_else(
            || path.to_string(),
            |local| format!("{}{local}", if cfg!(windows) { "" } else { "/" }),
        );
    Some(project::absolute(Path::new(&path)))
}

fn uri_of(path: &Path) -> Option<Uri> {
    let path = path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    let path = utf8_percent_encode(path.trim_start_matches('/'), ESCAPED);
    format!("file:///{path}").parse().ok()
}

/// The file of the document with this name, unless it is shipped or has none.
fn file_of(name: &str) -> Option<&Path> {
    Some(Path::new(name)).filter(|path| path.is_absolute())
}

impl Workspace {
    pub fn new() -> Self {
        Self {
            documents: BTreeMap::new(),
            specs_changed: false,
            resolver: Resolver::searching(),
            copies: OnceCell::new(),
        }
    }

    /// What is known of the files, which is about to change.
    pub fn projects_mut(&mut self) -> &mut Projects {
        self.specs_changed = true;
        self.resolver.projects.get_or_insert_default()
    }

    pub fn name_of(&self, uri: &Uri) -> String {
        let Some(path) = path_of(uri) else {
            return uri.as_str().to_owned();
        };
        let copies = self.copies.get().and_then(Option::as_ref);
        let copy = copies.and_then(|copies| path.strip_prefix(copies).ok());
        copy.unwrap_or(&path).display().to_string()
    }

    pub fn open(&mut self, item: TextDocumentItem) {
        let name = self.name_of(&item.uri);
        let is_spec =
            name.ends_with(".ods") || item.language_id == "ods" && !name.ends_with(".mlir");
        let document = Document {
            name: name.clone(),
            uri: item.uri,
            text: item.text,
            version: item.version,
            is_spec,
            problems: None,
        };
        self.documents.insert(name.clone(), document);
        self.projects_mut().forget();
        self.share_text(&name);
    }

    pub fn edit(&mut self, uri: &Uri, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        let name = self.name_of(uri);
        let Some(document) = self.documents.get_mut(&name) else {
            return;
        };
        for change in changes {
            let range = change.range.map_or(0..document.text.len(), |range| {
                let lines = Lines::new(&document.text);
                let (start, end) = (lines.offset(range.start), lines.offset(range.end));
                start.min(end)..start.max(end)
            });
            document.text.replace_range(range, &change.text);
        }
        (document.version, document.problems) = (version, None);
        self.share_text(&name);
    }

    pub fn close(&mut self, uri: &Uri) {
        let name = self.name_of(uri);
        self.documents.remove(&name);
        self.projects_mut().forget();
        self.projects_mut().unsaved.remove(Path::new(&name));
    }

    /// Lets other documents see the text of an open spec.
    fn share_text(&mut self, name: &str) {
        let spec = self.documents.get(name).filter(|document| document.is_spec);
        if let Some((file, text)) = file_of(name).zip(spec.map(|spec| spec.text.clone())) {
            self.projects_mut().unsaved.insert(file.to_owned(), text);
        }
    }

    /// An open spec, with those that it uses.
    pub fn source(&self, document: &Document) -> Result<Source, String> {
        match file_of(&document.name) {
            Some(file) => self.read(file),
            None => self.resolver.source(&document.name, document.text.clone()),
        }
    }

    /// The spec in a file, with those that it uses.
    pub fn read(&self, file: &Path) -> Result<Source, String> {
        self.resolver.read(file)
    }

    /// The specs that belong with a document, the nearest first.
    pub fn specs_around(&self, document: &Document) -> Vec<NamedSpec> {
        let file = file_of(&document.name).unwrap_or(Path::new(""));
        let projects = self.resolver.projects.as_ref();
        projects.map_or(Vec::new(), |projects| projects.specs_around(file))
    }

    /// Whether the dialect of this spec has more ops, which are defined in Rust.
    pub fn has_ops_in_rust(&self, spec: &Path) -> bool {
        self.resolver
            .projects
            .iter()
            .any(|projects| projects.has_ops_in_rust(spec))
    }

    /// The spec of a dialect, as a document sees it.
    pub fn dialect(&self, name: &str, document: &Document) -> Option<Source> {
        let around = self.specs_around(document);
        match around.iter().find(|(_, dialect)| dialect == name) {
            Some((file, _)) => self.read(file).ok(),
            None => specs::shipped_source(name),
        }
    }

    /// Whether the user can edit the document with this name.
    pub fn is_editable(&self, name: &str) -> bool {
        file_of(name).is_some() || !is_shipped_name(name) && self.documents.contains_key(name)
    }

    /// The URI of the document with this name. It writes the copy of a shipped spec.
    pub fn uri(&self, name: &str) -> Option<Uri> {
        if let Some(document) = self.documents.get(name) {
            return Some(document.uri.clone());
        }
        if let Some(file) = file_of(name) {
            return uri_of(file);
        }
        let source = specs::shipped_source(name.strip_suffix(".ods")?)?;
        let folder = || {
            tempfile::Builder::new()
                .prefix("ods-shipped-")
                .tempdir()
                .ok()
        };
        let copy = self.copies.get_or_init(folder).as_ref()?.path().join(name);
        if !copy.exists() {
            std::fs::write(&copy, &source.text).ok()?;
        }
        uri_of(&copy)
    }

    /// A place in a spec, as the client counts it.
    pub fn location(&self, source: &Source, offsets: std::ops::Range<usize>) -> Option<Location> {
        let range = self.ranges(source, [offsets]).pop()?;
        Some(Location::new(self.uri(&source.name)?, range))
    }

    /// Several places in one spec.
    pub fn ranges(
        &self,
        source: &Source,
        places: impl IntoIterator<Item = std::ops::Range<usize>>,
    ) -> Vec<lsp_types::Range> {
        // An editor drops the byte order mark of a file when it opens it.
        let text = match self.documents.contains_key(&source.name) {
            true => &source.text,
            false => source.text.strip_prefix('\u{feff}').unwrap_or(&source.text),
        };
        let (lines, dropped) = (Lines::new(text), source.text.len() - text.len());
        let moved = |offset: usize| offset.saturating_sub(dropped);
        let places = places.into_iter();
        places
            .map(|place| lines.range(moved(place.start)..moved(place.end)))
            .collect()
    }
}

fn is_shipped_name(name: &str) -> bool {
    name.ends_with(".ods") && !name.contains([':', '/'])
}
