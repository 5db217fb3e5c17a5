//! Finds the specs around a file, and the one that a Rust path means, with no cargo and no rustc.
//!
//! Invariant: a folder is searched once, until [`Projects::forget`].

mod derives;
mod manifest;

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use ods_spec::Source;
use walkdir::{DirEntry, WalkDir};

use self::derives::Derive;
use self::manifest::Manifest;
use crate::loader::dialect_name;

/// How many files and folders one search looks at.
const MAX_ENTRIES: usize = 200_000;

/// The file of a spec, and the name of its dialect.
pub type NamedSpec = (PathBuf, String);

/// What is known of the folders around the files that were asked about.
#[derive(Debug, Default)]
pub struct Projects {
    /// Folders whose specs belong together, whatever their manifests say.
    pub folders: Vec<PathBuf>,
    /// The text of each spec that an editor has open.
    pub unsaved: HashMap<PathBuf, String>,
    derives: RefCell<HashMap<PathBuf, Rc<[Derive]>>>,
    specs: RefCell<HashMap<PathBuf, Rc<[NamedSpec]>>>,
}

impl Projects {
    /// Drops what was found, since files have changed.
    pub fn forget(&mut self) {
        self.derives.get_mut().clear();
        self.specs.get_mut().clear();
    }

    /// The spec in a file, as its editor has it.
    pub fn read(&self, file: &Path) -> Result<Source, String> {
        match self.unsaved.get(file) {
            Some(text) => Ok(Source::new(file.display().to_string(), text)),
            None => Source::read(file),
        }
    }

    /// The spec of the struct that derives `Dialect` and that `path` means in the spec `user`.
    ///
    /// The path may be relative or go through a re-export, so the most final segments in common win.
    pub fn derived_spec(&self, path: &str, user: &Path) -> Option<PathBuf> {
        let (user, wanted) = (absolute(user), segments(path));
        let own = Manifest::of_package(&user)?;
        let folder = match own.dependency(wanted[0]) {
            Some(folder) => folder,
            None if is_ours(wanted[0]) && own.library() != wanted[0] => return None,
            None => own.folder,
        };
        let derives = self.derives_in(folder);
        let ranked = derives
            .iter()
            .filter(|derive| derive.spec != user)
            .map(|derive| {
                let pairs = derive.path.iter().rev().zip(wanted.iter().rev());
                let shared = pairs.take_while(|(own, wanted)| own == *wanted).count();
                (shared, closeness(&derive.spec, &user), &derive.spec)
            });
        let (shared, _, spec) = ranked.max()?;
        (shared > 0).then(|| spec.clone())
    }

    fn derives_in(&self, package: PathBuf) -> Rc<[Derive]> {
        let mut known = self.derives.borrow_mut();
        Rc::clone(
            known
                .entry(package)
                .or_insert_with_key(|package| derives::find(package).into()),
        )
    }

    /// Whether the dialect of this spec has more ops, which are defined in Rust.
    pub fn has_ops_in_rust(&self, spec: &Path) -> bool {
        let derives = Manifest::of_package(spec).map(|own| self.derives_in(own.folder));
        derives.is_some_and(|derives| derives.iter().any(|it| it.spec == spec && it.has_ops))
    }

    /// The spec around `user` whose dialect has the name of the struct in `path`, or else of its
    /// module. It needs no Rust.
    pub fn spec_named_in(&self, path: &str, user: &Path) -> Option<PathBuf> {
        let (user, wanted) = (absolute(user), segments(path));
        if is_ours(wanted[0]) {
            return None;
        }
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        let mut wanted = wanted.into_iter().rev().map(plain);
        let item = wanted.next()?;
        let stem = item.strip_suffix("dialect").map(str::to_owned);
        let specs = self.specs_around(&user);
        [Some(item), stem, wanted.next()]
            .into_iter()
            .find_map(|wanted| {
                let is_wanted =
                    |(file, name): &&NamedSpec| *file != user && Some(plain(name)) == wanted;
                specs.iter().find(is_wanted).map(|(file, _)| file.clone())
            })
    }

    /// The specs of a file's workspace and those that are open, the nearest first. A file in no
    /// workspace has those of its folder.
    pub fn specs_around(&self, file: &Path) -> Vec<NamedSpec> {
        let mut roots = self.folders.clone();
        roots.extend(manifest::workspace_of(file));
        let mut searches = Vec::from_iter(roots.iter().map(|root| (&**root, usize::MAX)));
        if !roots.iter().any(|root| file.starts_with(root)) {
            searches.extend(file.parent().map(|folder| (folder, 1)));
        }
        let mut specs = Vec::new();
        for (folder, depth) in searches {
            let mut known = self.specs.borrow_mut();
            let found = known
                .entry(folder.to_owned())
                .or_insert_with(|| find_specs(folder, depth));
            let saved = found
                .iter()
                .filter(|(file, _)| !self.unsaved.contains_key(file));
            specs.extend(saved.cloned());
        }
        specs.extend(self.unsaved.iter().map(|(file, text)| {
            let name = ods_spec::dialect_name(text).unwrap_or_default();
            (file.clone(), name.to_owned())
        }));
        specs.sort_by_cached_key(|(spec, _)| {
            let nearness = std::cmp::Reverse(closeness(spec, file));
            (nearness, spec.components().count(), spec.clone())
        });
        specs.dedup();
        specs
    }
}

/// Whether this is the name of a crate of shipped dialects.
fn is_ours(name: &str) -> bool {
    matches!(name, "ods_ir" | "ods_dialects")
}

fn segments(path: &str) -> Vec<&str> {
    let segments = path.split("::");
    segments.map(|name| name.trim_start_matches("r#")).collect()
}

/// How many leading components two paths share.
fn closeness(a: &Path, b: &Path) -> usize {
    let pairs = a.components().zip(b.components());
    pairs.take_while(|(a, b)| a == b).count()
}

/// The path from the root, with no `..`. Links are not followed, so it stays as an editor has it.
pub fn absolute(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in std::path::absolute(path)
        .as_deref()
        .unwrap_or(path)
        .components()
    {
        match component {
            Component::ParentDir => _ = plain.pop(),
            other => plain.push(other),
        }
    }
    plain
}

/// The files with this extension under a folder, but not in what is hidden, built or `is_foreign`.
fn files_under(
    folder: &Path,
    depth: usize,
    extension: &str,
    is_foreign: fn(&Path) -> bool,
) -> Vec<PathBuf> {
    let is_skipped = |entry: &DirEntry| {
        let name = entry.file_name().as_encoded_bytes();
        entry.depth() > 0
            && entry.file_type().is_dir()
            && (name.starts_with(b".")
                || matches!(name, b"target" | b"node_modules")
                || entry.path().join("CACHEDIR.TAG").exists()
                || is_foreign(entry.path()))
    };
    let entries = WalkDir::new(folder).max_depth(depth).into_iter();
    let entries = entries.filter_entry(|entry| !is_skipped(entry));
    let paths = entries.take(MAX_ENTRIES).flatten().map(DirEntry::into_path);
    paths
        .filter(|path| path.extension().is_some_and(|own| own == extension) && path.is_file())
        .collect()
}

fn find_specs(folder: &Path, depth: usize) -> Rc<[NamedSpec]> {
    let files = files_under(folder, depth, "ods", |_| false).into_iter();
    let named = files.filter_map(|file| {
        let name = dialect_name(&Source::read(&file).ok()?).to_owned();
        Some((file, name))
    });
    named.collect()
}
