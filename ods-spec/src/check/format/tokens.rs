//! Which tokens a type or an attribute can start with, and which that follow it would take.
//!
//! Invariant: the printed starts of a [`Phrase`] cover all that the printer can write for it, and
//! its appetites cover all that its parser would go on to read.

use super::subject::Subject;
use super::{body, spelling};
use crate::model::{AttributeKind, AttributeTest, Enum, Spelling, Term, Token, TypeTest};

/// The punctuation that a format can print.
pub(super) const PUNCTUATION: &[&str] = &[
    ",", ":", "=", "(", ")", "[", "]", "{", "}", "<", ">", "->", "?", "+", "-", "*", "/", "|",
    "...",
];

const TYPE_WORDS: &[&str] = &[
    "index", "none", "complex", "tuple", "tensor", "vector", "memref", "bf16", "tf32", "f16",
    "f32", "f64", "f80", "f128",
];

const ATTRIBUTE_WORDS: &[&str] = &[
    "true",
    "false",
    "unit",
    "array",
    "dense",
    "dense_resource",
    "sparse",
    "strided",
    "affine_map",
    "affine_set",
    "distinct",
    "loc",
];

/// Whether the text is a bare word of MLIR.
pub(super) fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text
            .bytes()
            .all(|b| b.is_ascii_alphanumeric() || b"_$.".contains(&b))
}

fn is_type_word(word: &str) -> bool {
    let width = word
        .strip_prefix(['s', 'u'])
        .unwrap_or(word)
        .strip_prefix('i');
    TYPE_WORDS.contains(&word)
        || width.is_some_and(|width| width.parse::<u64>().is_ok())
        || ["f8E", "f6E", "f4E"]
            .iter()
            .any(|small| word.starts_with(small))
}

/// Whether every token of the second class is of the first.
pub(super) fn includes(wide: &Token, narrow: &Token) -> bool {
    match (wide, narrow) {
        (Token::Any, _) | (Token::Word, Token::TypeWord | Token::AttributeWord) => true,
        (Token::Word, Token::Literal(text)) => is_word(text),
        (Token::TypeWord, Token::Literal(text)) => is_type_word(text),
        (Token::AttributeWord, Token::Literal(text)) => ATTRIBUTE_WORDS.contains(&text.as_str()),
        (Token::String, Token::Literal(text)) => text.starts_with('"'),
        _ => wide == narrow,
    }
}

pub(super) fn overlap(one: &Token, other: &Token) -> bool {
    includes(one, other) || includes(other, one)
}

pub(super) fn starts_type(token: &Token) -> bool {
    matches!(token, Token::Literal(text) if text == "(")
        || [Token::TypeWord, Token::Bang]
            .iter()
            .any(|start| overlap(start, token))
}

/// Whether a token of this class can be the first after an op.
pub(super) fn may_follow_op(token: &Token) -> bool {
    match token {
        Token::Literal(text) => is_word(text) || text == "}" || text.starts_with('"'),
        Token::Symbol | Token::Integer | Token::Float => false,
        _ => true,
    }
}

pub(super) fn mark(text: &str) -> Token {
    Token::Literal(text.to_owned())
}

/// One way for a phrase to start.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Start {
    pub token: Token,
    /// The second token; `None` if the first is the whole phrase.
    pub second: Option<Token>,
    /// Whether the printer can write it. If not, it is read where that does no harm.
    pub printed: bool,
}

/// Why a phrase that could end would read on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Appetite {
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
    /// A part of the phrase is optional or repeats.
    More,
}

/// Text that a function of the runtime reads as a whole.
#[derive(Clone, Debug, Default)]
pub(super) struct Phrase {
    pub starts: Vec<Start>,
    /// If it may be empty, the tokens at which the parser takes it not to be.
    pub optional: Option<Vec<Token>>,
    /// The one or two tokens that it would take after its end.
    pub appetites: Vec<(Appetite, Token, Option<Token>)>,
}

impl Phrase {
    pub fn token(token: Token) -> Self {
        let mut phrase = Phrase::default();
        phrase.add(token, None, true);
        phrase
    }

