//! Reads MLIR's text. [`Parser`] knows tokens, types and attributes; `OpParser` adds ops to it.
//!
//! Invariant: every input ends in a value or in a located error, within the limits of
//! [`crate::limits`].

mod affine;
mod aliases;
mod attributes;
mod bodies;
mod dense;
mod dialect;
mod entries;
mod file;
mod later_aliases;
mod lexer;
mod lines;
mod literals;
mod locations;
mod mentions;
mod op_names;
mod ops;
mod pending;
mod pieces;
mod positions;
mod regions;
mod resources;
mod scopes;
mod shapes;
mod templates;
mod trailing;
mod types;
mod value_table;

use std::fmt::{self, Display};
use std::sync::Arc;

pub(crate) use affine::AffineInputs;
pub(crate) use attributes::is_attribute_keyword;
pub(crate) use dense::{listed, sparse_fault};
use hashbrown::HashMap;
pub use lexer::TokenKind;
pub(crate) use lexer::{Token, is_bare_identifier, scan_body};
pub(crate) use literals::decode_hex;
pub(crate) use mentions::{MentionKind, mentions, symbol_reference};
pub(crate) use op_names::op_name_fault;
pub(crate) use ops::OpParser;
pub(crate) use pending::{PendingOp, current_property_name, property_slot};
pub(crate) use regions::Argument;
pub(crate) use resources::KeptResources;
pub(crate) use scopes::ValueName;
pub(crate) use trailing::ParsedLocation;
pub(crate) use types::is_type_keyword;

use crate::core::source::Sources;
use crate::limits::{MAX_FILE_SIZE, MAX_NESTING};
use crate::support::bytes::{Word, same};
use crate::support::stack::with_stack;
use crate::{Attribute, Context, Diagnostic, Diagnostics, Location, NamedAttribute, Source, Type};

/// The outcome of reading a piece of text.
pub type ParseResult<T = ()> = Result<T, ParseError>;

/// Why a piece of text could not be read. [`Parser::error`] makes one.
#[derive(Debug)]
#[must_use = "an error does nothing until it is returned"]
pub struct ParseError(pub(crate) Box<Diagnostics>);

impl From<Diagnostic> for ParseError {
    fn from(diagnostic: Diagnostic) -> Self {
        Diagnostics::from(diagnostic).into()
    }
}

impl From<Diagnostics> for ParseError {
    fn from(diagnostics: Diagnostics) -> Self {
        Self(Box::new(diagnostics))
    }
}

impl From<ParseError> for Diagnostics {
    fn from(error: ParseError) -> Self {
        *error.0
    }
}

impl Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for ParseError {}

/// A place in the input that a [`Parser`] can go back to.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    token: Token,
    previous_end: usize,
}

/// Reads tokens, types and attributes from MLIR's text.
pub struct Parser<'a> {
    ctx: &'a Context,
    /// The input; cut short while the body of a dialect's type or attribute is read.
    bytes: &'a [u8],
    /// What owns the input, if attributes may keep parts of that.
    file: Option<&'a Arc<Source>>,
    /// The input up to its first byte that is not UTF-8.
    valid_text: &'a str,
    token: Token,
    /// While a dialect's type or attribute is read, where its mnemonic ends.
    body_start: Option<usize>,
    previous_end: usize,
    depth: usize,
    aliases: aliases::Aliases<'a>,
    later_aliases: later_aliases::LaterAliases<'a>,
    resources: resources::Resources<'a>,
    distinct: HashMap<u64, Attribute>,
    reach: pieces::Reach,
    /// What short spellings have been read as, so that a repeated one costs a single lookup.
    known_types: HashMap<Word<'a>, Type>,
    known_attributes: HashMap<Word<'a>, Attribute>,
    /// Room that the lists being read share, so that reading one allocates nothing.
    type_stack: Vec<Type>,
    attribute_stack: Vec<Attribute>,
    entry_pool: Vec<Vec<NamedAttribute>>,
    element_pool: Vec<dense::Element>,
}

impl fmt::Debug for Parser<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Parser")
            .field("token", &self.token)
            .finish_non_exhaustive()
    }
}

