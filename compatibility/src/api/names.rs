//! Finds the item that a path means, and the paths by which users reach items.

use std::collections::{BTreeMap, HashMap};

use syn::{Ident, Item, UseTree, Visibility};

use super::sources::{Name, Sources, attributes, child, has};

/// A name in a module's scope.
struct Binding {
    name: String,
    /// The path in its `use`, or `None` if it is defined here.
    import: Option<Name>,
    is_public: bool,
}

/// The scope of every module.
pub struct Scopes(HashMap<Name, Vec<Binding>>);

/// The visibility and the name of an item that defines one.
pub fn definition(item: &Item) -> Option<(&Visibility, &Ident)> {
    Some(match item {
        Item::Const(item) => (&item.vis, &item.ident),
        Item::Enum(item) => (&item.vis, &item.ident),
        Item::Fn(item) => (&item.vis, &item.sig.ident),
        Item::Mod(item) => (&item.vis, &item.ident),
        Item::Static(item) => (&item.vis, &item.ident),
        Item::Struct(item) => (&item.vis, &item.ident),
        Item::Trait(item) => (&item.vis, &item.ident),
        Item::Type(item) => (&item.vis, &item.ident),
        Item::Union(item) => (&item.vis, &item.ident),
        _ => return None,
    })
}

pub fn is_public(visibility: &Visibility, attributes: &[syn::Attribute]) -> bool {
    matches!(visibility, Visibility::Public(_)) && !has(attributes, "doc(hidden)")
}

pub fn segments(path: &syn::Path) -> Name {
    path.segments
        .iter()
        .map(|part| part.ident.to_string())
        .collect()
}

/// Each name that a `use` binds, with its path. A glob binds `*` to its module.
fn imports(tree: &UseTree, prefix: &[String]) -> Vec<(String, Name)> {
    let path_of = |name: &Ident| match name == "self" {
        true => prefix.to_vec(),
        false => child(prefix, name),
    };
    match tree {
        UseTree::Path(step) => imports(&step.tree, &child(prefix, &step.ident)),
        UseTree::Group(group) => group
            .items
            .iter()
            .flat_map(|tree| imports(tree, prefix))
            .collect(),
        UseTree::Name(leaf) => {
            let path = path_of(&leaf.ident);
            vec![(path[path.len() - 1].clone(), path)]
        }
        UseTree::Rename(leaf) => vec![(leaf.rename.to_string(), path_of(&leaf.ident))],
        UseTree::Glob(_) => vec![("*".to_owned(), prefix.to_vec())],
    }
}

fn bindings(item: &Item) -> Vec<Binding> {
    let bind = |visibility, name, import| Binding {
        name,
        import,
        is_public: is_public(visibility, &attributes(item)),
    };
    match (item, definition(item)) {
        (Item::Use(item), _) => imports(&item.tree, &[])
            .into_iter()
            .map(|(name, path)| bind(&item.vis, name, Some(path)))
            .collect(),
        (_, Some((visibility, name))) => vec![bind(visibility, name.to_string(), None)],
        _ => Vec::new(),
    }
}

impl Scopes {
    pub fn of(sources: &Sources) -> Scopes {
        let scopes = sources.modules.iter().map(|(name, module)| {
            (
                name.clone(),
                module.items.iter().flat_map(bindings).collect(),
            )
        });
        Scopes(scopes.collect())
    }

    /// Whether the name is in one of the crates that were read.
    pub fn is_ours(&self, name: &[String]) -> bool {
        self.0.contains_key(&name[..1])
    }

    /// Where the item is defined that a path means in a module. Outside our crates, a path stands
    /// for itself.
    pub fn resolve(&self, module: &[String], path: &[String]) -> Name {
        let mut found = match path[0].as_str() {
            "crate" => module[..1].to_vec(),
            "self" | "super" => self.step(module, &path[0]),
            first => self
                .member(module, first)
                .unwrap_or_else(|| path[..1].to_vec()),
        };
        for name in &path[1..] {
            found = self.step(&found, name);
        }
        found
    }

    fn step(&self, from: &[String], name: &str) -> Name {
        match name {
            "self" => from.to_vec(),
            "super" => from[..from.len() - 1].to_vec(),
            _ => self.member(from, name).unwrap_or_else(|| child(from, name)),
        }
    }

    fn member(&self, module: &[String], name: &str) -> Option<Name> {
        let scope = self.0.get(module)?;
        if let Some(binding) = scope.iter().find(|binding| binding.name == name) {
            return Some(self.target(module, binding));
        }
        // One level only, since globs may form a cycle.
        let globs = scope.iter().filter(|binding| binding.name == "*");
        globs
            .filter(|glob| glob.import.as_ref().is_some_and(|path| path[0] != name))
            .find_map(|glob| {
                let from = self.target(module, glob);
                let binding = self
                    .0
                    .get(&from)?
                    .iter()
                    .find(|binding| binding.name == name)?;
                Some(self.target(&from, binding))
            })
    }

    fn target(&self, module: &[String], binding: &Binding) -> Name {
        match &binding.import {
            // In `use a::a`, the first `a` is the module.
            Some(path) if path[0] == binding.name => path[1..]
                .iter()
                .fold(self.module_or_crate(module, &path[0]), |from, name| {
                    self.step(&from, name)
                }),
            Some(path) => self.resolve(module, path),
            None => child(module, &binding.name),
        }
    }

    fn module_or_crate(&self, module: &[String], name: &str) -> Name {
        let inner = Some(child(module, name)).filter(|inner| self.0.contains_key(inner));
        inner.unwrap_or_else(|| vec![name.to_owned()])
    }

    /// The public paths of each item that has any, by the place of its definition.
    pub fn exports(&self) -> BTreeMap<Name, Vec<Name>> {
        let mut exports = BTreeMap::<Name, Vec<Name>>::new();
        let roots = self.0.keys().filter(|name| name.len() == 1);
        let mut pending: Vec<_> = roots.map(|root| (root.clone(), root.clone())).collect();
        while let Some((module, path)) = pending.pop() {
            for binding in self.0[&module].iter().filter(|binding| binding.is_public) {
                let target = self.target(&module, binding);
                if binding.name == "*" {
                    pending.push((target, path.clone()));
                    continue;
                }
                let path = child(&path, &binding.name);
                if self.0.contains_key(&target) {
                    pending.push((target.clone(), path.clone()));
                }
                exports.entry(target).or_default().push(path);
            }
        }
        exports.values_mut().for_each(|paths| paths.sort());
        exports
    }
}
