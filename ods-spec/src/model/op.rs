//! Ops, their fields and their traits.

use super::{
    AttributeConstraint, Derivation, Format, ItemRef, Literal, Test, TraitKind, TypeConstraint,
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
    pub rules: Vec<Rule>,
    /// The results that the builder works out, in an order in which each step can run.
    pub inferred_results: Vec<Derivation>,
    /// The hooks that the author writes.
    pub hooks: Vec<Hook>,
    /// The custom form, if there is one.
    pub format: Option<Format>,
}

/// A field of an op, as an index into the list of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Field {
    /// An operand.
    Operand(usize),
    /// A result.
    Result(usize),
    /// An attribute, or a parameter of a type or attribute.
    Attribute(usize),
    /// A region.
    Region(usize),
    /// A successor.
    Successor(usize),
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

/// How many members a field has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    /// Exactly one.
    Single,
    /// None or one.
    Optional,
    /// Any number.
    Variadic,
    /// Any number of groups, whose sizes are in the attribute with this index.
    Groups(usize),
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

/// An argument of a declared trait.
#[derive(Clone, Debug, PartialEq)]
pub enum TraitArgument {
    /// A single operand or result.
    Value(Field),
    /// A string.
    String(String),
    /// An integer.
    Integer(i64),
}

/// The built-in traits that take no arguments. Each is spelled in a spec as it is here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BuiltinTrait {
    /// No effects.
    Pure,
    /// No effects but those of the nested ops.
    RecursivelyPure,
    /// Its one result is its attribute `value`.
    ConstantLike,
    /// Constants are hoisted to the start of its regions and no further.
    ConstantScope,
    /// The order of the operands does not matter.
    Commutative,
    /// Ends a block.
    Terminator,
    /// Its blocks need no terminator.
    NoTerminator,
    /// Hands its operands to its parent.
    ReturnLike,
    /// Its regions use no outside value.
    IsolatedFromAbove,
    /// Defines the symbol `sym_name`.
    Symbol,
    /// Its region is a scope of symbols.
    SymbolTable,
    /// A value may be used before it is defined in its regions.
    GraphRegions,
    /// Each region has at most one block.
    SingleBlock,
    /// Its regions take no arguments.
    NoRegionArguments,
    /// Its `function_type`, `arg_attrs`, `res_attrs` and region agree.
    FunctionLike,
    /// Its regions are counted by `FunctionLike`, and not with its operands and results.
    LateRegionCount,
    /// Its results print as numbers, although it has several.
    NumberedResults,
    /// Applies to each element of vectors and tensors alike.
    Elementwise,
    /// All operands and results have one element type and compatible shapes.
    SameOperandsAndResultType,
    /// All operands and results have compatible shapes.
    SameOperandsAndResultShape,
    /// All operands and results have one element type.
    SameOperandsAndResultElementType,
    /// All operands have one type.
    SameTypeOperands,
    /// All operands have compatible shapes.
    SameOperandsShape,
    /// All operands have one element type.
    SameOperandsElementType,
    /// The variadic operands are equally long, so no sizes are stored.
    SameVariadicOperandSize,
    /// The variadic results are equally long, so no sizes are stored.
    SameVariadicResultSize,
}

/// An equation or a comparison that the verifier checks.
#[derive(Clone, Debug)]
pub enum Rule {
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
}
