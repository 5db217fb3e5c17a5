//! Translates an op's native traits and interfaces. One that the language lacks becomes a marker.

use std::collections::HashSet;

use super::names::Kind;
use super::records::Record;
use super::snippets::{self, TRAITS};
use super::text::{Piece, Stage, Text, Todo};
use super::{Importer, MAX_DEPTH, cpp};

/// The op's traits in order, with lists spread out.
pub(super) fn flattened(op: Record<'_>) -> Vec<Record<'_>> {
    let (mut traits, mut seen) = (Vec::new(), HashSet::new());
    let mut pending: Vec<_> = op
        .records("traits")
        .into_iter()
        .rev()
        .map(|one| (one, 0))
        .collect();
    while let Some((one, depth)) = pending.pop() {
        if depth > MAX_DEPTH || !seen.insert(one.key()) {
            continue;
        }
        if one.is("TraitList") {
            pending.extend(
                one.records("traits")
                    .into_iter()
                    .rev()
                    .map(|one| (one, depth + 1)),
            );
        } else {
            traits.push(one);
        }
    }
    traits
}

/// The name of a trait's or interface's class, without namespaces or arguments.
pub(super) fn cpp_name(one: Record<'_>) -> &str {
    let class = one.text("trait").split('<').next().unwrap_or_default();
    cpp::unqualified(class.strip_suffix("::Trait").unwrap_or(class))
}

/// The arguments of a trait such as `HasParent<A, B>`.
fn arguments(one: Record<'_>) -> Option<&str> {
    Some(one.text("trait").split_once('<')?.1.rsplit_once('>')?.0)
}

/// Whether one of the traits has this class.
pub(super) fn has(traits: &[Record<'_>], class: &str) -> bool {
    traits.iter().any(|one| cpp_name(*one) == class)
}

impl<'a> Importer<'a> {
    /// The names for the op's trait list. What cannot be listed is noted in `notes`.
    pub(super) fn trait_list(
        &mut self,
        op: Record<'a>,
        traits: &[Record<'a>],
        owner: &str,
        notes: &mut Text,
    ) -> Vec<String> {
        let mut list = Vec::new();
        for one in traits.iter().filter(|one| !one.is("PredTrait")) {
            list.extend(self.translate_trait(*one, notes));
        }
        list.extend(default_dialect(op).map(|dialect| format!("DefaultDialect<{dialect}>")));
        if list
            .iter()
            .any(|name| name.starts_with("SingleBlockImplicitTerminator"))
        {
            list.retain(|name| name != "SingleBlock");
        }
        let mut seen = HashSet::new();
        list.retain(|name| !name.is_empty() && seen.insert(name.clone()));
        list.retain(|name| {
            let refusal = self.refusal(&Piece::new(Stage::Member, owner, name));
            if let Some(reason) = refusal {
                notes.todo(Todo::Trait, &format!("`{name}` is refused: {reason}."));
            }
            refusal.is_none()
        });
        list
    }

    fn translate_trait(&mut self, one: Record<'a>, notes: &mut Text) -> Option<String> {
        let name = cpp_name(one);
        if one.is("SideEffectsTraitBase")
            && name == "MemoryEffectOpInterface"
            && one.records("effects").is_empty()
        {
            return Some("Pure".to_owned());
        }
        let namespace = cpp::normalize(&format!("{}::", one.text("cppNamespace")));
        if matches!(namespace.as_str(), "" | "OpTrait::")
            && let Some(builtin) = snippets::translate(TRAITS, name)
        {
            return Some(builtin);
        }
        let Some(arguments) = arguments(one) else {
            return Some(self.marker(one));
        };
        if matches!(name, "HasParent" | "SingleBlockImplicitTerminator") {
            let ops = arguments.split(',').map(|class| self.op_of_class(class));
            if let Some(ops) = ops.collect::<Option<Vec<_>>>() {
                return Some(format!("{name}<{}>", ops.join(", ")));
            }
            let note = format!("add `{name}<\"dialect.op\">`, with the name of `{arguments}`.");
            notes.todo(Todo::Trait, &note);
        } else {
            notes.todo(
                Todo::Trait,
                &format!("write `{name}<{arguments}>` as a `hook` trait."),
            );
        }
        None
    }

    /// The marker for a trait or interface, which is declared on first use.
    fn marker(&mut self, one: Record<'a>) -> String {
        let class = cpp_name(one);
        if let Some(name) = self.markers.get(class) {
            return name.clone();
        }
        let name = self.take_name(Kind::Trait, &[class, &format!("{class}Trait")]);
        let mut out = Text::default();
        if !one.is("InterfaceTrait") {
            out.todo(
                Todo::Trait,
                "if its C++ verifies the op, add `hook` and implement `VerifyTrait`.",
            );
        } else if one.text("verify").trim().is_empty() {
            out.todo(
                Todo::Interface,
                "to call its methods, make it an `interface` and a Rust trait.",
            );
        } else {
            out.todo(
                Todo::Interface,
                "its C++ verifies the op; add `hook` and implement `VerifyTrait`.",
            );
        }
        out.line(&format!("trait {name};"));
        self.traits_text.paragraph(out);
        self.markers.insert(class.to_owned(), name.clone());
        name
    }
}

/// The dialect that the op's `getDefaultDialect` returns.
fn default_dialect(op: Record<'_>) -> Option<String> {
    let (_, after) = op
        .text("extraClassDeclaration")
        .split_once("getDefaultDialect")?;
    let body = cpp::normalize(after.split_inclusive('}').next()?);
    Some(cpp::capture("(){return\"@\";}", &body)?[0].to_owned())
}
