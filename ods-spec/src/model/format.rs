//! A custom form, compiled so that the parser never backtracks and the printer never guesses.
//!
//! Invariant: on every path, each operand, region, successor and required attribute is read once or
//! is known to be empty, and each type is read or derived. If the printer's conditions hold for a
//! verified op, the text reads back as that op. Spaces are not here: they follow from the elements.

use super::{Count, Derivation, Equation, Field, ItemRef, Literal, Term};

/// The custom form of an op, type or attribute.
#[derive(Clone, Debug, Default)]
pub struct Format {
    /// The format as written, with each `syntax` expanded, for documentation.
    pub text: String,
    /// The whole form. Its derivations include those from the op's rules and constraints.
    pub root: Branch,
    /// The attributes that no dictionary prints: those that the form writes or fixes on any path,
    /// and segment sizes that follow from it.
    pub elided: Vec<usize>,
}

/// A run of elements, with what must hold to print it and what the parser learns from reading it.
#[derive(Clone, Debug, Default)]
pub struct Branch {
    /// The elements.
    pub elements: Vec<Element>,
    /// What the printer tests: `where`, `when`, and what the checker adds so that nothing is lost.
    /// Conditions of nested branches, and those that an element's own documentation states,
    /// are not repeated here.
    pub conditions: Vec<Condition>,
    /// How the parser works out the types that are not written. It runs all those of the branches
    /// that it took until none makes progress, at the end and before a region with bound arguments.
    pub derivations: Vec<Derivation>,
}

/// Something that must hold for a branch to print.
#[derive(Clone, Debug)]
pub struct Condition {
    /// The test.
    pub test: Test,
    /// Whether it is from a `where`. The parser then stores the value of a [`Test::Is`], and
    /// refuses text for which a [`Test::Compare`] is false.
    pub assumed: bool,
    /// The condition in the spec's words, such as `` `$n >= 2` `` or `` `limit` is absent ``.
    pub text: String,
}

/// A test of an op, or of the parameters of a type or attribute.
#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// The field has a member; a region has a block; an attribute is there, is not its default,
    /// and if it is a `List<>` is not empty, unless it is also optional.
    Present(Field),
    /// The opposite. A parser that reads nothing for a `List<>` that is not optional leaves it empty.
    Absent(Field),
    /// At least one of these is `Present`.
    AnyPresent(Vec<Field>),
    /// The attribute with this index is there or has a default, so that it can be printed.
    Readable(usize),
    /// The attribute with this index reads as this constant.
    Is(usize, Literal),
    /// An equation holds.
    Types(Equation),
    /// Two numbers compare so.
    Compare(Count, Comparison, Count),
    /// The list does not start with a function type, whose `(` would pick another branch.
    NoLeadingFunction(Term),
}

/// How two numbers compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `=`
    Equal,
    /// `!=`
    NotEqual,
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `>`
    Greater,
    /// `>=`
    AtLeast,
}

/// A class of tokens.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Token {
    /// This punctuation or bare word.
    Literal(String),
    /// Any bare word.
    Word,
    /// A bare word that starts a builtin type: `i32`, `tensor`, `index`.
    TypeWord,
    /// A bare word that starts a builtin attribute other than a type: `true`, `dense`, `unit`.
    AttributeWord,
    /// `%name`.
    Value,
    /// `^name`.
    Block,
    /// `@name`.
    Symbol,
    /// `#name`.
    Hash,
    /// `!name`.
    Bang,
    /// A string.
    String,
    /// An integer without its sign.
    Integer,
    /// A float without its sign.
    Float,
    /// One whole type, as the first of two tokens; the second is the token after the type.
    Type,
    /// Any token.
    Any,
}

/// The look-ahead that makes the parser take a branch.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Guard {
    /// The next token, and the one after it where that is needed to decide.
    pub starts: Vec<(Token, Option<Token>)>,
    /// Whether the op may end here, so that what starts the next op must not be taken.
    pub may_end: bool,
}

