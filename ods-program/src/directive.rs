//! The pieces of a custom form that read and write fields.
//!
//! Invariant: the engine's parser and printer each have a method for each directive, which has the
//! directive's name in snake case and takes its members in order.

use crate::reflect::data;
use crate::{Field, Length, Link, List, Scalar, Term, Text};

/// The list fields that one kind of item of an `each` draws from. Inside the item, directives and
/// tests see only the item's share of them.
pub type ItemLists = List<(Field, Share)>;

data! {
    /// A piece of a custom form that stands for fields.
    pub enum Directive {
        /// The names of an operand field, or `operands`.
        Operands(Field, Length),
        /// `type(...)`.
        Types(Field, Length),
        /// The one type of a field, which is this dialect type, without its `!dialect.name`.
        StrippedType(Field, Link),
        /// `functional-type(inputs, results)`.
        FunctionalType(Field, Field),
        /// The attribute or parameter with this index. In an item of `each`, if it is one of the item's
        /// lists, its next member; the fixed type of an integer in an elements attribute is then `i64`.
        Attribute(usize, Spelling),
        /// The members of a `List<>`, joined by commas.
        List(usize, Spelling, Length),
        /// `struct(...)`: `name = value` in any order; those that are `Absent` are left out. If the
        /// `bool` is set, it is in `bare(...)`, and a list has no brackets.
        NamedEntries(List<(usize, Spelling)>, bool),
        /// `mixed($dynamic, $static)`: an operand and a dense `i64` array as one comma list.
        Mixed(usize, usize),
        /// `dimensions($sizes, $element)`: a list of `i64` and a type attribute, as `4x8xi16`.
        SizesAndElement(usize, usize),
        /// `attr-dict`, or with `true`, `attr-dict-with-keyword`.
        Dictionary(bool),
        /// `prop-dict`.
        Properties,
        /// A region field, or with `None`, `regions`. The `bool` says whether a bare implicit
        /// terminator is printed: `terminated($r)`.
        Regions(Option<usize>, Length, bool),
        /// `applies($r, type)`: the region, as the name of the one op in it.
        Applies(usize, Term),
        /// `paired($r)`: the region, after its arguments in pairs.
        Paired(usize),
        /// `shadowed($r, $source)`: the region, whose arguments have the names of the second's.
        Shadowed(usize, usize),
        /// `word(...)`: one bare word, in which each integer attribute follows its letters and
/// has this fixed type.
Word(List<((Text, Term), usize)>),
        /// `wrapped($r)`.
        Wrapped(usize),
        /// A successor field, or with `None`, `successors`.
        Successors(Option<usize>, Length),
        /// `arg(...)`. Outside `each`, it is on every path.
        Argument(EntryArgument),
        /// `signature(...)`.
        Signature(Signature),
        /// An affine map or set, which is the attribute with the first index, applied to the
        /// operand with the second.
        Affine(AffineForm, usize, usize),
        /// `bounds(...)`.
        Bounds(Bounds),
        /// `args(...)`: one such argument for each member of the field.
        Arguments(EntryArgument, Field),
        /// `filled(...)`: no text. The attribute has this integer for each member of the field.
        Filled(usize, i64, Field),
        /// `explicit($x)`: no text. `attr-dict` prints the attribute even if it has its default.
        Explicit(usize),
        /// `dict(...)`: attributes as a dictionary. For one that is `quoted`, the dialect attribute
        /// that its members are, and the enum in that.
        Entries(List<(usize, Option<(Link, Link)>)>),
        /// `elements($value, $type)`.
        Elements(usize, usize),
        /// `cases($values, $regions)`.
        Cases(usize, usize),
        /// `inline-region($r)`.
        InlineRegion(usize),
        /// `custom<Name>(...)`, with the field that each argument names.
        Custom(Link, List<Field>),
    }

    /// How an affine map is written together with its operands.
    #[derive(Copy, Eq)]
    pub enum AffineForm {
        /// `#map(%i)[%n]`.
        Applied,
        /// `%i + 1, symbol(%n)`.
        Subscripts,
        /// `0`, `%n`, or the applied map, after `max` unless it has one result.
        LowerBound,
        /// The same with `min`.
        UpperBound,
    }

    /// The fields that `bounds(...)` writes.
    #[derive(Copy)]
    pub struct Bounds {
        /// The attributes with the lower bounds' map, and with how many results each loop has of it.
        pub lower: (usize, usize),
        /// The same for the upper bounds.
        pub upper: (usize, usize),
        /// The operand with the inputs of the first map, and then those of the second.
        pub operand: usize,
    }

    /// The next entry argument of a region that comes later.
    pub struct EntryArgument {
        /// The region.
        pub region: usize,
        /// Arguments are ordered by this, and then as they were read. A kind of item has one rank.
        pub rank: usize,
        /// Where its type comes from; in an item, from the item's members.
        pub source: ArgumentType,
        /// Whether `: type` follows, which then gives the source its type.
        pub typed: bool,
/// Whether its location follows where locations are printed, although its type does not.
pub located: bool,
    }

    /// Where a block argument's type comes from.
    pub enum ArgumentType {
        /// An operand or result.
        Field(Field),
        /// A fixed type.
        Fixed(Term),
        /// Only from the text.
        Written,
    }

    /// The fields that `signature(...)` writes.
    #[derive(Copy)]
    pub struct Signature {
        /// The attribute that holds the function type.
        pub function_type: usize,
        /// The region whose entry arguments it names.
        pub region: usize,
        /// The attribute that holds the arguments' attributes.
        pub argument_attributes: Option<usize>,
        /// The attribute that holds the results' attributes.
        pub result_attributes: Option<usize>,
    }

    /// How much of a list field one item of an `each` takes.
    #[derive(Copy, Eq)]
    pub enum Share {
        /// One member.
        One,
        /// One group of a variadic of variadics.
        Group,
        /// `take($x, $n)`: as many members as the integer attribute with this index says.
        Take(usize),
    }

    /// How an attribute is written.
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
        /// A type. With a link, that dialect type without its `!dialect.name`.
        Type(Option<Link>),
        /// A dense array with such members, as `[1, 2]`.
        DenseArray(Scalar),
        /// A case's word, or flags joined by their separator.
        Enum(Link),
        /// Flags as one token: a string, or a bare word if there is only one. If the `bool` is set,
        /// as it is in an op, a group and the empty set are strings too. An enum's case is a string.
        Quoted(Link, bool),
        /// This dialect attribute without its `#dialect.name`. The full form is read too, and is
        /// printed if the rest is empty.
        Stripped(Link),
        /// The same for the attribute with this full name, of a dialect that the spec does not use.
        /// The rest must be `<...>`.
        StrippedNamed(Text),
        /// This dialect attribute without its name and outer `<` and `>`.
        Inner(Link),
        /// An affine map without `affine_map<` and `>`.
        InnerMap,
        /// A string that holds `<...>` verbatim, or nothing: the body of an `opaque` item.
        Verbatim,
    }
}
