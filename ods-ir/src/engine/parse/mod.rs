//! Reads the directives of a custom form that concern values, types and attributes.
//!
//! Invariant: directives only gather what is written. Types are derived and operands resolved once
//! the whole form has been read, so the order of directives does not matter.

mod finish;
mod lookahead;
mod regions;
mod steps;
use std::fmt::Display;

pub(crate) use finish::parse_form;
use ods_program::{
    Arity, AttributeField, Derivation, Field, Layout, Length, Link, Requirement, Share, Spelling,
    Test,
};
use smallvec::SmallVec;

use crate::core::links::Env;
use crate::engine::eval::constraints::Accepts;
use crate::engine::eval::literal::Build;
use crate::engine::eval::parts::Parts;
use crate::engine::eval::view::Lists;
use crate::engine::syntax::spelling::read_spelled;
use crate::support::bytes::same;
use crate::text::parse::{
    OpParser, ParseError, ParseResult, ParsedLocation, Parser, PendingOp, TokenKind, ValueName,
};
use crate::{Attribute, Context, DYNAMIC, Type};

/// Reads the custom form of an op, a type or an attribute.
pub struct FormParser<'p, 'a> {
    pub(crate) input: Input<'p, 'a>,
    pub(crate) state: &'p mut State<'a>,
}

pub(crate) enum Input<'p, 'a> {
    Op(&'p mut OpParser<'a>, &'p mut PendingOp),
    Parameters(&'p mut Parser<'a>),
}

/// A block argument that the form has named.
#[derive(Clone, Copy)]
pub(crate) struct NamedArgument<'a> {
    pub(crate) region: usize,
    /// Arguments are ordered by this, and then as they were read.
    pub(crate) rank: usize,
    pub(crate) name: ValueName<'a>,
    pub(crate) ty: Option<Type>,
    /// The field and the member of it that has its type.
    pub(crate) source: Option<(Field, usize)>,
    pub(crate) location: Option<ParsedLocation>,
}

/// The item of an `each` that is being read.
pub(crate) struct ItemCursor<'a> {
    pub(crate) lists: Lists<'a>,
    /// How many members each list had before it.
    pub(crate) starts: SmallVec<[usize; 4]>,
    pub(crate) first_argument: usize,
    pub(crate) offset: usize,
}