    /// A phrase that starts with this token and has more.
    pub fn opening(token: Token) -> Self {
        let mut phrase = Phrase::default();
        phrase.add(token, Some(Token::Any), true);
        phrase
    }

    pub fn add(&mut self, token: Token, second: Option<Token>, printed: bool) {
        self.starts.push(Start {
            token,
            second,
            printed,
        });
    }

    pub fn taking(mut self, appetite: Appetite, token: Token) -> Self {
        self.appetites.push((appetite, token, None));
        self
    }

    /// `(`, then types.
    pub fn function_type() -> Self {
        let mut phrase = Phrase::default();
        phrase.add_function_type(true);
        phrase.taking(Appetite::Body, mark("<"))
    }

    fn add_function_type(&mut self, printed: bool) {
        for second in [Token::TypeWord, Token::Bang, mark("("), mark(")")] {
            self.add(mark("("), Some(second), printed);
        }
    }

    /// A type of one of these kinds.
    pub fn ty(kinds: Kinds) -> Self {
        let mut phrase = Phrase::default();
        phrase.add_type(kinds);
        phrase
    }

    fn add_type(&mut self, kinds: Kinds) {
        for second in [None, Some(mark("<"))] {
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
            self.appetites.push((Appetite::Body, mark("<"), None));
        }
    }

    fn add_number(&mut self, token: Token, second: Option<Token>, printed: bool) {
        self.add(token.clone(), second, printed);
        self.add(mark("-"), Some(token), printed);
    }

    /// An attribute of one of these kinds, in full.
    fn attribute(kinds: Kinds) -> Self {
        let mut phrase = Phrase::default();
        let has = |some: Kinds| kinds & some != 0;
        let (colon, any) = (|| Some(mark(":")), || Some(Token::Any));
        phrase.add_number(Token::Integer, colon(), has(INTEGER | FLOAT));
        phrase.add_number(Token::Float, colon(), has(FLOAT));
        phrase.add(Token::String, None, has(STRING));
        phrase.add(Token::String, colon(), has(TYPED_STRING));
        phrase.add(Token::Symbol, None, has(SYMBOL));
        phrase.add(Token::Symbol, colon(), has(SYMBOL));
        phrase.add(mark("["), any(), has(ARRAY));
        phrase.add(mark("{"), any(), has(DICTIONARY));
        phrase.add(Token::AttributeWord, None, has(UNIT | BOOL));
        phrase.add(
            Token::AttributeWord,
            any(),
            has(ELEMENTS | BRACKETED | ALIASED),
        );
        phrase.add(Token::Hash, None, has(ALIASED | FOREIGN));
        phrase.add(Token::Hash, any(), has(FOREIGN | TYPED_FOREIGN));
        phrase.add_type(if has(TYPE) { ANY } else { 0 });
        if has(STRING | FOREIGN) {
            phrase.appetites.push((Appetite::Type, mark(":"), None));
        }
        if has(SYMBOL) {
            phrase.appetites.push((Appetite::More, mark(":"), colon()));
        }
        if has(TYPED_STRING | FOREIGN | TYPED_FOREIGN) {
            phrase.appetites.push((Appetite::Body, mark("<"), None));
        }
        phrase
    }

    fn cases(cases: &Enum) -> Self {
        let mut phrase = Phrase::default();
        let separator = cases
            .separator
            .as_ref()
            .map(|separator| mark(separator.trim()));
        // Flags with no case for the empty set print it as `""`.
        let mut quoted = separator.is_some() && cases.cases.iter().all(|case| case.value != 0);
        let mut add = |token: Token, printed| {
            if separator.is_some() {
                phrase.add(token.clone(), separator.clone(), printed);
            }
            phrase.add(token, None, printed);
        };
        for case in &cases.cases {
            if is_word(&case.keyword) {
                add(mark(&case.keyword), true);
            } else {
                quoted = true;
            }
        }
        add(Token::String, quoted);
        phrase
            .appetites
            .extend(separator.map(|separator| (Appetite::More, separator, None)));
        phrase
    }

