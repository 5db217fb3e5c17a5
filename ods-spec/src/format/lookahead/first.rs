//! The FIRST sets of types and attributes, and the tokens that each would take after its end.
//!
//! A string attribute starts with a string. It is complete after that one token, but its parser goes
//! on to read `: type` if that follows. So `:` is one of its continuations, and a format may not put
//! a `:` of its own there.
//!
//! Invariant: the printed starts of a [`Nonterminal`] cover all that the printer can write for it, and
//! its continuations cover all that its parser would go on to read.

use super::body;
use super::tokens::is_word;
use crate::check::items::enums::Enumeration;
use crate::format::build::spelling;
use crate::format::owner::Owner;
use crate::model::{AttributeKind, AttributeTest, Link, Spelling, Term, Token, TypeTest};

/// An enum with more cases than this is one class of tokens, so that its size costs a format nothing.
const MOST_LISTED_CASES: usize = 16;

/// An element of a FIRST set: the first two tokens of some text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Start {
    pub token: Token,
    /// The second token; `None` if the first is the whole nonterminal.
    pub second: Option<Token>,
    /// Whether the printer can write it. If not, it is read where that does no harm.
    pub printed: bool,
}

/// Why a nonterminal that is already complete would read on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Continuation {
    /// An attribute takes `: type`.
    Type,
    /// A dialect's type or attribute takes a `<` that touches it.
    Body,
    /// A word takes a word or number that touches it.
    Letters,
    /// So does the name of the op, type or attribute.
    Name,
    /// `dimensions` takes a word that starts with `x`.
    Size,
    /// `attr-dict` takes `{`.
    Dictionary,
    /// A part of the nonterminal is optional or repeats.
    More,
}

/// Text that one function of the engine reads as a whole, such as a type.
#[derive(Clone, Debug, Default)]
pub(crate) struct Nonterminal {
    pub starts: Vec<Start>,
    /// If it may be empty, the tokens at which the parser takes it not to be.
    pub optional: Option<Vec<Token>>,
    /// The one or two tokens that it would take after its end.
    pub continuations: Vec<(Continuation, Token, Option<Token>)>,
}

impl Nonterminal {
    pub fn token(token: Token) -> Self {
        let mut nonterminal = Nonterminal::default();
        nonterminal.add(token, None, true);
        nonterminal
    }

    /// A nonterminal that starts with this token and has more.
    pub fn opening(token: Token) -> Self {
        let mut nonterminal = Nonterminal::default();
        nonterminal.add(token, Some(Token::Any), true);
        nonterminal
    }

    pub fn add(&mut self, token: Token, second: Option<Token>, printed: bool) {
        self.starts.push(Start {
            token,
            second,
            printed,
        });
    }

    pub fn taking(mut self, continuation: Continuation, token: Token) -> Self {
        self.continuations.push((continuation, token, None));
        self
    }

    /// `(`, then types.
    pub fn function_type() -> Self {
        let mut nonterminal = Nonterminal::default();
        nonterminal.add_function_type(true);
        nonterminal.taking(Continuation::Body, Token::literal("<"))
    }

    fn add_function_type(&mut self, printed: bool) {
        for second in [
            Token::TypeWord,
            Token::Bang,
            Token::literal("("),
            Token::literal(")"),
        ] {
            self.add(Token::literal("("), Some(second), printed);
        }
    }

    /// A type of one of these kinds.
    pub fn ty(kinds: Kinds) -> Self {
        let mut nonterminal = Nonterminal::default();
        nonterminal.add_type(kinds);
        nonterminal
    }

    fn add_type(&mut self, kinds: Kinds) {
        for second in [None, Some(Token::literal("<"))] {
            self.add(
                Token::TypeWord,
                second.clone(),
                kinds & (BUILTIN | TUPLE | NONE) != 0,
            );
            // A long tuple prints as an alias.
            self.add(Token::Bang, second, kinds & (DIALECT | TUPLE) != 0);
        }
        self.add_function_type(kinds & FUNCTION != 0);
        if kinds & (DIALECT | FUNCTION) != 0 {
            self.continuations
                .push((Continuation::Body, Token::literal("<"), None));
        }
    }

    fn add_number(&mut self, token: Token, second: Option<Token>, printed: bool) {
        self.add(token.clone(), second, printed);
        self.add(Token::literal("-"), Some(token), printed);
    }

