//! The checked model of a dialect: its names, docs and Rust types.
//!
//! Constraints, terms and directives are already those of `ods-program`, and are re-exported here.
//!
//! Invariant: only the checker builds one. Every name is resolved, every template and `syntax`
//! is expanded and every index is in range, so lowering it cannot fail.

mod constraint;
mod format;
mod item;
mod op;
mod rule;

pub use constraint::*;
pub use format::*;
pub use item::*;
pub use ods_program::{
    Access, Affected, AffineForm, Argument, ArgumentType, Arity, AttributeKind, AttributeTest,
    BlockArguments, Bounds, Boxed, BuiltinTrait, Call, Comparison, Container, Count, Derivation,
    Directive, Effect, EntryArgument, Equation, Field, Flow, FlowSource, FlowTarget, Function,
    Guard, Length, Link, List, Listed, Literal, Operator, ParametricTrait, Scalar, SelfType, Share,
    Signature, Signedness, Spelling, Tail, Term, Test, Token, TokenKind, TraitArgument, TypeTest,
};
pub use op::*;
pub use rule::*;

/// A dialect that passed every check.
#[derive(Clone, Debug, Default)]
pub struct Dialect {
    /// The namespace, such as `arith`.
    pub name: String,
    /// The `//!` comment, without its markers.
    pub doc: String,
    /// Whether the spec leaves out some of the namespace's ops, types or attributes.
    pub partial: bool,
    /// The Rust path of each `use`, in order.
    pub uses: Vec<String>,
    /// The types.
    pub types: Vec<Parametric>,
    /// The attributes.
    pub attributes: Vec<Parametric>,
    /// The enums and flags.
    pub enums: Vec<Enum>,
    /// The constraints that the spec names and that take no parameters.
    pub constraints: Vec<NamedConstraint>,
    /// The traits and interfaces that the spec declares.
    pub traits: Vec<Trait>,
    /// The name and the doc comment of each `resource`.
    pub resources: Vec<(String, String)>,
    /// The name of each `custom<>` directive, once.
    pub custom_directives: Vec<String>,
    /// The ops.
    pub ops: Vec<Op>,
    /// The rules outside any pass, if there are some, and then each pass and conversion.
    pub rule_sets: Vec<RuleSet>,
    /// The Rust that the rules call.
    pub rule_hooks: Vec<RuleHook>,
    /// What each [`Link`] stands for.
    pub links: Vec<LinkTarget>,
}

/// What a [`Link`] stands for.
#[derive(Clone, Debug)]
pub enum LinkTarget {
    /// A type or an attribute.
    Parametric(ItemRef),
    /// An enum or flags.
    Enum(ItemRef),
    /// The hook of a named constraint.
    Constraint(ItemRef),
    /// A trait or an interface.
    Trait(Trait),
    /// The hook of the `custom<>` directive with this name.
    Custom(String),
}

/// An item that has a Rust type, in this dialect or in one that it uses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ItemRef {
    /// The `use`s to follow, each an index into [`Dialect::uses`]. Empty for this dialect.
    pub route: Vec<usize>,
    /// The item's link in its own dialect, which depends on that dialect's text alone.
    pub number: usize,
    /// The item's link in this dialect.
    pub link: Link,
    /// The Rust name: `ChanType`, `ShapeAttr`, `Mode`, `ControlLast`.
    pub rust_name: String,
}
