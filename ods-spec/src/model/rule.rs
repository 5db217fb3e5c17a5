//! Rewrite rules, the passes that hold them, and the Rust that they call.

/// A `pass`, a `conversion`, or the rules outside any.
#[derive(Clone, Debug)]
pub struct RuleSet {
    /// The name of its struct in Rust. The rules outside a pass have none.
    pub rust_name: Option<String>,
    /// The doc comment.
    pub doc: String,
    /// The text and the doc comment of each rule, in the order of the spec.
    pub rules: Vec<(String, String)>,
    /// The rules themselves. They have no Rust side, so they are lowered as they are checked.
    pub program: ods_program::RuleSet,
}

/// A struct on which the author implements what a rule cannot say.
#[derive(Clone, Debug, PartialEq)]
pub struct RuleHook {
    /// The name of the struct.
    pub rust_name: String,
    /// The doc comment.
    pub doc: String,
    /// What it does.
    pub kind: RuleHookKind,
    /// The struct's fields, by their names in Rust.
    pub parameters: Vec<(String, VariableKind)>,
}

/// What a [`RuleHook`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleHookKind {
    /// A `function`, which gives this.
    Function(VariableKind),
    /// The `=> hook` of a rule.
    Rewrite,
    /// The same in a conversion.
    Convert,
}

/// What a variable of a rule stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    /// One value.
    Value,
    /// Any number of values.
    Values,
    /// An attribute, or a constant.
    Attribute,
    /// An attribute that may be absent.
    OptionalAttribute,
    /// A type.
    Type,
    /// A number.
    Integer,
    /// Yes or no.
    Bool,
    /// A region.
    Region,
    /// The blocks of a successor.
    Blocks,
}

impl VariableKind {
    /// The kinds that a `function` can name, by their words.
    pub const NAMED: [(&str, Self); 8] = [
        ("Value", Self::Value),
        ("Values", Self::Values),
        ("Attribute", Self::Attribute),
        ("OptionalAttribute", Self::OptionalAttribute),
        ("Type", Self::Type),
        ("Integer", Self::Integer),
        ("Bool", Self::Bool),
        ("Region", Self::Region),
    ];

    /// What messages call one.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Value => "a value",
            Self::Values => "a list of values",
            Self::Attribute => "an attribute",
            Self::OptionalAttribute => "an attribute that may be absent",
            Self::Type => "a type",
            Self::Integer => "a number",
            Self::Bool => "a condition",
            Self::Region => "a region",
            Self::Blocks => "a successor",
        }
    }
}
