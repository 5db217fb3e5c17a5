//! Finds the value of an alias that a dialect's free text uses before the file defines it.
//!
//! Invariant: the file is searched at most once, and each definition is read early at most once.

use std::sync::{Arc, OnceLock};

use hashbrown::HashMap;

use super::lexer::lex;
use super::{ParseResult, Parser, TokenKind, scan_body};
use crate::core::item::Item;

/// Names include their `#` or `!`.
pub(super) struct LaterAliases<'a> {
    /// All of the input, which the parser's own view is not while it reads a dialect's parameters.
    text: &'a [u8],
    /// The offset after the `=` of each definition.
    definitions: Arc<OnceLock<HashMap<Box<[u8]>, usize>>>,
    /// The definitions that were read early. One that is still being read has `None`.
    values: HashMap<&'a [u8], Option<Item>>,
    /// Whether any alias that is read now may be defined later.
    pub(super) are_visible: bool,
}

impl<'a> LaterAliases<'a> {
    pub(super) fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            definitions: Arc::default(),
            values: HashMap::new(),
            are_visible: false,
        }
    }

    /// The same for another thread's parser, which shares the search.
    pub(super) fn fork(&self) -> Self {
        Self {
            definitions: Arc::clone(&self.definitions),
            ..Self::new(self.text)
        }
    }
}

/// Searches for `#name =` and `!name =` outside of all brackets.
fn find_definitions(text: &[u8]) -> HashMap<Box<[u8]>, usize> {
    use TokenKind::*;
    let (mut definitions, mut depth, mut at) = (HashMap::new(), 0usize, 0);
    loop {
        let token = lex(text, at);
        at = token.end;
        match token.kind {
            // The parser will stop at a string or a body that has no end, too.
            Eof => return definitions,
            Error if text[token.start] == b'"' => return definitions,
            HashIdentifier | ExclamationIdentifier if text.get(at) == Some(&b'<') => {
                at = scan_body(text, at).unwrap_or(text.len());
            }
            HashIdentifier | ExclamationIdentifier if depth == 0 => {
                let next = lex(text, at);
                if next.kind == Equal {
                    definitions
                        .entry(text[token.start..at].into())
                        .or_insert(next.end);
                }
            }
            LeftParen | LeftSquare | LeftBrace => depth += 1,
            RightParen | RightSquare | RightBrace => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
}

impl<'a> Parser<'a> {
    /// Runs `read`, to which the aliases of the whole file are visible.
    pub(super) fn looking_ahead<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.later_aliases.are_visible, true);
        let result = read(self);
        self.later_aliases.are_visible = outer;
        result
    }

    /// The value of the alias `name`, used at `offset`, if the rest of the file defines it.
    #[cold]
    pub(super) fn later_alias(
        &mut self,
        name: &'a str,
        offset: usize,
    ) -> ParseResult<Option<Item>> {
        let (key, later) = (name.as_bytes(), &self.later_aliases);
        let definitions = later
            .definitions
            .get_or_init(|| find_definitions(later.text));
        let Some(&start) = definitions.get(key) else {
            return Ok(None);
        };
        self.require_whole_file()?;
        if let Some(&known) = self.later_aliases.values.get(key) {
            let message = format_args!("the alias '{name}' is defined in terms of itself");
            return known
                .map(Some)
                .ok_or_else(|| self.error_at(offset, message));
        }
        self.later_aliases.values.insert(key, None);
        let place = (self.checkpoint(), self.bytes, self.body_start.take());
        self.bytes = self.later_aliases.text;
        self.resume_at(start);
        let is_type = name.starts_with('!');
        let value = self.looking_ahead(|p| p.nested(|p| p.parse_alias_value(is_type)));
        (self.bytes, self.body_start) = (place.1, place.2);
        self.rewind(place.0);
        match value {
            Ok(value) => self.later_aliases.values.insert(key, Some(value)),
            Err(_) => self.later_aliases.values.remove(key),
        };
        value.map(Some)
    }
}
