//! What the runtime knows about a dialect, an op, a type or an attribute.
//!
//! Invariant: definitions are immutable `static`s that generated code makes, so
//! the runtime holds them by reference and compares them by address.

use std::any::{Any, TypeId};
use std::fmt;
use std::ops::{BitOr, Range};

use smallvec::SmallVec;

use crate::generated::{FormParser, FormPrinter, Layout};
use crate::parse::{ParseResult, Parser};
use crate::print::Printer;
use crate::rewrite::Rewriter;
use crate::{Attribute, Builder, Context, Diagnostics, Ir, OpId, SymbolTables, Type, Value};

/// A named group of ops, types and attributes. `#[derive(Dialect)]` implements it.
pub trait Dialect: 'static {
    /// The prefix of the dialect's ops, such as `arith`.
    const NAME: &'static str;

    #[doc(hidden)]
    const SPEC: &'static str = "";

    #[doc(hidden)]
    fn definition() -> &'static DialectDefinition;
}

/// A typed handle to one kind of op. [`Ir::cast`] makes one from an [`OpId`].
pub trait Op: Copy + 'static {
    /// The op's full name, such as `arith.addi`.
    const NAME: &'static str;

    /// The untyped handle.
    fn id(self) -> OpId;

    #[doc(hidden)]
    fn definition() -> &'static OpDefinition;

    #[doc(hidden)]
    fn from_id(op: OpId) -> Self;
}

impl<T: Op> From<T> for OpId {
    fn from(op: T) -> Self {
        op.id()
    }
}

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
    /// The op has no effect but its results.
    pub const PURE: Self = Self(1 << 6);
    /// The op has no effects but those of the ops nested in it.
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

/// What one result of a folded op is replaced by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldResult {
    /// A value that already exists.
    Value(Value),
    /// A constant, which a dialect turns into an op.
    Constant(Attribute),
}

impl From<Value> for FoldResult {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl From<Attribute> for FoldResult {
    fn from(constant: Attribute) -> Self {
        Self::Constant(constant)
    }
}

/// What a fold hook gives: one [`FoldResult`] for each result of the op.
///
/// Make one with `into` from a value or an attribute, or with `collect` from several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folded(SmallVec<[FoldResult; 2]>);

impl Folded {
    /// The replacements, in the order of the op's results.
    pub fn results(&self) -> &[FoldResult] {
        &self.0
    }
}

impl<T: Into<FoldResult>> From<T> for Folded {
    fn from(result: T) -> Self {
        Self::from_iter([result])
    }
}

impl<T: Into<FoldResult>> FromIterator<T> for Folded {
    fn from_iter<I: IntoIterator<Item = T>>(results: I) -> Self {
        Self(results.into_iter().map(Into::into).collect())
    }
}

/// The names that an op suggests for its results and for its regions' arguments.
#[derive(Debug, Default)]
pub struct Names {
    text: String,
    entries: Vec<(Value, Range<usize>)>,
}

impl Names {
    /// Suggests a name for `value`. A named result starts a group of results, as in `%name:2`.
    pub fn set(&mut self, value: Value, name: impl fmt::Display) {
        use fmt::Write;
        let start = self.text.len();
        write!(self.text, "{name}").expect("formatting a name failed");
        self.entries.push((value, start..self.text.len()));
    }

    /// [`Names::set`], without the cost of formatting.
    pub(crate) fn set_text(&mut self, value: Value, name: &str) {
        let start = self.text.len();
        self.text.push_str(name);
        self.entries.push((value, start..self.text.len()));
    }

    /// The suggestions, in the order they were made.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Value, &str)> {
        let entries = self.entries.iter();
        entries.map(|(value, range)| (*value, &self.text[range.clone()]))
    }

    pub(crate) fn clear(&mut self) {
        self.text.clear();
        self.entries.clear();
    }
}

/// Creates the op that yields a constant of a type, or declines.
pub type Materialize = fn(&mut Builder<'_>, Attribute, Type) -> Option<OpId>;

/// Checks one op.
pub type Verify = fn(&Ir, OpId) -> Result<(), Diagnostics>;

/// Checks the symbols that one op refers to.
pub type VerifySymbols = fn(&Ir, OpId, &mut SymbolTables) -> Result<(), Diagnostics>;

/// Checks the parameters of a type or attribute.
pub type VerifyParameters = fn(&Context, &[Option<Attribute>]) -> Result<(), String>;

/// Says whether an op's custom form would read back as the op, or which condition fails.
pub type Fits = fn(&Ir, OpId) -> Result<(), &'static str>;

/// Gives the indices of the operands that an op forwards to each of its successors.
pub type SuccessorOperands = fn(&Ir, OpId) -> Vec<Range<usize>>;

/// An interface's identity, and an op's implementation of it.
pub type Implementation = (fn() -> TypeId, &'static (dyn Any + Sync));

/// A dialect's contents.
#[derive(Debug)]
pub struct DialectDefinition {
    /// The prefix of its ops.
    pub name: &'static str,
    /// Its ops.
    pub ops: &'static [&'static OpDefinition],
    /// Its types.
    pub types: &'static [&'static ParametricDefinition],
    /// Its attributes.
    pub attributes: &'static [&'static ParametricDefinition],
    /// The dialects that are registered with it.
    pub dependencies: &'static [fn() -> &'static DialectDefinition],
    /// Whether unknown ops, types and attributes pass like those of an unregistered dialect.
    pub partial: bool,
    /// Turns a folded constant into an op.
    pub materialize_constant: Option<Materialize>,
}