    /// An attribute of one of these kinds, in full.
    fn attribute(kinds: Kinds) -> Self {
        let mut nonterminal = Nonterminal::default();
        let has = |some: Kinds| kinds & some != 0;
        let (colon, any) = (|| Some(Token::literal(":")), || Some(Token::Any));
        nonterminal.add_number(Token::Integer, colon(), has(INTEGER | FLOAT));
        nonterminal.add_number(Token::Float, colon(), has(FLOAT));
        nonterminal.add(Token::String, None, has(STRING));
        nonterminal.add(Token::String, colon(), has(TYPED_STRING));
        nonterminal.add(Token::Symbol, None, has(SYMBOL));
        nonterminal.add(Token::Symbol, colon(), has(SYMBOL));
        nonterminal.add(Token::literal("["), any(), has(ARRAY));
        nonterminal.add(Token::literal("{"), any(), has(DICTIONARY));
        nonterminal.add(Token::AttributeWord, None, has(UNIT | BOOL));
        nonterminal.add(
            Token::AttributeWord,
            any(),
            has(ELEMENTS | BRACKETED | ALIASED),
        );
        nonterminal.add(Token::Hash, None, has(ALIASED | FOREIGN));
        nonterminal.add(Token::Hash, any(), has(FOREIGN | TYPED_FOREIGN));
        nonterminal.add_type(if has(TYPE) { ANY } else { 0 });
        if has(STRING | FOREIGN) {
            nonterminal
                .continuations
                .push((Continuation::Type, Token::literal(":"), None));
        }
        if has(SYMBOL) {
            nonterminal
                .continuations
                .push((Continuation::More, Token::literal(":"), colon()));
        }
        if has(TYPED_STRING | FOREIGN | TYPED_FOREIGN) {
            nonterminal
                .continuations
                .push((Continuation::Body, Token::literal("<"), None));
        }
        nonterminal
    }

    /// A case of an enum, or flags. Without `separated`, flags are one token.
    fn cases(item: Link, cases: &Enumeration, separated: bool) -> Self {
        let mut nonterminal = Nonterminal::default();
        let separator = cases.model.separator.as_ref().filter(|_| separated);
        let separator = separator.map(|separator| Token::literal(separator.trim()));
        let mut add = |token: Token, printed| {
            if separator.is_some() {
                nonterminal.add(token.clone(), separator.clone(), printed);
            }
            nonterminal.add(token, None, printed);
        };
        if cases.model.cases.len() > MOST_LISTED_CASES {
            add(Token::Case(item), true);
        } else {
            let words = cases
                .model
                .cases
                .iter()
                .filter(|case| is_word(&case.keyword));
            words.for_each(|case| add(Token::literal(&case.keyword), true));
        }
        add(Token::String, cases.needs_quotes || !separated);
        nonterminal
            .continuations
            .extend(separator.map(|separator| (Continuation::More, separator, None)));
        nonterminal
    }

    /// An attribute that passes the test, spelled so.
    pub fn spelled(owner: &Owner<'_>, test: &AttributeTest, spelling: &Spelling) -> Self {
        let mut nonterminal = Nonterminal::default();
        match spelling {
            Spelling::Full => return Nonterminal::attribute(attribute_kinds(owner, test)),
            Spelling::Untyped(Term::Integer(1, _)) => {
                nonterminal.add(Token::literal("true"), None, true);
                nonterminal.add(Token::literal("false"), None, true);
                nonterminal.add_number(Token::Integer, None, true);
            }
            Spelling::Untyped(ty) | Spelling::Unsigned(ty) => {
                nonterminal.add_number(Token::Integer, None, true);
                nonterminal.add_number(Token::Float, None, matches!(ty, Term::Float(_)));
            }
            Spelling::String | Spelling::Hex => return Nonterminal::token(Token::String),
            Spelling::Keyword => return Nonterminal::token(Token::Word),
            Spelling::SymbolName => return Nonterminal::token(Token::Symbol),
            Spelling::Dimensions => {
                let first_set = vec![Token::Integer, Token::literal("?"), Token::literal("-")];
                for first in &first_set {
                    nonterminal.add(first.clone(), None, true);
                    nonterminal.add(first.clone(), Some(Token::Any), true);
                }
                nonterminal.optional = Some(first_set);
                return nonterminal.taking(Continuation::Size, Token::literal("x"));
            }
            Spelling::Type(None) => {
                return Nonterminal::ty(spelling::held_type(test).map_or(ANY, type_kinds));
            }
            Spelling::Type(Some(item)) => return body::stripped(owner, *item, Token::Bang),
            Spelling::Stripped(item) => return body::stripped(owner, *item, Token::Hash),
            Spelling::StrippedNamed(_) => {
                nonterminal = Nonterminal::opening(Token::literal("<"));
                nonterminal.add(Token::Hash, None, false);
            }
            Spelling::InnerMap => return Nonterminal::opening(Token::literal("(")),
            Spelling::Inner(item) => return body::inner(owner, *item),
            Spelling::DenseArray(_) => {
                nonterminal = Nonterminal::opening(Token::literal("["));
                nonterminal.add(Token::literal("array"), None, false);
            }
            Spelling::Enum(item) | Spelling::Quoted(item, _) => {
                let (cases, separated) = (
                    owner.scope.cases(*item),
                    matches!(spelling, Spelling::Enum(_)),
                );
                return cases
                    .map_or_else(Self::default, |cases| Self::cases(*item, cases, separated));
            }
            Spelling::Verbatim => {
                nonterminal = Nonterminal::opening(Token::literal("<"));
                nonterminal.optional = Some(vec![Token::literal("<")]);
            }
        }
        nonterminal
    }
}

