//! How classes of tokens relate: whether one includes another, or shares a token with it.
//!
//! Invariant: comparing two classes takes no longer for an enum with many cases.

use crate::format::owner::Owner;
use crate::model::{Link, Token, TokenKind};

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
pub(crate) fn is_word(text: &str) -> bool {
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

impl Owner<'_> {
    /// Whether every token of the second class is of the first.
    pub fn includes(&self, wide: &Token, narrow: &Token) -> bool {
        match (wide, narrow) {
            (Token::Any, _)
            | (Token::Word, Token::TypeWord | Token::AttributeWord | Token::Case(_)) => true,
            (Token::Word, Token::Keyword(text)) => is_word(text),
            (Token::TypeWord, Token::Keyword(text)) => is_type_word(text),
            (Token::AttributeWord, Token::Keyword(text)) => ATTRIBUTE_WORDS.contains(&&**text),
            (Token::String, Token::Keyword(text)) => text.starts_with('"'),
            (Token::Case(item), Token::Keyword(text)) => self
                .scope
                .cases(*item)
                .is_some_and(|cases| cases.keywords.contains(&**text)),
            _ => wide == narrow,
        }
    }

    /// Whether some token is of both classes.
    pub fn overlap(&self, one: &Token, other: &Token) -> bool {
        self.includes(one, other)
            || self.includes(other, one)
            || match (one, other) {
                (Token::Case(item), class) | (class, Token::Case(item)) => {
                    self.has_case_in(*item, class)
                }
                _ => false,
            }
    }

    fn has_case_in(&self, item: Link, class: &Token) -> bool {
        let (Some(cases), Token::TypeWord | Token::AttributeWord | Token::Case(_)) =
            (self.scope.cases(item), class)
        else {
            return false;
        };
        let mut keywords = cases.keywords.iter();
        let search = || keywords.any(|word| self.includes(class, &Token::literal(word)));
        *cases
            .overlaps
            .borrow_mut()
            .entry(class.clone())
            .or_insert_with(search)
    }

    pub fn starts_type(&self, token: &Token) -> bool {
        *token == Token::Mark(TokenKind::LeftParen)
            || [Token::TypeWord, Token::Bang]
                .iter()
                .any(|start| self.overlap(start, token))
    }
}

/// Whether a token of this class can be the first after an op.
pub(crate) fn may_follow_op(token: &Token) -> bool {
    match token {
        Token::Mark(kind) => *kind == TokenKind::RightBrace,
        Token::Symbol | Token::Integer | Token::Float => false,
        _ => true,
    }
}
