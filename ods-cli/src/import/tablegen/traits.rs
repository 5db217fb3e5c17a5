//! The traits and interfaces of an op, type or attribute, and the methods that it overrides.

use std::collections::HashSet;

use super::{MAX_DEPTH, Record};
use crate::import::cpp::{self, Method};

/// The traits of one definition, in the order in which mlir-tblgen takes them.
pub struct Traits<'a> {
    owner: Record<'a>,
    list: Vec<Record<'a>>,
}

impl<'a> Traits<'a> {
    /// Spreads out lists, and puts an interface's bases before it.
    pub fn of(owner: Record<'a>) -> Self {
        let mut list = Vec::new();
        flatten(owner.records("traits"), 0, &mut HashSet::new(), &mut list);
        Traits { owner, list }
    }

    pub fn iter(&self) -> impl Iterator<Item = Record<'a>> {
        self.list.iter().copied()
    }

    /// Whether one of them has this class.
    pub fn has(&self, class: &str) -> bool {
        self.iter().any(|one| class_name(one) == class)
    }

    /// The definition's own version of an interface's method, if it has one.
    pub fn method(&self, name: &str) -> Option<Method> {
        let code =
            ["extraClassDeclaration", "extraClassDefinition"].map(|field| self.owner.text(field));
        let is_declared = |one: Record<'_>| one.texts("alwaysOverriddenMethods").contains(&name);
        cpp::method(&code.join("\n"), name)
            .or_else(|| self.iter().any(is_declared).then_some(Method::OutOfLine))
    }
}

fn flatten<'a>(
    traits: Vec<Record<'a>>,
    depth: usize,
    seen: &mut HashSet<super::Key<'a>>,
    out: &mut Vec<Record<'a>>,
) {
    for one in traits {
        if depth > MAX_DEPTH || !seen.insert(one.key()) {
            continue;
        }
        if one.is("TraitList") {
            flatten(one.records("traits"), depth + 1, seen, out);
        } else {
            flatten(one.records("baseInterfaces"), depth + 1, seen, out);
            out.push(one);
        }
    }
}

/// The name of a trait's or interface's class, without namespaces or arguments.
pub fn class_name(one: Record<'_>) -> &str {
    let class = one.text("trait").split('<').next().unwrap_or_default();
    cpp::unqualified(class.strip_suffix("::Trait").unwrap_or(class))
}

/// Whether MLIR itself defines the trait. A dialect may have its own of the same name.
pub fn is_common(one: Record<'_>) -> bool {
    let namespace = cpp::normalize(&format!("{}::", one.text("cppNamespace")));
    matches!(namespace.as_str(), "" | "OpTrait::")
}

/// The arguments of a trait such as `HasParent<A, B>`.
pub fn arguments(one: Record<'_>) -> Option<&str> {
    Some(one.text("trait").split_once('<')?.1.rsplit_once('>')?.0)
}