impl<'a> Parser<'a> {
    pub(crate) fn new(ctx: &'a Context, source: &'a Arc<Source>) -> Self {
        let bytes = source.bytes();
        let valid_text = std::str::from_utf8(bytes)
            .unwrap_or_else(|_| bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()));
        Self {
            file: Some(source),
            ..Self::of_text(ctx, bytes, valid_text)
        }
    }

    fn of_text(ctx: &'a Context, bytes: &'a [u8], valid_text: &'a str) -> Self {
        Self {
            body_start: None,
            file: None,
            ctx,
            bytes,
            valid_text,
            token: lexer::lex(bytes, 0),
            previous_end: 0,
            depth: 0,
            aliases: aliases::Aliases::new(bytes.len()),
            later_aliases: later_aliases::LaterAliases::new(bytes),
            resources: resources::Resources::default(),
            distinct: HashMap::new(),
            reach: pieces::Reach::WHOLE_FILE,
            known_types: HashMap::new(),
            known_attributes: HashMap::new(),
            type_stack: Vec::new(),
            attribute_stack: Vec::new(),
            entry_pool: Vec::new(),
            element_pool: Vec::new(),
        }
    }

    /// The context that types and attributes are interned in.
    #[inline]
    pub fn context(&self) -> &'a Context {
        self.ctx
    }

    /// The input that token offsets refer to.
    #[inline]
    pub(crate) fn source(&self) -> &'a [u8] {
        self.bytes
    }

    /// The current token.
    #[inline]
    pub(crate) fn token(&self) -> Token {
        self.token
    }

    /// The token after the current one.
    pub(crate) fn peek(&self) -> Token {
        lexer::lex(self.bytes, self.token.end)
    }

    /// The offset of the current token.
    #[inline]
    pub fn offset(&self) -> usize {
        self.token.start
    }

    #[inline]
    pub(crate) fn token_bytes(&self) -> &'a [u8] {
        &self.bytes[self.token.start..self.token.end]
    }

    /// The text of the current token; empty if it is not UTF-8, which only a string can fail to be.
    #[inline]
    pub fn text(&self) -> &'a str {
        self.text_between(self.token.start, self.token.end)
    }

    #[inline]
    pub(crate) fn text_between(&self, start: usize, end: usize) -> &'a str {
        self.valid_text
            .get(start..end)
            .unwrap_or_else(|| std::str::from_utf8(&self.bytes[start..end]).unwrap_or_default())
    }

    /// Moves to the next token.
    #[inline]
    pub fn advance(&mut self) {
        self.resume_at(self.token.end);
    }

    /// Takes everything before `offset` as read.
    #[inline(never)]
    pub(crate) fn resume_at(&mut self, offset: usize) {
        self.previous_end = offset;
        self.token = lexer::lex_inline(self.bytes, offset);
    }

    /// Remembers the current place.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            token: self.token,
            previous_end: self.previous_end,
        }
    }

    /// Goes back to a remembered place.
    pub fn rewind(&mut self, checkpoint: Checkpoint) {
        (self.token, self.previous_end) = (checkpoint.token, checkpoint.previous_end);
    }

    /// Whether the current token is of this kind.
    #[inline]
    pub fn at(&self, kind: TokenKind) -> bool {
        self.token.kind == kind
    }

    /// Moves past the current token if it is of this kind.
    #[inline]
    pub fn eat(&mut self, kind: TokenKind) -> bool {
        let found = self.at(kind);
        if found {
            self.advance();
        }
        found
    }

    /// Moves past the current token, which must be of this kind.
    #[inline]
    pub fn expect(&mut self, kind: TokenKind) -> ParseResult {
        if self.eat(kind) {
            Ok(())
        } else {
            Err(self.missing(kind))
        }
    }

    #[cold]
    fn missing(&self, kind: TokenKind) -> ParseError {
        self.expected(format_args!(
            "expected {}",
            crate::text::parse::describe_token(kind)
        ))
    }

    /// As [`Self::expect`], with a message of its own.
    #[inline]
    pub(crate) fn expect_or(&mut self, kind: TokenKind, message: &str) -> ParseResult {
        if self.eat(kind) {
            Ok(())
        } else {
            Err(self.expected(message))
        }
    }

    /// Whether the current token is this word.
    #[inline]
    pub fn at_keyword(&self, keyword: &str) -> bool {
        self.at(TokenKind::BareIdentifier) && same(self.token_bytes(), keyword.as_bytes())
    }

    /// Moves past the current token if it is this word.
    #[inline]
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let found = self.at_keyword(keyword);
        if found {
            self.advance();
        }
        found
    }

    /// Moves past the current token, which must be this word.
    pub fn expect_keyword(&mut self, keyword: &str) -> ParseResult {
        if self.eat_keyword(keyword) {
            Ok(())
        } else {
            Err(self.error(format_args!("expected '{keyword}'")))
        }
    }

    /// Reads any bare word.
    pub fn parse_keyword(&mut self) -> ParseResult<&'a str> {
        let keyword = self.text();
        if self.eat(TokenKind::BareIdentifier) {
            Ok(keyword)
        } else {
            Err(self.error("expected valid keyword"))
        }
    }

    /// Reads items separated by commas, maybe none, and then `close`. `place` ends the message.
    #[inline]
    pub(crate) fn parse_list_until(
        &mut self,
        close: TokenKind,
        place: &str,
        mut item: impl FnMut(&mut Self) -> ParseResult,
    ) -> ParseResult {
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if self.eat(close) {
                return Ok(());
            }
            if !self.eat(TokenKind::Comma) {
                let comma = if place.is_empty() { "',' or " } else { "" };
                return Err(self.expected(format_args!(
                    "expected {comma}{}{place}",
                    crate::text::parse::describe_token(close)
                )));
            }
        }
    }

    /// An error at the current token.
    #[cold]
    pub fn error(&self, message: impl Display) -> ParseError {
        match self.token.kind {
            TokenKind::Eof => self.error_at(self.token.start.saturating_sub(1), message),
            TokenKind::Error => self.fault(lexer::fault(self.bytes, self.token.start)),
            _ => self.error_at(self.token.start, message),
        }
    }

    /// An error at an offset in the input.
    #[cold]
    pub fn error_at(&self, offset: usize, message: impl Display) -> ParseError {
        Diagnostic::error(Location::from_offset(offset as u32), message).into()
    }

    /// An error about something that is missing, placed where it should have been.
    #[cold]
    pub(crate) fn expected(&self, message: impl Display) -> ParseError {
        if self.at(TokenKind::Error) || self.previous_end == 0 {
            return self.error(message);
        }
        self.error_at(self.previous_end, message)
    }

    fn fault(&self, (offset, message): lexer::Fault) -> ParseError {
        self.error_at(offset, message)
    }

    /// Runs `read` one level of nesting down.
    #[inline]
    pub(crate) fn nested<T: Send>(
        &mut self,
        read: impl FnOnce(&mut Self) -> ParseResult<T> + Send,
    ) -> ParseResult<T> {
        self.check_depth(1, self.token.start)?;
        self.depth += 1;
        let result = with_stack(|| read(self));
        self.depth -= 1;
        result
    }

    /// Refuses a value at `offset` that nests `depth` levels below the current one, if that is too deep.
    #[inline]
    fn check_depth(&self, depth: u16, offset: usize) -> ParseResult {
        if self.depth + usize::from(depth) <= MAX_NESTING {
            return Ok(());
        }
        Err(self.error_at(offset, lexer::TOO_DEEP))
    }
}

