//! Rewrite rules: what to ask of the IR, and what to build if the answers are right.
//!
//! All rules with one root op share one list of queries. Each query is asked at most once for an op,
//! so rules share their tests and are still tried in order. For `rule Not(Not($x)) => $x;`:
//!
//! ```text
//! 0: Root   1: Value(0, Operand(0))   2: Definer(1, "wire.not")   3: Value(2, Operand(0))
//! tests: [2]   replacement: [Matched(3)]
//! ```
//!
//! Invariant: a query names only earlier queries, by their indices.

use crate::reflect::data;
use crate::{
    AttributeTest, Boxed, Comparison, Count, Field, Link, List, Literal, Term, Text, TypeTest,
};

data! {
    /// The rules of one pass or conversion, or those that `canonicalize` runs.
    pub struct RuleSet {
        /// The name of the pass. It is empty for the rules outside any.
        pub name: Text,
        /// One line for `--help`.
        pub description: Text,
        /// The spec's file, for messages.
        pub file: Text,
        /// The rules, by root op.
        pub groups: List<RuleGroup>,
        /// What makes the set a conversion.
        pub target: Option<ConversionTarget>,
    }

    /// What a conversion has to get rid of.
    pub struct ConversionTarget {
        /// Whether casts and unconverted ops may be left.
        pub partial: bool,
        /// The dialects whose ops are to go.
        pub sources: List<Text>,
        /// The ops of those dialects that may stay.
        pub kept: List<Text>,
        /// The `type` rules, whose root is a type.
        pub types: RuleGroup,
    }

    /// The rules that have one root.
    #[derive(Default)]
    pub struct RuleGroup {
        /// The full names of the ops that the rules match and build. The root is the first.
        pub ops: List<Text>,
        /// All that the rules ask.
        pub queries: List<Query>,
        /// What it means if a query fails as a test.
        pub failures: List<(usize, Text)>,
        /// The rules, in the order of the spec.
        pub rules: List<Rule>,
    }

    /// One rule.
    pub struct Rule {
        /// Its line in the spec.
        pub line: u32,
        /// Its text, on one line.
        pub text: Text,
        /// One for each order in which commutative ops may have their operands.
        pub variants: List<RuleVariant>,
    }

    /// A rule with the order of all operands fixed.
    pub struct RuleVariant {
        /// The queries that must have an answer, and not `false`.
        pub tests: List<usize>,
        /// The queries that give the matched ops, other than the root.
        pub matched: List<usize>,
        /// The root's attributes that the pattern names, which no new op inherits.
        pub consumed: List<Text>,
        /// What to create, in order.
        pub creations: List<Creation>,
        /// What takes the root's place.
        pub replacement: Replacement,
    }

    /// Something that a rule asks. It has no answer if a query that it names has none.
    pub enum Query {
        /// The op, or the type, that the rule is tried on.
        Root,
        /// The value of an op's single operand or result.
        Value(usize, Field),
        /// The values of an op's field.
        Values(usize, Field),
        /// The member of a list of values or types with this index.
        Member(usize, usize),
        /// A list of values without so many at its start.
        Rest(usize, usize),
        /// Whether a list of values has so many.
        Length(usize, Comparison, usize),
        /// The op that defines a value, if it has the name with this index.
        Definer(usize, usize),
        /// An op's declared attribute with this index, or its default, or that it is absent.
        Attribute(usize, usize),
        /// Whether that attribute is absent or has its default.
        IsDefault(usize, usize),
        /// The attribute of an unregistered op.
        NamedAttribute(usize, Text),
        /// Whether an unregistered op has no regions, successors or attributes but these. A name with
        /// a dialect's prefix does not count.
        HasOnly(usize, List<Text>),
        /// An op's region with this index.
        Region(usize, usize),
        /// The blocks of an op's successor with this index.
        Successors(usize, usize),
        /// The constant that a value is.
        Constant(usize),
        /// Whether a value is a constant.
        IsConstant(usize),
        /// Whether each element of a constant is this number.
        IsNumber(usize, Number),
        /// The part of a value with this index, if a `type` rule gives it so many.
        Part(usize, usize, usize),
        /// The types of values or of a part, before any conversion.
        TypeOf(usize),
        /// What types convert to.
        Converted(usize),
        /// Lists of types, one after another.
        Join(List<usize>),
        /// The parameter with this index of this dialect type.
        Parameter(usize, Link, usize),
        /// The type that an attribute holds.
        Held(usize),
        /// Whether all types pass.
        Accepts(usize, TypeTest),
        /// Whether an attribute passes.
        Admits(usize, AttributeTest),
        /// A constant attribute.
        Literal(Literal),
        /// An attribute that is not there.
        Absent,
        /// The types of a term, whose fields are the answers to these queries.
        Types(Term, List<(Field, usize)>),
        /// A number, likewise.
        Count(Count, List<(Field, usize)>),
        /// A number or a type as an attribute. A number gets this type, if it fits.
        AsAttribute(usize, Option<Term>),
        /// How often a value is used.
        Uses(usize),
        /// What the dialect's rule hook with this index makes of these answers.
        Call(usize, List<usize>),
        /// Whether two answers are the same. Integers of any type are the same if their numbers are.
        Same(usize, usize),
        /// Whether two numbers compare so.
        Compare(usize, Comparison, usize),
        /// The opposite.
        Not(usize),
    }

    /// A number that is computed as its type does.
    pub enum Number {
        /// The answer to a query: a constant, an attribute or a size.
        Query(usize),
        /// An integer.
        Integer(i128),
        /// A float, as the bits of an `f64`.
        Float(u64),
        /// The least signed integer.
        SignedMin,
        /// The greatest signed integer.
        SignedMax,
        /// Two numbers combined.
        Binary(Boxed<Number>, NumberOperator, Boxed<Number>),
    }

    /// How two numbers combine.
    #[derive(Copy, Eq)]
    pub enum NumberOperator {
        /// `+`
        Add,
        /// `-`
        Subtract,
        /// `*`
        Multiply,
        /// `/`
        Divide,
        /// `&`
        And,
        /// `|`
        Or,
        /// `xor`
        Xor,
    }

    /// An op that a rule creates.
    pub enum Creation {
        /// A constant.
        Constant {
            /// Its value.
            value: Number,
            /// The query that gives its type.
            ty: usize,
            /// The name of the op that will use it, whose dialect is asked first.
            user: Option<usize>,
        },
        /// Any other op.
        Op {
            /// The index of its name.
            name: usize,
            /// The values of each operand field.
            operands: List<List<RuleValue>>,
            /// The query that gives each attribute.
            attributes: List<(Text, usize)>,
            /// The query that gives the types of each result field.
            results: List<usize>,
            /// For each region, the query that gives the one whose blocks it takes.
            regions: List<Option<usize>>,
            /// The query that gives each successor field.
            successors: List<usize>,
        },
    }

    /// Values that a rule uses.
    #[derive(Copy)]
    pub enum RuleValue {
        /// The answer to a query. In a conversion, what that converts to.
        Matched(usize),
        /// These results of the creation with this index.
        Created(usize, Field),
    }

    /// What takes the place of a rule's root.
    pub enum Replacement {
        /// These values, one after another.
        Values(List<RuleValue>),
        /// Whatever the dialect's rule hook with this index does with these answers.
        Hook(usize, List<usize>),
        /// In a `type` rule, the answer to this query.
        Types(usize),
    }
}