impl DialectDefinition {
    /// The values of the fields that a definition leaves out.
    pub const EMPTY: Self = Self {
        name: "",
        ops: &[],
        types: &[],
        attributes: &[],
        dependencies: &[],
        partial: false,
        materialize_constant: None,
    };
}

/// A dialect's type or attribute.
#[derive(Debug)]
pub struct ParametricDefinition {
    /// The name of its dialect.
    pub dialect: &'static str,
    /// The word after the dialect's name.
    pub mnemonic: &'static str,
    /// Reads what follows the mnemonic.
    pub parse: fn(&mut Parser<'_>, &mut Vec<Option<Attribute>>) -> ParseResult,
    /// Writes what follows the mnemonic.
    pub print: fn(&mut Printer<'_>, &[Option<Attribute>]),
    /// Checks the parameters. The parser calls it and locates the message.
    pub verify: Option<VerifyParameters>,
    /// Its parameters, and what its form asks of them.
    pub layout: &'static Layout,
    /// For an attribute, the parameter that is its trailing `: type`.
    pub self_type: Option<usize>,
    /// For a type, whether its values carry order and no data.
    pub ordering: bool,
}

impl ParametricDefinition {
    /// The values of the fields that a definition leaves out.
    pub const EMPTY: Self = Self {
        dialect: "",
        mnemonic: "",
        parse: |_, _| Ok(()),
        print: |_, _| {},
        verify: None,
        layout: &Layout::EMPTY,
        self_type: None,
        ordering: false,
    };
}

/// An attribute that an op declares, and so stores in a slot.
#[derive(Debug)]
pub struct PropertyDefinition {
    /// Its name as printed.
    pub name: &'static str,
    /// Whether an attribute may be stored at all. One that may not is a parse error.
    pub storage: fn(&Context, Attribute) -> bool,
    /// What is stored when an op is created without it.
    pub default: Option<fn(&Context) -> Attribute>,
}

/// One kind of op.
pub struct OpDefinition {
    /// The full name, such as `arith.addi`.
    pub name: &'static str,
    /// The traits that the runtime acts on.
    pub traits: Traits,
    /// The dialect whose prefix the ops in its regions may leave out.
    pub default_dialect: Option<&'static str>,
    /// Sorted by name. A property's index is its slot.
    pub properties: &'static [PropertyDefinition],
    /// Its declared fields.
    pub layout: &'static Layout,
    /// Whether counts and required attributes are such that accessors cannot panic.
    pub well_formed: fn(&Ir, OpId) -> bool,
    /// The op's own checks, which run before those of nested ops.
    pub verify: Option<Verify>,
    /// The checks that run after those of nested ops.
    pub verify_regions: Option<Verify>,
    /// The checks that the nearest symbol table runs, after verifying its ops.
    pub verify_symbols: Option<VerifySymbols>,
    /// Reads the custom form.
    pub parse: Option<fn(&mut FormParser<'_, '_>) -> ParseResult>,
    /// Decides between the custom and the generic form.
    pub fits: Option<Fits>,
    /// Writes the custom form.
    pub print: Option<fn(&mut FormPrinter<'_, '_>)>,
    /// Suggests names for values.
    pub names: Option<fn(&Ir, OpId, &mut Names)>,
    /// The indices of the operands that are forwarded to each successor.
    pub successor_operands: Option<SuccessorOperands>,
    /// Computes the results without changing the IR.
    pub fold: Option<fn(&Ir, OpId) -> Option<Folded>>,
    /// Rewrites the op, and says whether it changed the IR.
    pub canonicalize: Option<fn(&mut Rewriter<'_>, OpId) -> bool>,
    /// The interfaces that the op implements.
    pub interfaces: &'static [Implementation],
}

impl OpDefinition {
    /// The values of the fields that a definition leaves out.
    pub const EMPTY: Self = Self {
        name: "",
        traits: Traits::NONE,
        default_dialect: None,
        properties: &[],
        layout: &Layout::EMPTY,
        well_formed: |_, _| true,
        verify: None,
        verify_regions: None,
        verify_symbols: None,
        parse: None,
        fits: None,
        print: None,
        names: None,
        successor_operands: None,
        fold: None,
        canonicalize: None,
        interfaces: &[],
    };

    /// The slot of the property called `name`.
    pub fn slot(&self, name: &str) -> Option<usize> {
        let mut properties = self.properties.iter();
        properties.position(|property| property.name == name)
    }
}

impl fmt::Debug for OpDefinition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("OpDefinition").field(&self.name).finish()
    }
}
