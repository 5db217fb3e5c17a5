//! How a custom form's parser picks a branch and finds the end of a list.
//!
//! Invariant: where an op may end, a form never takes what starts the next op.

use super::FormParser;
use crate::bytes::same;
use crate::parse::{ParseResult, Parser, Token, TokenKind, is_attribute_keyword, is_type_keyword};

/// A class of tokens.
#[derive(Clone, Copy, Debug)]
pub enum Start {
    Kind(TokenKind),
    Keyword(&'static str),
    TypeWord,
    AttributeWord,
    /// A whole type, as the first of two.
    Type,
    Any,
}

/// The next two tokens, for each way in which a branch can start.
#[derive(Debug)]
pub struct Guard {
    pub starts: &'static [(Start, Start)],
    pub may_end: bool,
}

/// How to find the length of a comma list.
#[derive(Debug)]
pub enum Length {
    One,
    Optional(Guard),
    /// What starts the first member, unless there must be one, and what starts each other.
    Many(Option<Guard>, Guard),
    /// The same for groups in parentheses.
    Groups(Option<Guard>, Guard),
    /// As many types as operands were read.
    Counted {
        greedy: bool,
    },
}

impl Start {
    #[inline]
    fn matches(self, text: &Parser<'_>, token: Token) -> bool {
        let word = || &text.source()[token.start..token.end];
        let is_word = token.kind == TokenKind::BareIdentifier;
        match self {
            Self::Kind(kind) => token.kind == kind,
            Self::Keyword(keyword) => same(word(), keyword.as_bytes()),
            Self::TypeWord => is_word && is_type_keyword(word()),
            Self::AttributeWord => {
                is_word && is_attribute_keyword(word()) && !is_type_keyword(word())
            }
            Self::Type => {
                matches!(
                    token.kind,
                    TokenKind::LeftParen | TokenKind::ExclamationIdentifier
                ) || Self::TypeWord.matches(text, token)
            }
            Self::Any => true,
        }
    }

    fn describe(self) -> String {
        match self {
            Self::Kind(kind) => kind.description().to_owned(),
            Self::Keyword(keyword) => format!("'{keyword}'"),
            Self::TypeWord | Self::Type => "a type".to_owned(),
            Self::AttributeWord | Self::Any => "an attribute".to_owned(),
        }
    }
}

impl FormParser<'_, '_> {
    pub fn at(&mut self, guard: &Guard) -> bool {
        let text = self.text();
        let starts_here = |&(first, second): &(Start, Start)| {
            first.matches(text, text.token())
                && match (first, second) {
                    (_, Start::Any) => true,
                    (Start::Type, _) => {
                        let start = text.checkpoint();
                        let found = text.parse_type().is_ok() && second.matches(text, text.token());
                        text.rewind(start);
                        found
                    }
                    (Start::Kind(TokenKind::PercentIdentifier), _) => {
                        let (start, end) = (text.checkpoint(), text.token().end);
                        text.advance();
                        if text.at(TokenKind::HashIdentifier) && text.offset() == end {
                            text.advance();
                        }
                        let found = second.matches(text, text.token());
                        text.rewind(start);
                        found
                    }
                    _ => second.matches(text, text.peek()),
                }
        };
        guard.starts.iter().any(starts_here) && !(guard.may_end && self.at_end_of_op())
    }

    /// Whether what comes next is the op's location, or belongs to whatever follows the op.
    fn at_end_of_op(&mut self) -> bool {
        if !self.is_op() {
            return false;
        }
        let parser = self.ops();
        let before = parser.source()[..parser.offset()].iter().rev();
        let starts_line = before.copied().find(|byte| !b" \t\r".contains(byte)) == Some(b'\n');
        let next = parser.peek().kind;
        match parser.token().kind {
            TokenKind::PercentIdentifier => parser.at_result_list(),
            TokenKind::BareIdentifier if parser.at_keyword("loc") => next == TokenKind::LeftParen,
            TokenKind::BareIdentifier => {
                (starts_line || parser.text().contains('.')) && parser.at_op_name()
            }
            TokenKind::String => starts_line && next == TokenKind::LeftParen,
            TokenKind::CaretIdentifier => {
                starts_line && matches!(next, TokenKind::Colon | TokenKind::LeftParen)
            }
            TokenKind::HashIdentifier | TokenKind::ExclamationIdentifier => {
                starts_line && next == TokenKind::Equal
            }
            _ => false,
        }
    }

    /// Whether a list that has `read` members has another. Consumes the comma before it.
    #[inline]
    pub fn another(&mut self, length: &Length, read: usize) -> bool {
        match (length, read) {
            (Length::One | Length::Many(None, _) | Length::Groups(None, _), 0) => true,
            (
                Length::Optional(first)
                | Length::Many(Some(first), _)
                | Length::Groups(Some(first), _),
                0,
            ) => self.at(first),
            (Length::Many(_, more) | Length::Groups(_, more), _) => {
                self.at(more) && self.text().eat(TokenKind::Comma)
            }
            _ => false,
        }
    }

    #[cold]
    pub fn expected_one_of(&mut self, guards: &[Guard]) -> ParseResult {
        let mut options: Vec<String> = Vec::new();
        for option in guards
            .iter()
            .flat_map(|guard| guard.starts)
            .map(|start| start.0.describe())
        {
            if !options.contains(&option) {
                options.push(option);
            }
        }
        let offset = self.text().offset();
        Err(self.error_at(offset, format_args!("expected {}", options.join(" or "))))
    }

    /// Refuses a clause of an `oilist` that was read before.
    pub fn once(&mut self, seen: &mut bool, keyword: &str) -> ParseResult {
        if std::mem::replace(seen, true) {
            let offset = self.text().offset();
            return Err(self.error_at(
                offset,
                format_args!("`{keyword}` clause can appear at most once"),
            ));
        }
        Ok(())
    }
}