/// How the parser finds the length of a field's comma list.
#[derive(Clone, Debug, PartialEq)]
pub enum Length {
    /// Exactly one member.
    One,
    /// One member if the guard matches, and otherwise none.
    Optional(Guard),
    /// Any number.
    Many {
        /// Whether there is a first member. `None` if there must be.
        first: Option<Guard>,
        /// Whether there is another; every start is `,`.
        more: Guard,
    },
    /// Types of operands that were read before: none if there were none, else as many as those.
    /// If `greedy`, further `, type`s are read too, so that the error can give both counts.
    Counted {
        /// Whether nothing that follows can start with `,`.
        greedy: bool,
    },
    /// Groups in parentheses, `(a, b), ()`, each of any length.
    Groups {
        /// Whether there is a first group. `None` if there must be.
        first: Option<Guard>,
        /// Whether there is another; every start is `,`.
        more: Guard,
    },
}

/// The values that a directive is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Values {
    /// One operand or result field.
    Field(Field),
    /// `operands`.
    Operands,
    /// `results`.
    Results,
}

/// How an attribute is written. The printer itself tests that the attribute can be written so.
#[derive(Clone, Debug, PartialEq)]
pub enum Spelling {
    /// As anywhere else in MLIR's text.
    Full,
    /// An integer, boolean or float of this fixed type, without `: type`.
    Untyped(Term),
    /// An integer of this fixed type, as its unsigned bits.
    Unsigned(Term),
    /// A string with no type.
    String,
    /// A string as a bare word.
    Keyword,
    /// A string as `@name`.
    SymbolName,
    /// A string as `"0x0AFF"`.
    Hex,
    /// A list of `i64` as `4x?x2`, possibly empty.
    Dimensions,
    /// A type. With an item, that dialect type without its `!dialect.name`.
    Type(Option<ItemRef>),
    /// A dense array with elements of this type, as `[1, 2]`.
    DenseArray(&'static str),
    /// A case's word, or flags joined by their separator.
    Enum(ItemRef),
    /// Flags as one token: a string, or a bare word if there is only one. If the `bool` is set, as it
    /// is in an op, a group and the empty set are strings too.
    Quoted(ItemRef, bool),
    /// This dialect attribute without its `#dialect.name`. The full form is read too, and is
    /// printed if the rest is empty.
    Stripped(ItemRef),
    /// The same for the attribute with this full name, of a dialect that the spec does not use.
    /// The rest must be `<...>`.
    StrippedNamed(String),
    /// This dialect attribute without its name and outer `<` and `>`.
    Inner(ItemRef),
    /// A string that holds `<...>` verbatim, or nothing: the body of an `opaque` item.
    Verbatim,
}

/// One piece of a form.
#[derive(Clone, Debug)]
pub enum Element {
    /// Punctuation or a bare word.
    Literal(String),
    /// `` ` ` ``.
    Space,
    /// Two backticks: no space here.
    NoSpace,
    /// `` `\n` ``, or with `indented`, `` `\n+` ``.
    Newline {
        /// Whether the line is indented one step more than the op.
        indented: bool,
    },
    /// The names of an operand field, or `operands`.
    Operands(Values, Length),
    /// `type(...)`. With an item, a single dialect type without its `!dialect.name`.
    Types(Values, Length, Option<ItemRef>),
    /// `functional-type(inputs, results)`.
    FunctionalType(Values, Values),
    /// The attribute or parameter with this index. In an item of `each`, if it is one of the item's
    /// lists, its next member; the fixed type of an integer in an elements attribute is then `i64`.
    Attribute(usize, Spelling),
    /// The members of a `List<>`, joined by commas.
    List(usize, Spelling, Length),
    /// `struct(...)`: `name = value` in any order; those that are `Absent` are left out. If the
    /// `bool` is set, it is in `bare(...)`, and a list has no brackets.
    Struct(Vec<(usize, Spelling)>, bool),
    /// `mixed($dynamic, $static)`: an operand and a dense `i64` array as one comma list, possibly
    /// empty. The printer itself tests that the array has one placeholder for each operand.
    Mixed(usize, usize),
    /// `attr-dict`, or with `keyword`, `attr-dict-with-keyword`.
    AttributeDictionary {
        /// Whether `attributes` comes first.
        keyword: bool,
    },
    /// `prop-dict`.
    PropertyDictionary,
    /// A region field, or with `None`, `regions`. The printer itself tests that the parser would
    /// add no block, and that the entry arguments are those that `arg` or `signature` gives.
    Regions {
        /// The field.
        field: Option<usize>,
        /// How many are read.
        length: Length,
        /// Whether a bare implicit terminator is printed: `terminated($r)`.
        terminated: bool,
    },
    /// `wrapped($r)`. The printer itself tests the region's shape and locations.
    Wrapped(usize),
    /// A successor field, or with `None`, `successors`.
    Successors(Option<usize>, Length),
    /// `arg(...)`: the next entry argument of a region that comes later. Outside `each`, only in the root.
    Argument {
        /// The region.
        region: usize,
        /// The operand or result whose type it has; in an item, that of the item's members.
        source: ArgumentType,
        /// Whether `: type` follows, which then gives the source its type.
        typed: bool,
    },
    /// `signature(...)`. The printer itself tests that the attribute lists would read back.
    Signature {
        /// The attribute that holds the function type.
        function_type: usize,
        /// The region whose entry arguments it names.
        region: usize,
        /// The attribute that holds the arguments' attributes.
        argument_attributes: Option<usize>,
        /// The attribute that holds the results' attributes.
        result_attributes: Option<usize>,
    },
    /// Alternatives, or an optional group. The printer takes the first branch whose conditions hold.
    /// The parser takes the first whose guard matches, or else the one branch that has no guard.
    Choice {
        /// The branches.
        branches: Vec<(Option<Guard>, Branch)>,
        /// Whether it was written as an optional group, whose spacing runs on from branch to branch.
        group: bool,
    },
    /// `oilist(...)`.
    Clauses(Vec<Clause>),
    /// `each(...)`: a comma list of items, stored and printed in the order of their kinds.
    Each {
        /// The kinds of item.
        items: Vec<Item>,
        /// A [`Length::Many`].
        length: Length,
    },
    /// `custom<Name>(...)`.
    Custom(String, Vec<CustomArgument>),
}

/// Where a block argument's type comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum ArgumentType {
    /// An operand or result.
    Field(Field),
    /// A fixed type.
    Fixed(Term),
    /// Only from the text.
    Written,
}

/// A clause of an `oilist`.
#[derive(Clone, Debug)]
pub struct Clause {
    /// Its first word, for messages.
    pub keyword: String,
    /// What starts it.
    pub guard: Guard,
    /// It prints if any of these is `Present`; its conditions must then hold.
    pub fields: Vec<Field>,
    /// The whole clause, keyword included.
    pub branch: Branch,
}

/// A kind of item in an `each`.
#[derive(Clone, Debug)]
pub struct Item {
    /// What starts it; `None` for the one that is read when no other matches.
    pub guard: Option<Guard>,
    /// The list fields that it draws from, at least one. Inside the item, elements and conditions
    /// see only the item's share of them. The printer itself tests that all give as many items.
    pub lists: Vec<(Field, Share)>,
    /// The item.
    pub branch: Branch,
}

/// How much of a list field one item takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Share {
    /// One member.
    One,
    /// One group of a variadic of variadics.
    Group,
    /// `take($x, $n)`: as many members as the integer attribute with this index says.
    Take(usize),
}

/// An argument of `custom<>`. A `ref(...)` is the same, but binds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CustomArgument {
    /// An operand, attribute, region or successor.
    Field(Field),
    /// The types of an operand or result.
    Types(Field),
}
