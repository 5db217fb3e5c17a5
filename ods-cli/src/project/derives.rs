//! Finds each `#[ods(spec = "...")] struct Name` of a crate.

use std::path::{Path, PathBuf};

use super::{absolute, files_under};

/// A struct that derives `Dialect` from a spec in a file.
#[derive(Debug)]
pub struct Derive {
    /// The modules that its file's name implies, and its name.
    pub path: Vec<String>,
    pub spec: PathBuf,
    /// Whether it lists ops that are defined in Rust.
    pub has_ops: bool,
}

/// The derives of the package in this folder.
pub fn find(package: &Path) -> Vec<Derive> {
    let is_package = |folder: &Path| folder.join("Cargo.toml").exists();
    let mut derives = Vec::new();
    for file in files_under(package, usize::MAX, "rs", is_package) {
        let text = std::fs::read_to_string(&file).unwrap_or_default();
        for (spec, name, has_ops) in declared_in(&text) {
            // The macro looks in the same two places.
            let places = [file.with_file_name(""), package.to_owned()];
            let specs = places.map(|folder| absolute(&folder.join(spec)));
            let found = specs.into_iter().find(|spec| spec.is_file());
            derives.extend(found.map(|spec| Derive {
                path: modules(&file).chain([name.to_owned()]).collect(),
                spec,
                has_ops,
            }));
        }
    }
    derives
}

fn modules(file: &Path) -> impl Iterator<Item = String> {
    let names = file.iter().map(|name| name.to_string_lossy());
    names
        .filter(|name| !matches!(&**name, "mod.rs" | "lib.rs" | "main.rs"))
        .map(|name| name.trim_end_matches(".rs").to_owned())
}

/// For each derive in a Rust file: its `spec`, its struct's name, and whether it has `ops(...)`.
fn declared_in(text: &str) -> Vec<(&str, &str, bool)> {
    let mut has_ops = false;
    let (mut found, mut in_attribute, mut spec) = (Vec::new(), false, None);
    if !text.contains("ods(") {
        return found;
    }
    // A spec's words, strings and comments are Rust's.
    let tokens = crate::outline::lex(text);
    for window in tokens.windows(3) {
        match [0, 1, 2].map(|at| window[at].text) {
            [_, "ods", "("] => in_attribute = true,
            ["spec", "=", file] if in_attribute => spec = Some(file.trim_matches('"')),
            [_, "ops", "("] => has_ops = in_attribute,
            [_, "struct", name] => {
                found.extend(spec.take().map(|spec| (spec, name, has_ops)));
                (in_attribute, has_ops) = (false, false);
            }
            _ => {}
        }
    }
    found
}