/// A set of kinds of type, or of attribute, that differ in how they start or end.
pub(crate) type Kinds = u16;

pub(crate) const ANY: Kinds = !0;

const BUILTIN: Kinds = 1;
pub(crate) const TUPLE: Kinds = 1 << 1;
const NONE: Kinds = 1 << 2;
const DIALECT: Kinds = 1 << 3;
pub(crate) const FUNCTION: Kinds = 1 << 4;

const UNIT: Kinds = 1;
const BOOL: Kinds = 1 << 1;
const INTEGER: Kinds = 1 << 2;
const FLOAT: Kinds = 1 << 3;
const STRING: Kinds = 1 << 4;
const TYPED_STRING: Kinds = 1 << 5;
const SYMBOL: Kinds = 1 << 6;
const ARRAY: Kinds = 1 << 7;
const DICTIONARY: Kinds = 1 << 8;
const ELEMENTS: Kinds = 1 << 9;
/// `array<...>`, `strided<...>`.
const BRACKETED: Kinds = 1 << 10;
/// What may print as `#alias`.
pub(crate) const ALIASED: Kinds = 1 << 11;
const TYPE: Kinds = 1 << 12;
/// A dialect's attribute that prints no `: type`.
const FOREIGN: Kinds = 1 << 13;
const TYPED_FOREIGN: Kinds = 1 << 14;

pub(crate) fn type_kinds(test: &TypeTest) -> Kinds {
    match test {
        TypeTest::Any | TypeTest::Not(_) | TypeTest::With(_) | TypeTest::Hook(_) => ANY,
        TypeTest::None => NONE,
        TypeTest::Function => FUNCTION,
        TypeTest::Tuple(_) => TUPLE,
        TypeTest::Dialect(..) | TypeTest::Named(_) => DIALECT,
        TypeTest::AnyOf(tests) => tests.iter().fold(0, |all, test| all | type_kinds(test)),
        TypeTest::AllOf(tests) => tests.iter().fold(ANY, |all, test| all & type_kinds(test)),
        _ => BUILTIN,
    }
}

pub(crate) fn attribute_kinds(owner: &Owner<'_>, test: &AttributeTest) -> Kinds {
    let kinds = |test| attribute_kinds(owner, test);
    match test {
        AttributeTest::Kind(kind) => match kind {
            AttributeKind::Unit => UNIT,
            AttributeKind::Bool => BOOL,
            AttributeKind::Integer => INTEGER | BOOL,
            AttributeKind::Float => FLOAT,
            AttributeKind::String => STRING | TYPED_STRING,
            AttributeKind::Symbol | AttributeKind::FlatSymbol => SYMBOL,
            AttributeKind::Array => ARRAY,
            AttributeKind::Dictionary => DICTIONARY,
            AttributeKind::DenseElements | AttributeKind::Elements => ELEMENTS,
            AttributeKind::DenseArray(_) | AttributeKind::Strided => BRACKETED,
            AttributeKind::AffineMap | AttributeKind::IntegerSet | AttributeKind::Location => {
                ALIASED
            }
        },
        AttributeTest::Typed(ty) => {
            // What prints no `: type` has the type `none`.
            let bare = if type_kinds(ty) & NONE == 0 {
                0
            } else {
                STRING | FOREIGN
            };
            BOOL | INTEGER | FLOAT | TYPED_STRING | ELEMENTS | TYPED_FOREIGN | bare
        }
        AttributeTest::Type(_) => TYPE,
        AttributeTest::Range(..) | AttributeTest::Enum(_) => INTEGER | BOOL,
        AttributeTest::Length(..) | AttributeTest::Members(_) => ARRAY | BRACKETED | ELEMENTS,
        AttributeTest::Dialect(item, _) => {
            let own_type = owner.scope.definition(*item).and_then(|definition| {
                let own = definition.self_type.filter(|own| own.trailing)?;
                Some(&definition.parameters[own.parameter].constraint.test)
            });
            let own_type = own_type.and_then(spelling::held_type);
            let always_typed = own_type.is_some_and(|ty| type_kinds(ty) & NONE == 0);
            if always_typed {
                TYPED_FOREIGN
            } else {
                FOREIGN | TYPED_FOREIGN
            }
        }
        AttributeTest::Named(_) => FOREIGN | TYPED_FOREIGN,
        AttributeTest::AnyOf(tests) => tests.iter().fold(0, |all, test| all | kinds(test)),
        AttributeTest::AllOf(tests) => tests.iter().fold(ANY, |all, test| all & kinds(test)),
        AttributeTest::Any
        | AttributeTest::Is(_)
        | AttributeTest::With(_)
        | AttributeTest::Not(_)
        | AttributeTest::Hook(_) => ANY,
    }
}
