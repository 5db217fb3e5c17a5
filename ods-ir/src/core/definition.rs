//! What a context knows about a dialect, an op, a type or an attribute: its program, and its code.
//!
//! A compiled item has functions in place of its program's steps, and has its hooks. A loaded one
//! has the steps, and no hooks.
//!
//! Invariant: a definition never changes or moves, so its address identifies it.

#![allow(missing_docs)]

use std::any::Any;
use std::fmt;
use std::ops::Deref;

use ods_program::{self as program, Link, List, Text};

use super::links::{Env, Links};
use crate::engine::{FormParser, FormPrinter};
use crate::meaning::{Destination, Effect};
use crate::rewrite::Rewriter;
use crate::support::shared::Shared;
use crate::text::parse::ParseResult;
use crate::{Attribute, Context, Diagnostic, Diagnostics, Folded, Ir, Names, OpId, SymbolTables};

/// Runs the checks of one op.
type Verify = fn(&Ir, OpId) -> Result<(), Diagnostics>;
type VerifyHook = fn(&Ir, OpId) -> Result<(), Diagnostic>;
type VerifySymbols = fn(&Ir, OpId, &mut SymbolTables) -> Result<(), Diagnostic>;
type VerifyParameters = fn(&Context, &[Option<Attribute>]) -> Result<(), String>;
type Infer = fn(&crate::Inputs<'_>) -> Result<Vec<crate::Type>, String>;
/// Reads a custom form.
pub(crate) type Parse = fn(&mut FormParser<'_, '_>) -> ParseResult;
/// Writes a custom form.
pub(crate) type Print = fn(&mut FormPrinter<'_, '_>);

/// A dialect's type or attribute.
pub type Form = Shared<ParametricDefinition>;

/// A dialect's contents.
pub struct DialectDefinition {
    pub program: program::Dialect,
    pub ops: List<Shared<OpDefinition>>,
    pub links: Links,
    /// The dialect behind each `use` of its spec.
    pub uses: List<Use>,
    /// The text of its spec, for the loaded specs that use it.
    pub spec: Text,
    /// The Rust path of its struct, if that is known.
    pub path: Option<Text>,
    /// The Rust that its rules call. A loaded dialect has none.
    pub rule_hooks: &'static [crate::rewrite::rules::RuleHook],
    /// Whether its hooks can be run on an isolated op that has no parent.
    pub has_local_hooks: bool,
}

/// A dialect's rules for one op, as a context finds them under that op's name.
pub(crate) struct IndexedRules {
    pub(crate) dialect: Shared<DialectDefinition>,
    pub(crate) set: usize,
    pub(crate) group: usize,
    /// The ops of the group.
    pub(crate) ops: Box<[crate::OpName]>,
    /// It is made when the rules are first tried, so that a tool starts quickly.
    pub(crate) filter: std::sync::OnceLock<Option<crate::rewrite::rules::Filter>>,
}

/// A dialect that another uses.
pub enum Use {
    /// By a compiled dialect, which registers it.
    Compiled(fn() -> &'static DialectDefinition),
    /// By a loaded dialect, which found it in the context under this name.
    Registered(Text),
}

/// One kind of op.
pub struct OpDefinition {
    pub program: program::Op,
    pub links: Links,
    pub code: OpCode,
}

/// The functions that an op's steps are compiled to, and its hooks.
#[derive(Clone, Copy)]
pub struct OpCode {
    pub verify: Option<Verify>,
    pub verify_regions: Option<Verify>,
    pub parse: Option<Parse>,
    pub print: Option<Print>,
    pub verify_hook: Option<VerifyHook>,
    pub verify_regions_hook: Option<VerifyHook>,
    pub verify_symbols: Option<VerifySymbols>,
    pub names: Option<fn(&Ir, OpId, &mut Names)>,
    pub infer: Option<Infer>,
    pub fold: Option<fn(&Ir, OpId) -> Option<Folded>>,
    pub canonicalize: Option<fn(&mut Rewriter<'_>, OpId) -> bool>,
    pub effects: Option<fn(&Ir, OpId, &mut Vec<Effect>)>,
    pub speculate: Option<fn(&Ir, OpId) -> bool>,
    pub choose: Option<fn(&Ir, OpId) -> Option<Destination>>,
    /// An `Implementation` for each of its interfaces.
    pub interfaces: &'static [&'static (dyn Any + Sync)],
    /// Whether a hook that could refuse the op is missing, so that no pass may create one.
    pub is_unchecked: bool,
    /// Whether its `fold` hook is missing, so that nothing is known of its value.
    pub lacks_fold: bool,
}

/// One kind of type or attribute.
pub struct ParametricDefinition {
    pub program: program::Parametric,
    pub links: Links,
    pub parse: Option<Parse>,
    pub print: Option<Print>,
    pub verify_hook: Option<VerifyParameters>,
    /// An `Implementation` for each of its interfaces.
    pub interfaces: &'static [&'static (dyn Any + Sync)],
}

impl OpCode {
    pub const NONE: Self = Self {
        verify: None,
        verify_regions: None,
        parse: None,
        print: None,
        verify_hook: None,
        verify_regions_hook: None,
        verify_symbols: None,
        names: None,
        infer: None,
        fold: None,
        canonicalize: None,
        effects: None,
        speculate: None,
        choose: None,
        interfaces: &[],
        is_unchecked: false,
        lacks_fold: false,
    };
}

/// Stands in for an op that has no definition, or whose spec has a mistake.
pub static NO_OP: OpDefinition = OpDefinition {
    program: program::Op::EMPTY,
    links: Shared::Static(&[]),
    code: OpCode::NONE,
};

/// Stands in for a dialect whose spec has a mistake.
pub static NO_DIALECT: DialectDefinition = DialectDefinition {
    program: program::Dialect {
        name: Text::Borrowed(""),
        partial: false,
        types: List::Static(&[]),
        attributes: List::Static(&[]),
        rule_sets: List::Static(&[]),
    },
    ops: List::Static(&[]),
    links: Shared::Static(&[]),
    uses: List::Static(&[]),
    spec: Text::Borrowed(""),
    path: None,
    rule_hooks: &[],
    has_local_hooks: false,
};

impl Use {
    pub(crate) fn definition<'c>(&self, ctx: &'c Context) -> &'c DialectDefinition {
        match self {
            Self::Compiled(definition) => definition(),
            Self::Registered(name) => ctx
                .dialect(name)
                .expect("a dialect is registered after those that it uses"),
        }
    }
}