/// Reads all of `text` with `read`.
pub(crate) fn parse_whole<T>(
    ctx: &Context,
    text: &str,
    read: impl FnOnce(&mut Parser<'_>) -> ParseResult<T>,
) -> Result<T, Diagnostics> {
    if text.len() > MAX_FILE_SIZE {
        return Err(Diagnostic::error(
            Location::UNKNOWN,
            "the text is larger than the limit of 4 GiB",
        )
        .into());
    }
    let source = Arc::new(Source::new("<text>", text));
    let mut parser = Parser::new(ctx, &source);
    let result = read(&mut parser).and_then(|value| match parser.token.kind {
        TokenKind::Eof => Ok(value),
        _ => Err(parser.error("found trailing characters")),
    });
    result.map_err(|error| Diagnostics::from(error).located(ctx, &Sources::of(&source)))
}

impl Type {
    /// Reads a type from its text, such as `tensor<2x?xf32>`.
    pub fn parse(ctx: &Context, text: &str) -> Result<Self, Diagnostics> {
        parse_whole(ctx, text, |parser| parser.parse_type())
    }
}

impl Attribute {
    /// Reads an attribute from its text, such as `[1 : i32, "two"]`.
    pub fn parse(ctx: &Context, text: &str) -> Result<Self, Diagnostics> {
        parse_whole(ctx, text, |parser| parser.parse_attribute())
    }
}

pub(crate) use lexer::describe_token;
