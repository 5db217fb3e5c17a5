//! Types, attributes, enums, named constraints and traits.

use super::{AttributeField, Format, ItemRef, ParametricTrait, SelfType};

/// A dialect's type or attribute.
#[derive(Clone, Debug)]
pub struct Parametric {
    /// The name in the spec.
    pub name: String,
    /// The Rust side of it.
    pub item: ItemRef,
    /// The name in MLIR's text, without the dialect.
    pub mnemonic: String,
    /// The names that it once had, which are still read.
    pub former_mnemonics: Vec<String>,
    /// The doc comment.
    pub doc: String,
    /// The parameters. Each is held as an attribute; formats name them as `Field::Attribute`.
    pub parameters: Vec<AttributeField>,
    /// The parameter that is the attribute's own type.
    pub self_type: Option<SelfType>,
    /// Its built-in traits.
    pub traits: Vec<ParametricTrait>,
    /// The traits and interfaces that specs declare, and that it lists.
    pub declared_traits: Vec<Trait>,
    /// Whether the author writes a verify hook.
    pub verify: bool,
    /// What follows the mnemonic. Its root's conditions always hold, since there is no generic form.
    pub format: Format,
}

/// An enum or a set of flags, stored as an integer attribute.
#[derive(Clone, Debug)]
pub struct Enum {
    /// The Rust side of it; the name in the spec is the Rust name.
    pub item: ItemRef,
    /// The doc comment.
    pub doc: String,
    /// The width of the signless integer that stores it, at most 64.
    pub width: u32,
    /// For flags, what is printed between two of them, such as `, ` or `|`.
    pub separator: Option<String>,
    /// Whether a group of flags prints beside its members, and not in their place.
    pub expanded: bool,
    /// The cases. A flag may be zero, one bit, or a group of other flags.
    pub cases: Vec<Case>,
}

/// One case of an [`Enum`].
#[derive(Clone, Debug)]
pub struct Case {
    /// The name in the spec.
    pub name: String,
    /// The variant, or for flags the constant, in Rust.
    pub rust_name: String,
    /// The word in MLIR's text. It prints as a string if it is not a bare word.
    pub keyword: String,
    /// The stored bits.
    pub value: u64,
    /// The doc comment.
    pub doc: String,
}

/// A `constraint` item.
#[derive(Clone, Debug)]
pub struct NamedConstraint {
    /// The name in the spec.
    pub name: String,
    /// The doc comment.
    pub doc: String,
    /// What follows its `=`, for documentation.
    pub declared: String,
    /// What messages call it.
    pub description: String,
    /// Whether it tests attributes, and not types.
    pub on_attributes: bool,
    /// The struct on which the author implements it, if it says `hook`.
    pub hook: Option<ItemRef>,
}

/// A `trait` or `interface` item.
#[derive(Clone, Debug)]
pub struct Trait {
    /// The name with its dialect, such as `toy.Sized`.
    pub full_name: String,
    /// The Rust side of it; the name in the spec is the Rust name.
    pub item: ItemRef,
    /// The doc comment.
    pub doc: String,
    /// What the author writes for it.
    pub kind: TraitKind,
    /// The parameters, by Rust name.
    pub parameters: Vec<(String, TraitParameter)>,
}

/// What a declared trait asks of its author.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraitKind {
    /// Nothing: passes test for it.
    Marker,
    /// A hook that reports its own errors.
    Verified,
    /// A hook that says yes or no.
    Predicate,
    /// A Rust trait of the same name.
    Interface,
}

/// The kind of a trait's parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraitParameter {
    /// A single operand or result of the op.
    Value,
    /// A string.
    String,
    /// An integer.
    Integer,
}
