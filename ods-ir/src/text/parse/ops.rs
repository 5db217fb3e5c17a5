//! Reads one op: its result names, then its generic form or its dialect's custom form.
//!
//! Invariant: an op is in its block, and its results are named, before the next one is read.

use std::fmt::Display;
use std::ops::{Deref, DerefMut, Range};

use hashbrown::HashMap;

use super::scopes::Scopes;
use super::templates::Templates;
use super::trailing::Waiting;
use super::{ParseError, ParseResult, Parser, PendingOp, TokenKind, ValueName};
use crate::engine::FormState;
use crate::support::bytes::Word;
use crate::{BlockId, Diagnostic, Ir, Location, NamedAttribute, OpId, OpName, Type};

/// Buffers to use again. They are handed out boxed, to be cheap to move.
type Spares<T> = Vec<Box<T>>;

/// A [`Parser`] that builds ops in an [`Ir`].
pub(crate) struct OpParser<'a> {
    parser: Parser<'a>,
    pub(crate) ir: &'a mut Ir,
    pub(super) scopes: Scopes<'a>,
    /// The dialect of an op whose name is written without one.
    pub(super) default_dialect: &'a str,
    /// The same for the neighbours of the op whose custom form is being read.
    pub(super) outer_dialect: &'a str,
    /// Op names by their spelling and, for a word with no dot, the default dialect.
    pub(super) known_names: HashMap<Word<'a>, OpName>,
    pub(super) known_mnemonics: HashMap<[Word<'a>; 2], OpName>,
    pub(super) region_depth: usize,
    /// The first region that is within the limit only if the file has its own top-level module.
    pub(super) deepest_region: Option<u32>,
    pub(super) waiting_locations: Vec<Waiting>,
    /// How many more times reading on several threads may come to little.
    pub(super) misses_left: usize,
    /// No result list starts in this range of the source.
    without_result_list: Range<u32>,
    /// The result names of the ops being read, outermost first, each with its count.
    result_names: Vec<(ValueName<'a>, u32)>,
    /// The operands of the generic ops being read, outermost first.
    operand_names: Vec<ValueName<'a>>,
    pub(super) spare_ops: Spares<PendingOp>,
    pub(crate) spare_forms: Spares<FormState<'a>>,
    pub(super) spare_entries: Vec<NamedAttribute>,
    spare_types: Vec<Type>,
    pub(super) templates: Box<Templates>,
    /// The count of uses of aliases when the last form had been read, and its location had not.
    pub(super) form_alias_uses: u64,
}

impl<'a> Deref for OpParser<'a> {
    type Target = Parser<'a>;

    fn deref(&self) -> &Parser<'a> {
        &self.parser
    }
}

impl DerefMut for OpParser<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.parser
    }
}

impl<'a> OpParser<'a> {
    pub(super) fn new(parser: Parser<'a>, ir: &'a mut Ir) -> Self {
        OpParser {
            parser,
            ir,
            scopes: Scopes::default(),
            default_dialect: "builtin",
            outer_dialect: "builtin",
            known_names: HashMap::new(),
            known_mnemonics: HashMap::new(),
            region_depth: 0,
            deepest_region: None,
            waiting_locations: Vec::new(),
            misses_left: super::pieces::MAX_MISSES,
            without_result_list: 0..0,
            result_names: Vec::new(),
            operand_names: Vec::new(),
            spare_ops: Vec::new(),
            spare_forms: Vec::new(),
            spare_entries: Vec::new(),
            spare_types: Vec::new(),
            templates: Box::default(),
            form_alias_uses: 0,
        }
    }

    /// Where the current token starts.
    pub(crate) fn position(&self) -> u32 {
        self.offset() as u32
    }

    #[cold]
    pub(crate) fn fail(&self, offset: u32, message: impl Display) -> ParseError {
        Diagnostic::error(Location::from_offset(offset), message).into()
    }

    #[cold]
    pub(super) fn fail_with_note(
        &self,
        offset: u32,
        message: String,
        note_offset: u32,
        note: impl Display,
    ) -> ParseError {
        Diagnostic::error(Location::from_offset(offset), message)
            .with_note(Location::from_offset(note_offset), note)
            .into()
    }

