//! The checked model of a dialect.
//!
//! Invariant: only the checker builds one. Every name is resolved, every template and `syntax`
//! is expanded and every index is in range, so emitting code from it cannot fail.

mod constraint;
mod format;
mod item;
mod op;
mod spacing;
mod term;

pub use constraint::*;
pub use format::*;
pub use item::*;
pub use op::*;
pub use spacing::*;
pub use term::*;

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
    /// The name of each `custom<>` directive, once.
    pub custom_directives: Vec<String>,
    /// The ops.
    pub ops: Vec<Op>,
}

/// An item that has a Rust type, in this dialect or in one that it uses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ItemRef {
    /// The `use`s to follow, each an index into [`Dialect::uses`]. Empty for this dialect.
    pub route: Vec<usize>,
    /// The item's number. It is unique among all items of its dialect, and depends on that
    /// dialect's text alone.
    pub number: usize,
    /// The Rust name: `ChanType`, `ShapeAttr`, `Mode`, `ControlLast`.
    pub rust_name: String,
}
