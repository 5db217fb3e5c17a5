//! The steps that verify, read and write one op, type or attribute.
//!
//! Invariant: a step that holds no other steps is one call into the engine, to the method that has
//! the step's name in snake case. So the macro unrolls steps, and the engine loops over them,
//! without either deciding anything.

use crate::reflect::data;
use crate::{
    Derivation, Directive, Field, Guard, ItemLists, Length, Link, List, Requirement, Text,
    TokenKind,
};

data! {
    /// All the steps of an op, type or attribute. A compiled one has functions in their place.
    #[derive(Default)]
    pub struct Steps {
        /// The checks that run before the nested ops are verified, in MLIR's order.
        pub verify: List<Check>,
        /// The checks that run after.
        pub verify_regions: List<Check>,
        /// Reads the custom form.
        pub parse: List<Read>,
        /// Writes the custom form, given that its requirements hold.
        pub print: List<Write>,
    }

    /// One check of the verifier.
    pub enum Check {
        /// The numbers of regions, results, successors and operands.
        Counts,
        /// The same without the regions.
        CountsButRegions,
        /// The parent is one of these ops.
        HasParent(List<Text>),
        /// Each region has at most one block.
        SingleBlock,
        /// The stored segment sizes add up.
        SegmentSizes,
        /// The constraints of the attributes.
        Attributes,
        /// The constraints of the operands.
        Operands,
        /// The constraints of the results.
        Results,
        /// What `let` and `require` ask.
        Required,
        /// A predicate trait, with what follows `failed to verify that`.
        Predicate(Link, List<TraitArgument>, Text),
        /// The constraints of the regions.
        Regions,
        /// Each successor takes the operands that it is given.
        Branch,
        /// A declared trait that has a hook.
        TraitHook(Link, List<TraitArgument>),
        /// The op ends its block.
        Terminator,
        /// The op is a well-formed symbol.
        Symbol,
        /// The regions take no arguments.
        NoRegionArguments,
        /// The function type, the lists of attributes and the region agree.
        FunctionLike,
        /// The op applies to each element of vectors and tensors alike.
        Elementwise,
        /// All operands and results have one element type and compatible shapes.
        CompatibleTypes,
        /// The operands, and with `true` the results, have compatible shapes.
        SameShape(bool),
        /// The operands, and with `true` the results, have one element type.
        SameElement(bool),
        /// All operands have one type.
        SameOperandTypes,
        /// The op's `verify;`.
        VerifyHook,
        /// Each block ends in the implicit terminator.
        ImplicitTerminator,
        /// The regions use no value from outside.
        IsolatedFromAbove,
        /// Each symbol is defined once, and the uses of symbols are right.
        SymbolTable,
        /// What a `ReturnLike` op returns has the result types of its function.
        MatchesSignature,
        /// The values along each edge of `flow` agree in number and type.
        Flow,
        /// What `infer` asks.
        Inferred,
        /// The op's `verify regions;`.
        VerifyRegionsHook,
    }

    /// An argument of a declared trait.
    pub enum TraitArgument {
        /// A single operand or result.
        Value(Field),
        /// A string.
        String(Text),
        /// An integer.
        Integer(i64),
    }

    /// One step of a parser.
    pub enum Read {
        /// Reads fields.
        Directive(Directive),
        /// Expects punctuation.
        Punctuation(TokenKind),
        /// Expects one of the outer `<` and `>`, which `inner(...)` leaves out.
        Bracket(TokenKind),
        /// Expects a word.
        Keyword(Text),
        /// Notes how to work out types that are not written. All that are noted run until none
        /// makes progress, at the end and before a region whose arguments are named.
        Learn(List<Derivation>),
        /// Notes a `where`: the parser stores the value of an `Is`, and refuses a false `Compare`.
        Assume(Requirement),
        /// Starts an item of an `each`.
        BeginItem(ItemLists),
        /// Ends it.
        EndItem,
        /// Runs the first branch whose guard matches, or else the steps that come second.
        Choice(List<(Guard, List<Read>)>, List<Read>),
        /// `oilist(...)`: runs clauses while one matches, each at most once.
        Clauses(List<Clause>),
        /// Runs the steps for each member of a comma list.
        Repeat(Length, List<Read>),
    }

    /// How to read a clause of an `oilist`.
    pub struct Clause {
        /// What starts it.
        pub guard: Guard,
        /// Its first word, for messages.
        pub keyword: Text,
        /// The whole clause, keyword included.
        pub steps: List<Read>,
    }

    /// One step of a printer.
    pub enum Write {
        /// Writes fields.
        Directive(Directive),
        /// Writes literals and spaces.
        Text(Text),
        /// Writes one of the outer `<` and `>`, which `inner(...)` leaves out.
        Bracket(Text),
        /// Starts a line, with `true` one step further in than the op.
        Newline(bool),
        /// Runs the first branch whose requirements hold, or else the steps that come second.
        Choice(List<(List<Requirement>, List<Write>)>, List<Write>),
        /// Runs the steps of each kind for each of its items, with the text between two items.
        Each(List<(ItemLists, List<Write>)>, Text),
    }
}

impl Steps {
    /// No steps.
    pub const EMPTY: Self = Self {
        verify: List::Static(&[]),
        verify_regions: List::Static(&[]),
        parse: List::Static(&[]),
        print: List::Static(&[]),
    };
}
