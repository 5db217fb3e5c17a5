//! What the runtime knows about a dialect, an op, a type or an attribute.
//!
//! Invariant: definitions are immutable `static`s that generated code makes, so
//! the runtime holds them by reference and compares them by address.

use std::any::{Any, TypeId};
use std::fmt;
use std::ops::Range;

use crate::generated::{FormParser, FormPrinter, Layout};
use crate::parse::{ParseResult, Parser};
use crate::print::Printer;
use crate::rewrite::Rewriter;
use crate::{
    Attribute, Builder, Context, Diagnostics, Folded, Ir, Names, OpId, SymbolTables, Traits, Type,
};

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
    /// For a type, whether it says that it may be the element of a vector.
    pub vector_element: bool,
    /// For a type, whether it says that it may be the element of a memref.
    pub memref_element: bool,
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
        vector_element: false,
        memref_element: false,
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
