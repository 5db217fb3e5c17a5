//! Ops, their fields and their traits.

use super::{
    Arity, AttributeConstraint, BuiltinTrait, Call, Derivation, Effect, Field, Flow, Format,
    ItemRef, Literal, Test, TraitArgument, TraitKind, TypeConstraint,
};

/// An op, with its templates expanded.
#[derive(Clone, Debug, Default)]
pub struct Op {
    /// The name in the spec.
    pub name: String,
    /// The struct's name in Rust.
    pub rust_name: String,
    /// The name in MLIR's text, without the dialect.
    pub mnemonic: String,
    /// The doc comment.
    pub doc: String,
    /// Every field that the author declared, in order.
    pub fields: Vec<Field>,
    /// The operands.
    pub operands: Vec<ValueField>,
    /// The results.
    pub results: Vec<ValueField>,
    /// The attributes in order, then those that hold segment sizes.
    pub attributes: Vec<AttributeField>,
    /// The regions. Only the last may be variadic.
    pub regions: Vec<RegionField>,
    /// The successors. Only the last may be variadic.
    pub successors: Vec<SuccessorField>,
    /// How the operands divide among their fields.
    pub operand_sizes: Sizes,
    /// How the results divide among their fields.
    pub result_sizes: Sizes,
    /// The traits as listed, once each.
    pub traits: Vec<TraitUse>,
    /// What `let`, `require` and `infer` ask of the types, in order.
    pub type_rules: Vec<TypeRule>,
    /// The results that the builder works out, in an order in which each step can run.
    pub inferred_results: Vec<Derivation>,
    /// The effects that it lists.
    pub effects: Vec<Effect>,
    /// The function that it calls.
    pub call: Option<Call>,
    /// How control passes through its regions.
    pub flow: Vec<Flow>,
    /// Each `effects`, `call` and `flow` as written, for documentation.
    pub statements: Vec<String>,
    /// The hooks that the author writes.
    pub hooks: Vec<Hook>,
    /// The custom form, if there is one.
    pub format: Option<Format>,
}

impl Op {
    /// The name of a field, unless it stands for all operands or all results.
    pub fn field_name(&self, field: Field) -> Option<&FieldName> {
        Some(match field {
            Field::Operand(index) => &self.operands[index].name,
            Field::Result(index) => &self.results[index].name,
            Field::Attribute(index) => &self.attributes[index].name,
            Field::Region(index) => &self.regions[index].name,
            Field::Successor(index) => &self.successors[index].name,
            Field::Operands | Field::Results => return None,
        })
    }

    /// Whether the op lists this trait.
    pub fn has_trait(&self, wanted: BuiltinTrait) -> bool {
        self.traits.contains(&TraitUse::Plain(wanted))
    }
}

/// What every field has.
#[derive(Clone, Debug, Default)]
pub struct FieldName {
    /// As written, which is how it prints.
    pub text: String,
    /// In snake case. It may be a Rust keyword. Those that cannot be raw (`self`, `super`,
    /// `crate`) and those that the struct uses itself (`new`, `id`) end in `_`.
    pub rust: String,
    /// The doc comment.
    pub doc: String,
    /// The declaration after the colon, as written, for documentation.
    pub declared: String,
}

/// How a flat list of values divides among fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sizes {
    /// The fields that are not single share the rest equally. Usually there is at most one.
    #[default]
    Shared,
    /// The attribute with this index lists the sizes.
    Stored(usize),
}

/// An operand or result.
#[derive(Clone, Debug)]
pub struct ValueField {
    /// Its name.
    pub name: FieldName,
    /// How many values it has.
    pub arity: Arity,
    /// What each value's type must be. A type variable stands as its own constraint here.
    pub constraint: TypeConstraint,
}

/// An attribute of an op, or a parameter of a type or attribute.
#[derive(Clone, Debug)]
pub struct AttributeField {
    /// Its name.
    pub name: FieldName,
    /// What it must be.
    pub constraint: AttributeConstraint,
    /// Whether it may be absent. A `UnitAttr` always may.
    pub optional: bool,
    /// What it reads as when absent. If it is not optional, this is stored.
    pub default: Option<Literal>,
    /// Where it is kept.
    pub place: Place,
}

/// Where an attribute is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Among the properties or parameters.
    Property,
    /// In the dictionary of discardable attributes.
    Discardable,
    /// Among the properties, as segment sizes that the author did not declare.
    Sizes,
}

/// A region.
#[derive(Clone, Debug)]
pub struct RegionField {
    /// Its name.
    pub name: FieldName,
    /// Whether it stands for any number of regions.
    pub variadic: bool,
    /// The least and the most blocks.
    pub blocks: (u32, Option<u32>),
    /// What messages call that constraint: `region with 1 blocks`.
    pub description: String,
    /// Names for the entry block's arguments, and for each whether it takes all the rest.
    pub arguments: Vec<(FieldName, bool)>,
}

/// A successor.
#[derive(Clone, Debug)]
pub struct SuccessorField {
    /// Its name.
    pub name: FieldName,
    /// Whether it stands for any number of blocks.
    pub variadic: bool,
    /// The operand that becomes the block's arguments; one with groups if this is variadic.
    pub forwards: Option<usize>,
}

/// A trait in an op's list.
#[derive(Clone, Debug, PartialEq)]
pub enum TraitUse {
    /// A built-in trait with no arguments.
    Plain(BuiltinTrait),
    /// The parent is one of these ops, by full name.
    HasParent(Vec<String>),
    /// Each region has at most one block, which ends in this op, by full name.
    ImplicitTerminator(String),
    /// Ops of this dialect drop their prefix in the op's regions.
    DefaultDialect(String),
    /// The attribute with this index is a native property in C++, which bytecode stores so.
    NativeProperty(usize, ods_program::Native),
    /// A trait or interface that a spec declares.
    Declared {
        /// The declaration.
        item: ItemRef,
        /// What its author writes.
        kind: TraitKind,
        /// The arguments, each with its parameter's Rust name.
        arguments: Vec<(String, TraitArgument)>,
        /// For a predicate, what follows `failed to verify that`.
        text: String,
    },
}

/// An equation or a comparison that the verifier checks.
#[derive(Clone, Debug)]
pub enum TypeRule {
    /// From `let` or `require`, with what follows `failed to verify that`.
    Require(Test, String),
    /// From `infer`: a result field and what its types must be.
    Infer(Derivation),
}

/// A hook that an op declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    /// `verify;`
    Verify,
    /// `verify regions;`
    VerifyRegions,
    /// `verify symbols;`
    VerifySymbols,
    /// `fold;`
    Fold,
    /// `canonicalize;`
    Canonicalize,
    /// `names;`
    Names,
    /// `infer;`
    Infer,
    /// `effects;`
    Effects,
    /// `speculate;`
    Speculate,
    /// `choose;`
    Choose,
}

impl Hook {
    /// How a spec declares it, without the `;`.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Verify => "verify",
            Self::VerifyRegions => "verify regions",
            Self::VerifySymbols => "verify symbols",
            Self::Fold => "fold",
            Self::Canonicalize => "canonicalize",
            Self::Names => "names",
            Self::Infer => "infer",
            Self::Effects => "effects",
            Self::Speculate => "speculate",
            Self::Choose => "choose",
        }
    }
}
