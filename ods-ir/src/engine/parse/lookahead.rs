//! How a custom form's parser picks a branch and finds the end of a list.
//!
//! Invariant: where an op may end, a form never takes what starts the next op.

use ods_program::{Guard, Length, Token as Class};

use crate::core::links::Env;
use crate::engine::FormParser;
use crate::support::bytes::same;
use crate::text::parse::{
    ParseResult, Parser, Token, TokenKind, is_attribute_keyword, is_type_keyword,
};

#[inline]
fn is_of_class(env: &Env<'_>, class: &Class, text: &Parser<'_>, token: Token) -> bool {
    let word = || &text.source()[token.start..token.end];
    let is_word = token.kind == TokenKind::BareIdentifier;
    token.kind
        == match class {
            Class::Mark(kind) => *kind,
            Class::Word => TokenKind::BareIdentifier,
            Class::Value => TokenKind::PercentIdentifier,
            Class::Block => TokenKind::CaretIdentifier,
            Class::Symbol => TokenKind::AtIdentifier,
            Class::Hash => TokenKind::HashIdentifier,
            Class::Bang => TokenKind::ExclamationIdentifier,
            Class::String => TokenKind::String,
            Class::Integer => TokenKind::Integer,
            Class::Float => TokenKind::Float,
            Class::Keyword(keyword) => return same(word(), keyword.as_bytes()),
            Class::Case(cases) => {
                let mut cases = env.cases(*cases).cases.iter();
                return is_word && cases.any(|case| same(word(), case.0.as_bytes()));
            }
            Class::TypeWord => return is_word && is_type_keyword(word()),
            Class::AttributeWord => {
                return is_word && is_attribute_keyword(word()) && !is_type_keyword(word());
            }
            Class::Type => {
                return matches!(
                    token.kind,
                    TokenKind::LeftParen | TokenKind::ExclamationIdentifier
                ) || is_word && is_type_keyword(word());
            }
            Class::Any => return true,
        }
}

impl FormParser<'_, '_> {
    pub fn at(&mut self, guard: &Guard) -> bool {
        let (env, text) = (self.state.env, self.text());
        let starts_here = |(first, second): &(Class, Option<Class>)| {
            is_of_class(&env, first, text, text.token())
                && second.as_ref().is_none_or(|second| {
                    let (start, end) = (text.checkpoint(), text.token().end);
                    match first {
                        Class::Type if text.parse_type().is_err() => {
                            text.rewind(start);
                            return false;
                        }
                        Class::Type => {}
                        _ => text.advance(),
                    }
                    // The number of a result is part of its name.
                    if *first == Class::Value
                        && text.at(TokenKind::HashIdentifier)
                        && text.offset() == end
                    {
                        text.advance();
                    }
                    let found = is_of_class(&env, second, text, text.token());
                    text.rewind(start);
                    found
                })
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
            TokenKind::RightBrace => starts_line,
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
            (
                Length::One | Length::Many { first: None, .. } | Length::Groups { first: None, .. },
                0,
            ) => true,
            (
                Length::Optional(first)
                | Length::Many {
                    first: Some(first), ..
                }
                | Length::Groups {
                    first: Some(first), ..
                },
                0,
            ) => self.at(first),
            (Length::Many { more, .. } | Length::Groups { more, .. }, _) => {
                self.at(more) && self.text().eat(TokenKind::Comma)
            }
            _ => false,
        }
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