    /// Reads `item, item, ...)`, which may have no items.
    pub(super) fn parse_list_until_paren(
        &mut self,
        unclosed: &str,
        mut item: impl FnMut(&mut Self) -> ParseResult,
    ) -> ParseResult {
        if self.eat(TokenKind::RightParen) {
            return Ok(());
        }
        item(self)?;
        while self.eat(TokenKind::Comma) {
            item(self)?;
        }
        self.expect_or(TokenKind::RightParen, unclosed)
    }

    /// Reads an op, and appends it to `block`.
    pub(super) fn parse_op(&mut self, block: BlockId) -> ParseResult {
        let (start, end) = (self.position(), self.token().end);
        // Most ops start so, and need neither a list of names nor a token for the `=`.
        if self.at(TokenKind::PercentIdentifier) && self.source()[end..].starts_with(b" =") {
            let name = ValueName {
                name: self.text(),
                number: 0,
                offset: start,
            };
            self.resume_at(end + 2);
            let op = self.parse_either_form(block)?;
            self.check_result_count(op, 1, start)?;
            return self.define(name, self.ir.results(op)[0], 1);
        }
        let first_name = self.result_names.len();
        let named = self.parse_result_names()?;
        let op = self.parse_either_form(block)?;
        if named == 0 {
            return Ok(());
        }
        self.check_result_count(op, named, start)?;
        let mut next = 0;
        for index in first_name..self.result_names.len() {
            let (name, count) = self.result_names[index];
            self.define(name, self.ir.results(op)[next], count)?;
            next += count as usize;
        }
        self.result_names.truncate(first_name);
        Ok(())
    }

    #[inline]
    fn parse_either_form(&mut self, block: BlockId) -> ParseResult<OpId> {
        let parse = match self.token().kind {
            TokenKind::String => Self::parse_generic_form,
            TokenKind::BareIdentifier => Self::parse_custom_op,
            _ => return Err(self.expected("expected operation name in quotes")),
        };
        self.parse_or_copy(block, parse)
    }

    /// Reads `%a, %b:2 =`, if it is next, and returns how many results it names.
    fn parse_result_names(&mut self) -> ParseResult<usize> {
        if !self.at(TokenKind::PercentIdentifier) {
            return Ok(0);
        }
        let mut named = 0_usize;
        loop {
            if !self.at(TokenKind::PercentIdentifier) {
                return Err(self.expected("expected valid ssa identifier"));
            }
            let name = self.parse_defined_name()?;
            let count = if self.eat(TokenKind::Colon) {
                self.parse_result_count()?
            } else {
                1
            };
            self.result_names.push((name, count));
            named = named.saturating_add(count as usize);
            if !self.eat(TokenKind::Comma) {
                break;
            }
        }
        self.expect_or(TokenKind::Equal, "expected '=' after SSA name")?;
        Ok(named)
    }

    fn parse_result_count(&mut self) -> ParseResult<u32> {
        if !self.at(TokenKind::Integer) {
            return Err(self.expected("expected integer number of results"));
        }
        let offset = self.position();
        match u32::try_from(self.parse_integer()?) {
            Ok(0) => Err(self.fail(offset, "expected named operation to have at least 1 result")),
            Ok(count) => Ok(count),
            Err(_) => Err(self.fail(offset, "number of results is too large")),
        }
    }

    fn check_result_count(&self, op: OpId, named: usize, offset: u32) -> ParseResult {
        match self.ir.results(op).len() {
            count if count == named => Ok(()),
            0 => Err(self.fail(offset, "cannot name an operation with no results")),
            count => Err(self.fail(
                offset,
                format!("operation defines {count} results but was provided {named} to bind"),
            )),
        }
    }

    /// Whether `%a, %b:2 =` starts here, and so the next op.
    pub(crate) fn at_result_list(&mut self) -> bool {
        let start = self.position();
        if !self.at(TokenKind::PercentIdentifier) || self.without_result_list.contains(&start) {
            return false;
        }
        let checkpoint = self.checkpoint();
        while self.eat(TokenKind::PercentIdentifier)
            && (!self.eat(TokenKind::Colon) || self.eat(TokenKind::Integer))
            && self.eat(TokenKind::Comma)
        {}
        let end = self.position();
        let found = self.eat(TokenKind::Equal)
            && matches!(
                self.token().kind,
                TokenKind::String | TokenKind::BareIdentifier
            );
        self.rewind(checkpoint);
        if !found {
            // Every later name of this list would fail at the same token.
            self.without_result_list = start..end;
        }
        found
    }

