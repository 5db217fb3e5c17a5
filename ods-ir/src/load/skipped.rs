//! Lists the hooks that a loaded dialect goes without.

use std::collections::BTreeMap;
use std::fmt::Write;

use ods_spec::model::{Dialect, LinkTarget, TraitKind, TraitUse};

use crate::core::links::Target;

/// A dialect that [`Context::load`](crate::Context::load) has registered.
#[derive(Clone, Debug)]
pub struct Loaded {
    file: String,
    name: String,
    /// What lacks each kind of hook.
    skipped: BTreeMap<&'static str, Vec<String>>,
}

impl Loaded {
    pub(super) fn new(file: String, dialect: &Dialect, links: &[Target]) -> Self {
        let (name, mut skipped) = (dialect.name.clone(), BTreeMap::<_, Vec<_>>::new());
        let mut skip = |hook, owner| skipped.entry(hook).or_default().push(owner);
        for (sigil, items) in [('!', &dialect.types), ('#', &dialect.attributes)] {
            for item in items {
                if item
                    .declared_traits
                    .iter()
                    .any(|one| one.kind == TraitKind::Interface)
                {
                    skip("interface", format!("{sigil}{name}.{}", item.mnemonic));
                }
            }
            for item in items.iter().filter(|item| item.verify) {
                skip("verify", format!("{sigil}{name}.{}", item.mnemonic));
            }
        }
        for hook in &dialect.rule_hooks {
            skip("rule", hook.rust_name.clone());
        }
        for op in &dialect.ops {
            let is_interface = |used: &TraitUse| {
                matches!(
                    used,
                    TraitUse::Declared {
                        kind: TraitKind::Interface,
                        ..
                    }
                )
            };
            let interface = op.traits.iter().any(is_interface).then_some("interface");
            for hook in op.hooks.iter().map(|hook| hook.keyword()).chain(interface) {
                skip(hook, format!("{name}.{}", op.mnemonic));
            }
        }
        for (link, _) in dialect
            .links
            .iter()
            .zip(links)
            .filter(|(_, target)| !target.has_hook())
        {
            match link {
                LinkTarget::Constraint(item) => skip("constraint", item.rust_name.clone()),
                LinkTarget::Trait(declared) => match declared.kind {
                    TraitKind::Verified | TraitKind::Predicate => {
                        skip("trait", declared.item.rust_name.clone())
                    }
                    TraitKind::Marker | TraitKind::Interface => {}
                },
                LinkTarget::Custom(directive) => skip("custom", directive.clone()),
                LinkTarget::Parametric(_) | LinkTarget::Enum(_) => {}
            }
        }
        Self {
            file,
            name,
            skipped,
        }
    }

    /// The dialect's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Each hook that is skipped: the spec's word for its kind, and what it belongs to.
    pub fn skipped_hooks(&self) -> impl Iterator<Item = (&str, &str)> {
        self.skipped
            .iter()
            .flat_map(|(&hook, owners)| owners.iter().map(move |owner| (hook, &**owner)))
    }

    /// What a tool says about the skipped hooks, if there are any.
    pub fn warning(&self) -> Option<String> {
        let mut text = format!(
            "warning: {} is loaded without Rust, so these hooks are skipped:",
            self.file
        );
        for (hook, owners) in &self.skipped {
            let _ = write!(text, "\n  {hook}: {}", owners.join(", "));
        }
        (!self.skipped.is_empty()).then_some(text)
    }
}
