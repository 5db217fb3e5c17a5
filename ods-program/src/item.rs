//! The programs of a dialect's ops, types, attributes and enums.

use crate::reflect::data;
use crate::{AttributeTest, Call, Effect, Flow, Layout, Link, List, Literal, Steps, Text};

data! {
    /// A dialect, without the programs of its items.
    pub struct Dialect {
        /// The prefix of its ops.
        pub name: Text,
        /// Whether unknown ops, types and attributes pass like those of an unregistered dialect.
        pub partial: bool,
        /// Its types.
        pub types: List<Link>,
        /// Its attributes.
        pub attributes: List<Link>,
        /// Its passes and conversions, and its rules outside any.
        pub rule_sets: List<crate::RuleSet>,
    }

    /// An op.
    #[derive(Default)]
    pub struct Op {
        /// The full name, such as `arith.addi`.
        pub name: Text,
        /// Its built-in traits.
        pub traits: List<BuiltinTrait>,
        /// The traits that specs declare, and that it lists.
        pub declared_traits: List<Link>,
        /// The dialect whose prefix the ops in its regions may leave out.
        pub default_dialect: Option<Text>,
        /// Sorted by name. A property's index is its slot.
        pub properties: List<Property>,
        /// The attributes that C++ has as native properties, by their place among the fields.
        pub native_properties: List<(usize, Native)>,
        /// Its fields.
        pub layout: Layout,
        /// Whether it has a custom form.
        pub has_format: bool,
        /// Whether that has only operands, types and attributes, on one line. Ops that differ only
        /// in their operands then have texts that differ only in the operands' names.
        pub has_plain_format: bool,
        /// Whether an op fits its form if one does that has the same types and attributes.
        pub has_plain_conditions: bool,
        /// The checks that look at more than its types and attributes, if all others can be left out
        /// for an op that is like a valid one. These come before the nested ops.
        pub rechecks: Option<List<crate::Check>>,
        /// Whether its results print under the names of their fields.
        pub names_results: bool,
        /// The effects that it lists.
        pub effects: List<Effect>,
        /// The function that it calls.
        pub call: Option<Call>,
        /// How control passes through its regions. If there is any, it enters and leaves each.
        pub flow: List<Flow>,
        /// How it is verified, read and written.
        pub steps: Steps,
    }

    /// An attribute that an op declares, and so stores in a slot.
    pub struct Property {
        /// Its name as printed.
        pub name: Text,
        /// What may be stored at all. Anything else is a parse error.
        pub storage: AttributeTest,
        /// What is stored when an op is created without it.
        pub default: Option<Literal>,
    }

    /// How bytecode stores a property that is no attribute in C++.
    #[derive(Copy, Eq)]
    pub enum Native {
        /// A byte that is 0 or 1.
        Flag,
        /// A number, which is an attribute of this integer type.
        Integer(u32, crate::Signedness),
        /// The index of a string.
        String,
    }

    /// A dialect's type or attribute.
    pub struct Parametric {
        /// The name of its dialect.
        pub dialect: Text,
        /// The word after the dialect's name.
        pub mnemonic: Text,
/// The names that it once had, which are still read.
pub former_mnemonics: List<Text>,
        /// Its parameters, and what its form asks of them.
        pub layout: Layout,
        /// For an attribute, the parameter that is its own type.
        pub self_type: Option<SelfType>,
        /// Its built-in traits.
        pub traits: List<ParametricTrait>,
/// The full names of the traits and interfaces that specs declare, and that it lists.
pub declared_traits: List<Text>,
        /// How what follows the mnemonic is read and written.
        pub steps: Steps,
    }

    /// The built-in traits of types and attributes. Each is spelled in a spec as it is here.
    #[derive(Copy, Eq)]
    pub enum ParametricTrait {
        /// Values of the type carry order and no data.
        Ordering,
        /// The type may be the element of a vector.
        VectorElement,
        /// The type may be the element of a memref.
        MemRefElement,
/// The attribute is the memory space of a memref, and never its layout.
MemorySpace,
/// As a tensor's encoding, the attribute's one list says how large each dynamic size can be.
SizeBounds,
/// Any two of the type are compatible, whatever their parameters.
AlwaysCompatible,
    }

    /// The parameter that is an attribute's own type.
    #[derive(Copy)]
    pub struct SelfType {
        /// Its index.
        pub parameter: usize,
        /// Whether it prints as `: type` after the attribute. If not, the format prints it.
        pub trailing: bool,
    }

    /// An enum, or a set of flags.
    pub struct Cases {
        /// The width of the signless integer that stores a value.
        pub width: u32,
        /// For flags, what is printed between two.
        pub separator: Option<Text>,
        /// Whether a group of flags prints beside its members, and not in their place.
        pub expanded: bool,
        /// The keyword and the value of each case. A flag is zero, one bit, or a group of flags.
        pub cases: List<(Text, u64)>,
    }

    /// The built-in traits that take no arguments. Each is spelled in a spec as it is here.
    #[derive(Copy, Eq, Hash)]
    pub enum BuiltinTrait {
        /// No effects, and safe to run where it did not run before.
        Pure,
        /// No effects but those of the nested ops, and as safe to run as they are.
        RecursivelyPure,
        /// No effects, but it may trap.
        NoMemoryEffect,
        /// No effects but those of the nested ops, but it may trap or never end.
        RecursiveMemoryEffects,
        /// Keeps a call, a function, or the function that holds the op from being inlined.
        NoInline,
/// The function that holds the op is inlined only at the top level of an isolated op.
InlineAtTopLevel,
        /// What it returns has the result types of its function.
        MatchesSignature,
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
        /// A region of one block is a graph, and one of several is not.
        MaybeGraphRegions,
        /// Each region has at most one block.
        SingleBlock,
        /// Its regions take no arguments.
        NoRegionArguments,
        /// Its `function_type`, `arg_attrs`, `res_attrs` and region agree.
        FunctionLike,
        /// Its regions are counted by `FunctionLike`, and not with its operands and results.
        LateRegionCount,
        /// Its result prints by its name, although it has only one.
        NamedResults,
        /// Its results print as numbers, although it has several.
        NumberedResults,
/// Its booleans take a byte each where they print in hexadecimal.
UnpackedBools,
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
        /// Only its C++ knows how bytecode stores its properties.
        CustomPropertiesEncoding,
    }
}

impl Op {
    /// An op with no name, fields or steps.
    pub const EMPTY: Self = Self {
        name: Text::Borrowed(""),
        traits: List::Static(&[]),
        declared_traits: List::Static(&[]),
        default_dialect: None,
        properties: List::Static(&[]),
        native_properties: List::Static(&[]),
        layout: Layout::EMPTY,
        has_format: false,
        has_plain_format: false,
        has_plain_conditions: false,
        rechecks: None,
        names_results: false,
        effects: List::Static(&[]),
        call: None,
        flow: List::Static(&[]),
        steps: Steps::EMPTY,
    };

    /// The slot of the property called `name`.
    #[inline]
    pub fn slot(&self, name: &str) -> Option<usize> {
        let mut properties = self.properties.iter();
        properties.position(|property| property.name == name)
    }
}