    fn parse_custom_op(&mut self, block: BlockId) -> ParseResult<OpId> {
        let offset = self.position();
        let name = self.parse_custom_name()?;
        let definition = self.context().op_info(name).definition.as_deref();
        let inner = definition.and_then(|definition| definition.default_dialect.as_deref());
        let outer = std::mem::replace(&mut self.default_dialect, inner.unwrap_or(""));
        let outermost = std::mem::replace(&mut self.outer_dialect, outer);
        let pending = crate::engine::parse_form(self, name, offset)?;
        (self.default_dialect, self.outer_dialect) = (outer, outermost);
        self.finish_op(pending, block)
    }

    /// Reads an op in generic form, without result names, and appends it to `block`.
    pub(crate) fn parse_generic_op(&mut self, block: BlockId) -> ParseResult<OpId> {
        match self.at(TokenKind::String) {
            true => self.parse_or_copy(block, Self::parse_generic_form),
            false => self.parse_generic_form(block),
        }
    }

    fn parse_generic_form(&mut self, block: BlockId) -> ParseResult<OpId> {
        let offset = self.position();
        let name = self.parse_quoted_name()?;
        let mut pending = self.take_pending(name, offset);
        let first_operand = self.operand_names.len();
        self.expect_or(TokenKind::LeftParen, "expected '(' to start operand list")?;
        self.parse_list_until_paren("expected ')' to end operand list", |parser| {
            let operand = parser.parse_value_name()?;
            parser.operand_names.push(operand);
            Ok(())
        })?;
        self.parse_successor_list(&mut pending)?;
        self.parse_properties(&mut pending)?;
        if self.eat(TokenKind::LeftParen) {
            loop {
                pending.regions.push(self.parse_region(&[], false)?);
                if !self.eat(TokenKind::Comma) {
                    break;
                }
            }
            self.expect_or(TokenKind::RightParen, "expected ')' to end region list")?;
        }
        self.parse_attribute_dictionary(&mut pending)?;
        self.expect_or(TokenKind::Colon, "expected ':' followed by operation type")?;
        self.parse_signature(&mut pending, first_operand)?;
        self.finish_op(pending, block)
    }

    fn parse_successor_list(&mut self, pending: &mut PendingOp) -> ParseResult {
        if !self.at(TokenKind::LeftSquare) {
            return Ok(());
        }
        let info = self.context().op_info(pending.name);
        if info.definition.is_some() && !info.traits.contains(crate::Traits::TERMINATOR) {
            return Err(self.error("successors in non-terminator"));
        }
        self.advance();
        loop {
            pending.successors.push(self.parse_successor()?);
            if !self.eat(TokenKind::Comma) {
                return self.expect_or(TokenKind::RightSquare, "expected ',' or ']'");
            }
        }
    }

    /// Reads `(types) -> types`, and resolves the operands from `first_operand` on.
    fn parse_signature(&mut self, pending: &mut PendingOp, first_operand: usize) -> ParseResult {
        let offset = self.position();
        let mut types = std::mem::take(&mut self.spare_types);
        types.clear();
        // Read in place, because interning a function type for each op is slow.
        if self.eat(TokenKind::LeftParen) {
            self.parse_types_until_paren(&mut types)?;
            self.expect_or(TokenKind::Arrow, "expected '->' in function type")?;
            if self.eat(TokenKind::LeftParen) {
                self.parse_types_until_paren(&mut pending.result_types)?;
            } else {
                pending.result_types.push(self.parse_type()?);
            }
        } else {
            let Some((inputs, results)) = self.parse_type()?.as_function(self.context()) else {
                return Err(self.fail(offset, "expected function type"));
            };
            types.extend_from_slice(inputs);
            pending.result_types.extend_from_slice(results);
        }
        let (expected, had) = (self.operand_names.len() - first_operand, types.len());
        if expected != had {
            let plural = if expected == 1 { "" } else { "s" };
            let message = format!("expected {expected} operand type{plural} but had {had}");
            return Err(self.fail(offset, message));
        }
        for (index, &ty) in types.iter().enumerate() {
            pending
                .operands
                .push(self.resolve(self.operand_names[first_operand + index], ty)?);
        }
        self.operand_names.truncate(first_operand);
        self.spare_types = types;
        Ok(())
    }

    fn parse_types_until_paren(&mut self, types: &mut Vec<Type>) -> ParseResult {
        self.parse_list_until_paren("expected ')'", |parser| {
            types.push(parser.parse_type()?);
            Ok(())
        })
    }
}