    /// An attribute that passes the test, spelled so.
    pub fn spelled(subject: &Subject<'_>, test: &AttributeTest, spelling: &Spelling) -> Self {
        let mut phrase = Phrase::default();
        match spelling {
            Spelling::Full => return Phrase::attribute(attribute_kinds(subject, test)),
            Spelling::Untyped(Term::Integer(1, _)) => {
                phrase.add(mark("true"), None, true);
                phrase.add(mark("false"), None, true);
                phrase.add_number(Token::Integer, None, true);
            }
            Spelling::Untyped(ty) | Spelling::Unsigned(ty) => {
                phrase.add_number(Token::Integer, None, true);
                phrase.add_number(Token::Float, None, matches!(ty, Term::Float(_)));
            }
            Spelling::String | Spelling::Hex => return Phrase::token(Token::String),
            Spelling::Keyword => return Phrase::token(Token::Word),
            Spelling::SymbolName => return Phrase::token(Token::Symbol),
            Spelling::Dimensions => {
                let firsts = vec![Token::Integer, mark("?"), mark("-")];
                for first in &firsts {
                    phrase.add(first.clone(), None, true);
                    phrase.add(first.clone(), Some(Token::Any), true);
                }
                phrase.optional = Some(firsts);
                return phrase.taking(Appetite::Size, mark("x"));
            }
            Spelling::Type(None) => {
                return Phrase::ty(spelling::held_type(test).map_or(ANY, type_kinds));
            }
            Spelling::Type(Some(item)) => return body::stripped(subject, item, Token::Bang),
            Spelling::Stripped(item) => return body::stripped(subject, item, Token::Hash),
            Spelling::StrippedNamed(_) => {
                phrase = Phrase::opening(mark("<"));
                phrase.add(Token::Hash, None, false);
            }
            Spelling::Inner(item) => return body::inner(subject, item),
            Spelling::DenseArray(_) => {
                phrase = Phrase::opening(mark("["));
                phrase.add(mark("array"), None, false);
            }
            Spelling::Enum(item) => {
                let cases = subject.scope.enumeration(item);
                return cases.map_or_else(Phrase::default, Phrase::cases);
            }
            Spelling::Quoted(item, _) => {
                let flags = subject.scope.enumeration(item);
                for case in flags.iter().flat_map(|flags| &flags.cases) {
                    phrase.add(mark(&case.keyword), None, true);
                }
                phrase.add(Token::String, None, true);
            }
            Spelling::Verbatim => {
                phrase = Phrase::opening(mark("<"));
                phrase.optional = Some(vec![mark("<")]);
            }
        }
        phrase
    }
}

/// A set of kinds of type, or of attribute, that differ in how they start or end.
pub(super) type Kinds = u16;

pub(super) const ANY: Kinds = !0;

const BUILTIN: Kinds = 1;
const TUPLE: Kinds = 1 << 1;
const NONE: Kinds = 1 << 2;
const DIALECT: Kinds = 1 << 3;
pub(super) const FUNCTION: Kinds = 1 << 4;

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
const ALIASED: Kinds = 1 << 11;
const TYPE: Kinds = 1 << 12;
/// A dialect's attribute that prints no `: type`.
const FOREIGN: Kinds = 1 << 13;
const TYPED_FOREIGN: Kinds = 1 << 14;

pub(super) fn type_kinds(test: &TypeTest) -> Kinds {
    match test {
        TypeTest::Any | TypeTest::Not(_) | TypeTest::Hook(_) => ANY,
        TypeTest::None => NONE,
        TypeTest::Function => FUNCTION,
        TypeTest::Tuple(_) => TUPLE,
        TypeTest::Dialect(..) | TypeTest::Named(_) => DIALECT,
        TypeTest::AnyOf(tests) => tests.iter().fold(0, |all, test| all | type_kinds(test)),
        TypeTest::AllOf(tests) => tests.iter().fold(ANY, |all, test| all & type_kinds(test)),
        _ => BUILTIN,
    }
}

fn attribute_kinds(subject: &Subject<'_>, test: &AttributeTest) -> Kinds {
    let kinds = |test| attribute_kinds(subject, test);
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
            let own_type = subject.scope.definition(item).and_then(|definition| {
                Some(&definition.parameters[definition.self_type?].constraint.test)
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
        | AttributeTest::Not(_)
        | AttributeTest::Hook(_) => ANY,
    }
}
