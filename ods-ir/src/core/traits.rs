//! The built-in traits of an op, as a set of bits.

use std::ops::BitOr;

use ods_program::BuiltinTrait;

/// The set of an op's traits that the verifier and the general passes act on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Traits(u32);

impl Traits {
    /// No traits, which is what an unregistered op has.
    pub const NONE: Self = Self(0);
    /// The op ends its block.
    pub const TERMINATOR: Self = Self(1);
    /// The op's single-block regions need no terminator.
    pub const NO_TERMINATOR: Self = Self(1 << 1);
    /// The op's regions use no value from outside them.
    pub const ISOLATED_FROM_ABOVE: Self = Self(1 << 2);
    /// The op defines the symbol that its `sym_name` names.
    pub const SYMBOL: Self = Self(1 << 3);
    /// The op's body is a scope of symbols.
    pub const SYMBOL_TABLE: Self = Self(1 << 4);
    /// In the op's regions, a use may come before its definition.
    pub const GRAPH_REGIONS: Self = Self(1 << 5);
    /// The op has no effects, and is safe to run where it did not run before.
    pub const PURE: Self = Self(1 << 6);
    /// The op has no effects but those of the ops nested in it, and is as safe to run as they are.
    pub const RECURSIVELY_PURE: Self = Self(1 << 7);
    /// The op has no operands, and its one result is a constant.
    pub const CONSTANT_LIKE: Self = Self(1 << 8);
    /// The order of the op's operands does not matter.
    pub const COMMUTATIVE: Self = Self(1 << 9);
    /// The op hands its operands to its parent.
    pub const RETURN_LIKE: Self = Self(1 << 10);
    /// Each of the op's regions has at most one block.
    pub const SINGLE_BLOCK: Self = Self(1 << 11);
    /// Constants inside the op are hoisted to its entry block and no further.
    pub const CONSTANT_SCOPE: Self = Self(1 << 12);
    /// The op has no effects. A `Pure` op has this too.
    pub const NO_MEMORY_EFFECT: Self = Self(1 << 13);
    /// The op has the effects of the ops nested in it. A `RecursivelyPure` op has this too.
    pub const RECURSIVE_MEMORY_EFFECTS: Self = Self(1 << 14);
    /// The op has a `function_type` and a body, and can be called.
    pub const FUNCTION_LIKE: Self = Self(1 << 15);
    /// The op is a call or a function that is never inlined, or keeps its function from that.
    pub const NO_INLINE: Self = Self(1 << 16);

    /// The op has graph regions, but one that has several blocks is not a graph.
    pub(crate) const SEVERAL_BLOCKS: Self = Self(1 << 31);
    /// The op's booleans take a byte each where they print in hexadecimal.
    pub(crate) const UNPACKED_BOOLS: Self = Self(1 << 30);
    /// The function that holds the op is inlined only at the top level of an isolated op.
    pub(crate) const INLINE_AT_TOP_LEVEL: Self = Self(1 << 29);

    /// The set for an op's built-in traits.
    pub(crate) fn of(traits: &[BuiltinTrait]) -> Self {
        use BuiltinTrait as Is;
        let bits = traits.iter().map(|listed| match listed {
            Is::Pure => Self::PURE | Self::NO_MEMORY_EFFECT,
            Is::RecursivelyPure => Self::RECURSIVELY_PURE | Self::RECURSIVE_MEMORY_EFFECTS,
            Is::NoMemoryEffect => Self::NO_MEMORY_EFFECT,
            Is::RecursiveMemoryEffects => Self::RECURSIVE_MEMORY_EFFECTS,
            Is::FunctionLike => Self::FUNCTION_LIKE,
            Is::NoInline => Self::NO_INLINE,
            Is::InlineAtTopLevel => Self::INLINE_AT_TOP_LEVEL,
            Is::ConstantLike => Self::CONSTANT_LIKE,
            Is::ConstantScope => Self::CONSTANT_SCOPE,
            Is::Commutative => Self::COMMUTATIVE,
            Is::Terminator => Self::TERMINATOR,
            Is::NoTerminator => Self::NO_TERMINATOR,
            Is::ReturnLike => Self::RETURN_LIKE,
            Is::IsolatedFromAbove => Self::ISOLATED_FROM_ABOVE,
            Is::Symbol => Self::SYMBOL,
            Is::SymbolTable => Self::SYMBOL_TABLE,
            Is::GraphRegions => Self::GRAPH_REGIONS,
            Is::MaybeGraphRegions => Self::GRAPH_REGIONS | Self::SEVERAL_BLOCKS,
            Is::SingleBlock => Self::SINGLE_BLOCK,
            Is::UnpackedBools => Self::UNPACKED_BOOLS,
            // These act only through the op's own program.
            Is::NoRegionArguments
            | Is::MatchesSignature
            | Is::LateRegionCount
            | Is::Elementwise
            | Is::SameOperandsAndResultType
            | Is::SameOperandsAndResultShape
            | Is::SameOperandsAndResultElementType
            | Is::SameTypeOperands
            | Is::SameOperandsShape
            | Is::SameOperandsElementType
            | Is::SameVariadicOperandSize
            | Is::SameVariadicResultSize
            | Is::CustomPropertiesEncoding
            | Is::NamedResults
            | Is::NumberedResults => Self::NONE,
        });
        bits.fold(Self::NONE, Self::union)
    }

    /// The traits that are in either set.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether every trait of `other` is in this set.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Traits {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}