/// All that has been read of one form.
pub(crate) struct State<'a> {
    pub(crate) env: Env<'a>,
    pub(crate) parts: Parts<'a>,
    /// Where the op's name or the type's body starts.
    pub(crate) offset: usize,
    /// Whether the outer `<` and `>` are left out.
    pub(crate) inner: bool,
    pub(crate) operand_names: Vec<(Field, ValueName<'a>)>,
    pub(crate) derivations: SmallVec<[&'a [Derivation]; 4]>,
    pub(crate) assumptions: SmallVec<[&'a Requirement; 2]>,
    pub(crate) arguments: Vec<NamedArgument<'a>>,
    /// The region that a signature belongs to.
    pub(crate) function_body: Option<usize>,
    pub(crate) item: Option<ItemCursor<'a>>,
    /// The members that items gave to list attributes.
    pub(crate) members: Vec<(usize, Attribute)>,
    /// For each `take`: the attribute that says how many, how many were written, and where.
    pub(crate) takes: Vec<(usize, usize, usize)>,
    /// For each `applies`: the region, the type of its arguments, and the op.
    pub(crate) applied: Vec<(usize, &'a ods_program::Term, crate::OpName)>,
}

impl<'a> State<'a> {
    #[inline]
    pub(crate) fn new(env: Env<'a>, layout: &'a Layout, offset: usize) -> Self {
        Self {
            env,
            parts: Parts::new(layout),
            offset,
            inner: false,
            operand_names: Vec::new(),
            derivations: SmallVec::new(),
            assumptions: SmallVec::new(),
            arguments: Vec::new(),
            function_body: None,
            item: None,
            members: Vec::new(),
            takes: Vec::new(),
            applied: Vec::new(),
        }
    }

    /// Makes this what [`State::new`] gives, which is too large to make and move for each op.
    #[inline]
    pub(crate) fn reset(&mut self, env: Env<'a>, layout: &'a Layout, offset: usize) {
        self.parts.reset(layout);
        (self.env, self.offset, self.inner) = (env, offset, false);
        (self.function_body, self.item) = (None, None);
        self.operand_names.clear();
        self.derivations.clear();
        self.assumptions.clear();
        self.arguments.clear();
        self.members.clear();
        self.takes.clear();
        self.applied.clear();
    }

    /// How many members a field had before the current item, and its share, if the item lists it.
    pub(crate) fn item_share(&self, field: Field) -> Option<(usize, Share)> {
        let item = self.item.as_ref()?;
        let position = item.lists.iter().position(|list| list.0 == field)?;
        Some((item.starts[position], item.lists[position].1))
    }
}

impl<'a> FormParser<'_, 'a> {
    #[inline]
    pub(crate) fn text(&mut self) -> &mut Parser<'a> {
        match &mut self.input {
            Input::Op(parser, _) => parser,
            Input::Parameters(parser) => parser,
        }
    }

    #[inline]
    pub(crate) fn text_ref(&self) -> &Parser<'a> {
        match &self.input {
            Input::Op(parser, _) => parser,
            Input::Parameters(parser) => parser,
        }
    }

    pub(crate) fn is_op(&self) -> bool {
        matches!(self.input, Input::Op(..))
    }

    /// The checker allows what calls this only in an op's form.
    #[inline]
    pub(crate) fn op(&mut self) -> (&mut OpParser<'a>, &mut PendingOp) {
        match &mut self.input {
            Input::Op(parser, pending) => (parser, pending),
            Input::Parameters(_) => unreachable!("only an op has values, regions and successors"),
        }
    }

    #[inline]
    pub(crate) fn ops(&mut self) -> &mut OpParser<'a> {
        self.op().0
    }

    #[inline]
    pub(crate) fn context(&self) -> &'a Context {
        self.text_ref().context()
    }

    pub(crate) fn reborrow(&mut self) -> FormParser<'_, 'a> {
        let input = match &mut self.input {
            Input::Op(parser, pending) => Input::Op(parser, pending),
            Input::Parameters(parser) => Input::Parameters(parser),
        };
        FormParser {
            input,
            state: self.state,
        }
    }

    #[cold]
    pub(crate) fn error_at(&self, offset: usize, message: impl Display) -> ParseError {
        match &self.input {
            Input::Op(parser, pending) => {
                let name = pending.name.as_str(parser.context());
                parser.error_at(offset, format_args!("custom op '{name}' {message}"))
            }
            Input::Parameters(parser) => parser.error_at(offset, message),
        }
    }

    /// An error about the form as a whole.
    #[cold]
    pub(crate) fn error(&self, message: impl Display) -> ParseError {
        self.error_at(self.state.offset, message)
    }

    #[inline]
    pub fn learn(&mut self, derivations: &'a [Derivation]) -> ParseResult {
        self.state.derivations.push(derivations);
        Ok(())
    }

    #[inline]
    pub fn assume(&mut self, condition: &'a Requirement) -> ParseResult {
        match condition.test {
            Test::Is(index, ref member)
                if self.state.item_share(Field::Attribute(index)).is_some() =>
            {
                let member = member.build(&self.state.env);
                self.state.members.push((index, member));
            }
            _ => self.state.assumptions.push(condition),
        }
        Ok(())
    }

    pub fn punctuation(&mut self, kind: TokenKind) -> ParseResult {
        self.text().expect(kind)
    }

    /// One of the outer `<` and `>`.
    pub fn bracket(&mut self, kind: TokenKind) -> ParseResult {
        if self.state.inner {
            Ok(())
        } else {
            self.punctuation(kind)
        }
    }

    pub fn keyword(&mut self, keyword: &str) -> ParseResult {
        let text = self.text();
        if !same(text.token_bytes(), keyword.as_bytes()) {
            return text.expect_keyword(keyword);
        }
        text.advance();
        Ok(())
    }

    /// Reads `item, item, ...)`, which may have no items.
    pub(crate) fn until_right_paren(
        &mut self,
        mut item: impl FnMut(&mut Self) -> ParseResult,
    ) -> ParseResult {
        let mut more = !self.text().at(TokenKind::RightParen);
        while more {
            item(self)?;
            more = self.text().eat(TokenKind::Comma);
        }
        self.punctuation(TokenKind::RightParen)
    }

    /// Reads a comma list. `member` is told how many were read before.
    #[inline]
    pub(crate) fn members(
        &mut self,
        length: &Length,
        mut member: impl FnMut(&mut Self) -> ParseResult,
    ) -> ParseResult {
        let mut read = 0;
        while self.another(length, read) {
            member(self)?;
            read += 1;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn operand(&mut self, field: Field) -> ParseResult {
        let name = self.ops().parse_value_name()?;
        self.state.operand_names.push((field, name));
        self.state.parts.group_mut(field).count += 1;
        Ok(())
    }

    pub fn operands(&mut self, field: Field, length: &Length) -> ParseResult {
        if let Length::One = length {
            return self.operand(field);
        }
        if let Length::Groups { .. } = length {
            return self.members(length, |form| {
                let start = form.state.parts.group(field).count;
                form.punctuation(TokenKind::LeftParen)?;
                form.until_right_paren(|form| form.operand(field))?;
                form.end_group(field, form.state.parts.group(field).count - start);
                Ok(())
            });
        }
        self.members(length, |form| form.operand(field))
    }

    pub(crate) fn end_group(&mut self, field: Field, size: usize) {
        let parts = &mut self.state.parts;
        if let Some(Arity::Groups(at)) = parts.layout.value_field(field).map(|found| found.arity) {
            parts.group_sizes.push((at, size as i32));
        }
    }

    fn push_type(&mut self, field: Field) -> ParseResult {
        let ty = self.text().parse_type()?;
        self.state.parts.group_mut(field).types.push(ty);
        Ok(())
    }

    fn parenthesized_types(&mut self, field: Field) -> ParseResult {
        self.punctuation(TokenKind::LeftParen)?;
        self.until_right_paren(|form| form.push_type(field))
    }

    pub fn types(&mut self, field: Field, length: &Length) -> ParseResult {
        self.state.parts.group_mut(field).typed = true;
        match *length {
            Length::One => self.push_type(field),
            Length::Counted { greedy } => self.counted_types(field, greedy),
            Length::Groups { .. } => self.members(length, |form| {
                let start = form.state.parts.group(field).types.len();
                form.parenthesized_types(field)?;
                if let Field::Result(_) = field {
                    form.end_group(field, form.state.parts.group(field).types.len() - start);
                }
                Ok(())
            }),
            _ => self.members(length, |form| form.push_type(field)),
        }
    }

    fn counted_types(&mut self, field: Field, greedy: bool) -> ParseResult {
        let parts = &self.state.parts;
        let count = if field == Field::Operands {
            parts.operand_count()
        } else {
            parts.group(field).count
        };
        let mut more = parts.group(field).types.len() < count;
        while more {
            self.push_type(field)?;
            more = (greedy || self.state.parts.group(field).types.len() < count)
                && self.text().eat(TokenKind::Comma);
        }
        Ok(())
    }

    pub fn stripped_type(&mut self, field: Field, form: Link) -> ParseResult {
        let ty = self.state.env.form(form).read_stripped_type(self.text())?;
        let group = self.state.parts.group_mut(field);
        group.types.push(ty);
        group.typed = true;
        Ok(())
    }

    pub fn functional_type(&mut self, inputs: Field, results: Field) -> ParseResult {
        self.state.parts.group_mut(inputs).typed = true;
        self.state.parts.group_mut(results).typed = true;
        let offset = self.text().offset();
        if self.text().at(TokenKind::LeftParen) {
            // Read in place, because interning a function type for each op is slow.
            self.parenthesized_types(inputs)?;
            self.punctuation(TokenKind::Arrow)?;
            let is_list = self.text().at(TokenKind::LeftParen);
            return if is_list {
                self.parenthesized_types(results)
            } else {
                self.push_type(results)
            };
        }
        let Some(types) = self.text().parse_type()?.as_function(self.context()) else {
            return Err(self.error_at(offset, "expected a function type"));
        };
        self.state
            .parts
            .group_mut(inputs)
            .types
            .extend_from_slice(types.0);
        self.state
            .parts
            .group_mut(results)
            .types
            .extend_from_slice(types.1);
        Ok(())
    }

    pub(crate) fn store(&mut self, index: usize, value: Attribute) -> ParseResult {
        if self.state.parts.attributes[index].replace(value).is_none() {
            return Ok(());
        }
        let name = &self.state.parts.layout.attributes[index].name;
        Err(self.error(format_args!(
            "attribute '{name}' occurs more than once in the attribute list"
        )))
    }

    fn spelled(&mut self, spelling: &Spelling, field: &AttributeField) -> ParseResult<Attribute> {
        let env = self.state.env;
        read_spelled(spelling, &env, self.text(), field)
    }

    pub fn attribute(&mut self, index: usize, spelling: &Spelling) -> ParseResult {
        let (field, offset) = (
            &self.state.parts.layout.attributes[index],
            self.text().offset(),
        );
        let value = self.spelled(spelling, field)?;
        if self.state.item_share(Field::Attribute(index)).is_some() {
            self.state.members.push((index, value));
            return Ok(());
        }
        if let (Input::Op(parser, pending), Some(slot)) = (&self.input, field.slot)
            && let Some(definition) = &parser.context().op_info(pending.name).definition
            && !definition.properties[slot]
                .storage
                .accepts(&self.state.env, value)
        {
            let (name, description) = (&field.name, &field.description);
            let message =
                format!("invalid kind of attribute specified: '{name}' must be {description}");
            return Err(self.error_at(offset, message));
        }
        self.store(index, value)
    }

    pub fn list(&mut self, index: usize, spelling: &Spelling, length: &Length) -> ParseResult {
        let (field, mut members) = (&self.state.parts.layout.attributes[index], Vec::new());
        self.members(length, |form| {
            members.push(form.spelled(spelling, field)?);
            Ok(())
        })?;
        self.store(index, Attribute::array(self.context(), &members))
    }

    /// Reads `name = value, ...` in any order.
    pub fn named_entries(&mut self, entries: &[(usize, Spelling)], bare: bool) -> ParseResult {
        let fields = &self.state.parts.layout.attributes;
        let find = |word: &str| entries.iter().find(|entry| fields[entry.0].name == word);
        let mut more = self.at_entry();
        while more {
            let (offset, word) = (self.text().offset(), self.text().parse_keyword()?);
            let Some((index, spelling)) =
                find(word).filter(|entry| self.state.parts.attributes[entry.0].is_none())
            else {
                return Err(self.error_at(
                    offset,
                    format_args!("duplicate or unknown struct parameter name: {word}"),
                ));
            };
            self.punctuation(TokenKind::Equal)?;
            if fields[*index].list && bare && !matches!(spelling, Spelling::Dimensions) {
                more = self.bare_list(*index, spelling)?;
                continue;
            } else if fields[*index].list
                && !matches!(spelling, Spelling::Full | Spelling::Dimensions)
            {
                self.bracketed_list(*index, spelling)?;
            } else {
                self.attribute(*index, spelling)?;
            }
            let is_unread =
                |entry: &(usize, Spelling)| self.state.parts.attributes[entry.0].is_none();
            more = entries.iter().any(is_unread) && self.text().eat(TokenKind::Comma);
            // Where entries may be left out, no format has a comma of its own, so a last one is harmless.
            let may_be_absent = |entry: &(usize, Spelling)| {
                let field = &fields[entry.0];
                field.optional || field.default.is_some() != field.list
            };
            if entries.len() > 1 && entries.iter().any(may_be_absent) {
                more = (more || self.text().eat(TokenKind::Comma))
                    && !self.text().at(TokenKind::Greater);
            }
        }
        Ok(())
    }

    fn at_entry(&mut self) -> bool {
        self.text().at(TokenKind::BareIdentifier) && self.text().peek().kind == TokenKind::Equal
    }

    /// Reads a list up to its end or the next `name =`, and says whether that follows.
    fn bare_list(&mut self, index: usize, spelling: &Spelling) -> ParseResult<bool> {
        let (field, mut members) = (&self.state.parts.layout.attributes[index], Vec::new());
        let more = loop {
            members.push(self.spelled(spelling, field)?);
            let has_comma = self.text().eat(TokenKind::Comma);
            if !has_comma || self.at_entry() {
                break has_comma;
            }
        };
        self.store(index, Attribute::array(self.context(), &members))?;
        Ok(more)
    }

    fn bracketed_list(&mut self, index: usize, spelling: &Spelling) -> ParseResult {
        let (field, mut members) = (&self.state.parts.layout.attributes[index], Vec::new());
        let env = self.state.env;
        self.punctuation(TokenKind::LeftSquare)?;
        self.text()
            .parse_list_until(TokenKind::RightSquare, "", |text| {
                members.push(read_spelled(spelling, &env, text, field)?);
                Ok(())
            })?;
        self.store(index, Attribute::array(self.context(), &members))
    }

    /// Reads a list of operands and integers.
    pub fn mixed(&mut self, operand: usize, index: usize) -> ParseResult {
        let is_member = |kind| {
            matches!(
                kind,
                TokenKind::PercentIdentifier | TokenKind::Integer | TokenKind::Minus
            )
        };
        let (mut sizes, mut more) = (Vec::new(), is_member(self.text().token().kind));
        while more {
            let offset = self.text().offset();
            if self.text().at(TokenKind::PercentIdentifier) {
                self.operand(Field::Operand(operand))?;
                sizes.push(DYNAMIC);
            } else {
                let size = i64::try_from(self.text().parse_integer()?)
                    .ok()
                    .filter(|&size| size != DYNAMIC);
                sizes.push(size.ok_or_else(|| self.error_at(offset, "integer value too large"))?);
            }
            more = is_member(self.text().peek().kind) && self.text().eat(TokenKind::Comma);
        }
        self.store(index, Attribute::i64_array(self.context(), &sizes))
    }

    pub fn dictionary(&mut self, keyword: bool) -> ParseResult {
        if keyword && !self.text().eat_keyword("attributes") {
            return Ok(());
        }
        if !self.text().at(TokenKind::LeftBrace) {
            return if keyword {
                self.punctuation(TokenKind::LeftBrace)
            } else {
                Ok(())
            };
        }
        let (parser, pending) = self.op();
        parser.parse_attribute_dictionary(pending)?;
        self.claim_declared()
    }

    pub fn properties(&mut self) -> ParseResult {
        let (parser, pending) = self.op();
        parser.parse_properties(pending)?;
        self.claim_declared()
    }

    /// Moves the declared attributes that a dictionary gave to where the other directives keep them.
    pub(crate) fn claim_declared(&mut self) -> ParseResult {
        let ctx = self.context();
        for (index, field) in self.state.parts.layout.attributes.iter().enumerate() {
            let pending = self.op().1;
            let value = match field.slot {
                Some(slot) => pending.properties[slot].take(),
                None => {
                    let position = pending
                        .attributes
                        .iter()
                        .position(|entry| entry.name.as_str(ctx) == field.name);
                    position.map(|position| pending.attributes.swap_remove(position).value)
                }
            };
            value.map_or(Ok(()), |value| self.store(index, value))?;
        }
        Ok(())
    }
}
