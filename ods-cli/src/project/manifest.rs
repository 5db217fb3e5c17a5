//! Reads from a `Cargo.toml` where its crate's workspace and local dependencies are.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::absolute;

/// A `Cargo.toml`.
pub struct Manifest {
    pub folder: PathBuf,
    table: Table,
}

/// The manifests in the folders around a path, from the inside out.
fn around(path: &Path) -> impl Iterator<Item = Manifest> {
    path.ancestors().filter_map(|folder| {
        let text = std::fs::read_to_string(folder.join("Cargo.toml")).ok()?;
        Some(Manifest {
            folder: folder.to_owned(),
            table: text.parse().unwrap_or_default(),
        })
    })
}

/// The root of the cargo workspace that holds a file, or else of its package.
pub fn workspace_of(file: &Path) -> Option<PathBuf> {
    let root = Manifest::of_workspace(file).or_else(|| Manifest::of_package(file));
    root.map(|manifest| manifest.folder)
}

impl Manifest {
    /// The nearest manifest around a file.
    pub fn of_package(file: &Path) -> Option<Self> {
        around(file).next()
    }

    fn of_workspace(path: &Path) -> Option<Self> {
        around(path).find(|manifest| manifest.table.contains_key("workspace"))
    }

    /// The name by which Rust code knows the package's library.
    pub fn library(&self) -> String {
        let name = |section| self.table.get(section)?.get("name")?.as_str();
        let name = name("lib").or_else(|| name("package"));
        name.unwrap_or_default().replace('-', "_")
    }

    /// The folder of the dependency that Rust code knows by this name, if it is given by its path.
    pub fn dependency(&self, name: &str) -> Option<PathBuf> {
        let targets = self.table.get("target").and_then(Value::as_table);
        let targets = targets.into_iter().flat_map(Table::values);
        let owners = std::iter::once(&self.table).chain(targets.filter_map(Value::as_table));
        let lists = owners.flat_map(|owner| {
            ["dependencies", "dev-dependencies"].map(|kind| owner.get(kind)?.as_table())
        });
        let workspace = Self::of_workspace(&self.folder);
        lists.flatten().flatten().find_map(|(key, entry)| {
            let (owner, entry) = match entry.get("workspace") {
                Some(_) => {
                    let root = workspace.as_ref()?;
                    (root, root.table["workspace"].get("dependencies")?.get(key)?)
                }
                None => (self, entry),
            };
            let folder = absolute(&owner.folder.join(entry.get("path")?.as_str()?));
            let known_as = match entry.get("package") {
                Some(_) => key.replace('-', "_"),
                None => Self::of_package(&folder)?.library(),
            };
            (known_as == name).then_some(folder)
        })
    }
}
