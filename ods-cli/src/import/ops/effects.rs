//! Translates what ODS says of an op's effects, which lets passes erase, merge and hoist it.
//!
//! Invariant: an op with any effect that is left to C++ is said to have unknown effects.

use super::definition::Op;
use crate::import::cpp;
use crate::import::markers::Markers;
use crate::import::spec::{Part, Refusals, Text, Todo};
use crate::import::tablegen::Record;
use crate::import::tablegen::traits;

/// The traits that claim something about effects.
pub const CLAIMS: [&str; 4] = [
    "Pure",
    "NoMemoryEffect",
    "RecursivelyPure",
    "RecursiveMemoryEffects",
];

/// One effect that ODS lists, with the name of the field that it acts on.
type Listed<'a> = (Record<'a>, &'a str);

/// Whether the trait only says which memory effects the op has.
pub fn is_about_effects(one: Record<'_>) -> bool {
    one.is("SideEffectsTraitBase") && is_common(one, "MemoryEffectOpInterface") || is_recursive(one)
}

/// The effects of the op itself, unless some are left to C++, or are not on memory.
fn listed<'a>(op: &Op<'a>) -> Option<Vec<Listed<'a>>> {
    let variables = ["arguments", "results"]
        .into_iter()
        .flat_map(|side| op.record.dag(side));
    let on_fields = variables.flat_map(|one| {
        let decorators = one.record.map(|record| record.records("decorators"));
        let effects = decorators
            .unwrap_or_default()
            .into_iter()
            .filter(|one| one.is("SideEffect"));
        effects.map(move |effect| (effect, one.name))
    });
    let on_op = op
        .traits
        .iter()
        .flat_map(|one| one.records("effects"))
        .map(|effect| (effect, ""));
    let effects: Vec<_> = on_fields.chain(on_op).collect();
    let is_whole = effects.iter().all(|(effect, _)| word(*effect).is_some())
        && !op.traits.iter().any(is_computed)
        && op.traits.method("getEffects").is_none();
    is_whole.then_some(effects)
}

fn word(effect: Record<'_>) -> Option<&'static str> {
    Some(match cpp::normalize(effect.text("effect")).as_str() {
        "MemoryEffects::Read" => "read",
        "MemoryEffects::Write" => "write",
        "MemoryEffects::Allocate" => "allocate",
        "MemoryEffects::Free" => "free",
        _ => return None,
    })
}

/// Whether the spec has all the effects of the op itself.
fn are_written(op: &Op<'_>, refusals: &Refusals) -> bool {
    listed(op).is_some() && refusals.reason(&part(op)).is_none()
}

fn part(op: &Op<'_>) -> Part {
    Part::Trait(op.name.to_owned(), "effects".to_owned())
}

/// The one of [`CLAIMS`] that the op has.
pub fn claim(op: &Op<'_>, refusals: &Refusals) -> Option<&'static str> {
    let is_safe = |class| op.traits.has(class) && op.traits.method("getSpeculatability").is_none();
    let (always, recursively) = (
        is_safe("AlwaysSpeculatableImplTrait"),
        is_safe("RecursivelySpeculatableImplTrait"),
    );
    let own = listed(op).filter(|own| {
        are_written(op, refusals) && (own.is_empty() || !op.traits.has("SymbolOpInterface"))
    })?;
    Some(match op.traits.iter().any(is_recursive) {
        true if always || recursively => "RecursivelyPure",
        true => "RecursiveMemoryEffects",
        false if !own.is_empty() => return None,
        false if always => "Pure",
        false => "NoMemoryEffect",
    })
}

/// Writes the op's `effects`, or a note on what is missing.
pub fn write(op: &Op<'_>, markers: &mut Markers<'_>, refusals: &Refusals, out: &mut Text) {
    if op.traits.has("ConditionallySpeculatable")
        && !op
            .traits
            .iter()
            .any(|one| traits::class_name(one).ends_with("SpeculatableImplTrait"))
    {
        out.todo(
            Todo::Trait,
            "C++ says when it may be hoisted; add `speculate;` and implement `Speculate`.",
        );
    }

    let Some(effects) = listed(op).filter(|_| are_written(op, refusals)) else {
        return out.todo(
            Todo::Trait,
            "C++ gives its effects; add `effects;` and implement `Effects`.",
        );
    };
    let mut words = Vec::new();
    // MLIR keeps an unused symbol whatever its effects, and this op may not become a `Symbol`.
    for (effect, field) in effects
        .into_iter()
        .filter(|_| !op.traits.has("SymbolOpInterface"))
    {
        let resource = cpp::unqualified(effect.text("resource"));
        let target = match op.field(field) {
            Some(field) => format!("(${})", field.name),
            None if resource == "DefaultResource" => String::new(),
            None => markers
                .resource(resource)
                .map_or(String::new(), |name| format!("({name})")),
        };
        words.push(format!("{}{target},", word(effect).unwrap_or_default()));
    }
    if let Some(last) = words.last_mut() {
        last.replace_range(last.len() - 1.., ";");
        words.insert(0, "effects".to_owned());
        out.part(part(op), &words);
    }
}

fn is_common(one: Record<'_>, class: &str) -> bool {
    traits::class_name(one) == class && traits::is_common(one)
}

fn is_recursive(one: Record<'_>) -> bool {
    is_common(one, "HasRecursiveMemoryEffects")
}

/// Whether the trait is an interface through which C++ reports effects.
fn is_computed(one: Record<'_>) -> bool {
    if one.is("SideEffectsTraitBase") {
        return false;
    }
    // `DeclareOpInterfaceMethods` copies an interface's methods, but not its classes.
    traits::class_name(one) == "MemoryEffectOpInterface"
        || one.is("EffectOpInterfaceBase")
        || one
            .records("methods")
            .iter()
            .any(|method| method.text("name") == "getEffects")
}