impl DialectDefinition {
    /// The type or attribute with this mnemonic, among `items`.
    pub(crate) fn find<'a>(
        &'a self,
        ctx: &'a Context,
        items: &[Link],
        mnemonic: &str,
    ) -> Option<&'a Form> {
        let env = self.env(ctx);
        let forms = || items.iter().map(|&link| env.form(link));
        let once_was = |form: &&Form| {
            form.former_mnemonics
                .iter()
                .any(|former| former == mnemonic)
        };
        forms()
            .find(|form| form.mnemonic == mnemonic)
            .or_else(|| forms().find(once_was))
    }
}

macro_rules! with_program {
    ($($definition:ident => $program:ident, $name:ident;)*) => {$(
        impl $definition {
            /// What its program is evaluated in.
            #[inline]
            pub(crate) fn env<'a>(&'a self, ctx: &'a Context) -> Env<'a> {
                Env { ctx, links: &self.links }
            }
        }

        impl Deref for $definition {
            type Target = program::$program;

            #[inline(always)]
            fn deref(&self) -> &program::$program {
                &self.program
            }
        }

        impl fmt::Debug for $definition {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str(&self.$name)
            }
        }
    )*};
}

with_program! {
    DialectDefinition => Dialect, name;
    OpDefinition => Op, name;
    ParametricDefinition => Parametric, mnemonic;
}
