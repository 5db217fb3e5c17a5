//! Decides whether an op may be called free of effects, which lets passes erase and merge it.
//!
//! Invariant: an op with any effect of its own, declared or left to C++, gets no such trait.

use crate::import::tablegen::Record;
use crate::import::tablegen::traits::{self, Traits};

/// What ODS says of an op's effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effects {
    /// Nothing, so it may do anything.
    Unstated,
    /// It has none.
    None,
    /// It has those of the ops in it, and no others.
    Nested,
    /// It has some of its own.
    Own,
}

/// Whether the trait only says which effects the op has.
pub fn is_about_effects(one: Record<'_>) -> bool {
    one.is("SideEffectsTraitBase") && !has_own(one) || is_recursive(one)
}

pub fn of(op: Record<'_>, traits: &Traits<'_>) -> Effects {
    let variables = ["arguments", "results"]
        .into_iter()
        .flat_map(|side| op.dag(side));
    let mut decorators = variables
        .filter_map(|one| one.record)
        .flat_map(|one| one.records("decorators"));
    if decorators.any(|one| one.is("SideEffect"))
        || traits.iter().any(has_own)
        || traits.method("getEffects").is_some()
    {
        Effects::Own
    } else if traits.iter().any(is_recursive) {
        Effects::Nested
    } else if traits
        .iter()
        .any(|one| is_common(one, "MemoryEffectOpInterface"))
    {
        Effects::None
    } else {
        Effects::Unstated
    }
}

fn is_common(one: Record<'_>, class: &str) -> bool {
    traits::class_name(one) == class && traits::is_common(one)
}

fn is_recursive(one: Record<'_>) -> bool {
    is_common(one, "HasRecursiveMemoryEffects")
}

/// Whether the trait lists effects, or is an interface through which C++ reports them.
fn has_own(one: Record<'_>) -> bool {
    if one.is("SideEffectsTraitBase") {
        return !one.records("effects").is_empty();
    }
    // `DeclareOpInterfaceMethods` copies an interface's methods, but not its classes.
    traits::class_name(one) == "MemoryEffectOpInterface"
        || one.is("EffectOpInterfaceBase")
        || one
            .records("methods")
            .iter()
            .any(|method| method.text("name") == "getEffects")
}
