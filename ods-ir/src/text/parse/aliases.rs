//! Reads the definitions and uses of type and attribute aliases.
//!
//! Invariant: an alias never makes a value deeper, or a file's text larger, than the limits allow.

use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashMap;

use super::{ParseResult, Parser, TokenKind};
use crate::core::item::Item;
use crate::limits::{EXPANSION_PER_BYTE, MAX_EXPANSION};
use crate::{Attribute, Type};

/// A clone shares the definitions.
#[derive(Clone)]
pub(super) struct Aliases<'a> {
    types: Arc<HashMap<&'a str, Type>>,
    attributes: Arc<AttributeAliases<'a>>,
    /// The bytes that the input has asked for beyond its own, and how many it may.
    expanded: u64,
    allowance: u64,
    /// How many uses and other expansions have been read.
    pub(super) uses: u64,
}

/// A file with locations has an alias such as `#loc123` for each op. Those are kept by number.
#[derive(Clone, Default)]
pub(super) struct AttributeAliases<'a> {
    named: HashMap<&'a str, Attribute>,
    locations: Vec<Option<Attribute>>,
    most_locations: usize,
}

impl<'a> AttributeAliases<'a> {
    #[inline]
    fn location_number(&self, name: &str) -> Option<usize> {
        let digits = name
            .strip_prefix("loc")
            .filter(|digits| !digits.starts_with('0'))?;
        digits
            .parse()
            .ok()
            .filter(|&number| number < self.most_locations)
    }

    #[inline]
    fn get(&self, name: &str) -> Option<Attribute> {
        match self.location_number(name) {
            Some(number) => *self.locations.get(number)?,
            None => self.named.get(name).copied(),
        }
    }

    fn insert(&mut self, name: &'a str, value: Attribute) {
        match self
            .location_number(name)
            .and_then(|number| self.numbered_location(number))
        {
            Some(place) => *place = Some(value),
            None => _ = self.named.insert(name, value),
        }
    }

    /// Where the value of `#locN` is kept, unless that is among the named ones.
    #[inline]
    pub(super) fn numbered_location(&mut self, number: usize) -> Option<&mut Option<Attribute>> {
        if (self.locations.len()..self.most_locations).contains(&number) {
            self.locations.resize(number + 1, None);
        }
        self.locations.get_mut(number)
    }
}

impl<'a> Aliases<'a> {
    pub(super) fn attributes_mut(&mut self) -> &mut AttributeAliases<'a> {
        Arc::make_mut(&mut self.attributes)
    }

    pub(super) fn new(input_size: usize) -> Self {
        Self {
            types: Arc::default(),
            attributes: Arc::new(AttributeAliases {
                most_locations: input_size / 16,
                ..Default::default()
            }),
            expanded: 0,
            allowance: MAX_EXPANSION + EXPANSION_PER_BYTE * input_size as u64,
            uses: 0,
        }
    }

    /// Counts afresh for a piece of the input, which gets only what its own bytes allow.
    pub(super) fn restart(&mut self, piece_size: usize) {
        (self.expanded, self.allowance) = (0, EXPANSION_PER_BYTE * piece_size as u64);
    }

    /// The bytes that were asked for, if all were allowed.
    pub(super) fn expanded(&self) -> Option<u64> {
        Some(self.expanded).filter(|&expanded| expanded <= self.allowance)
    }

    /// Counts the bytes that a piece asked for, if they are allowed.
    pub(super) fn try_add(&mut self, size: u64) -> bool {
        let fits = self.expanded.saturating_add(size) <= self.allowance;
        self.expanded += if fits { size } else { 0 };
        fits
    }
}

impl<'a> Parser<'a> {
    /// Reads `#name = attribute` or `!name = type`.
    pub(crate) fn parse_alias_definition(&mut self) -> ParseResult {
        let (is_type, name) = (self.at(TokenKind::ExclamationIdentifier), &self.text()[1..]);
        let (what, defined) = match is_type {
            true => ("type", self.aliases.types.contains_key(name)),
            false => ("attribute", self.aliases.attributes.get(name).is_some()),
        };
        if defined {
            return Err(self.error(format_args!("redefinition of {what} alias id '{name}'")));
        }
        if name.contains('.') {
            return Err(self.error(format_args!(
                "{what} names with a '.' are reserved for dialect-defined names"
            )));
        }
        self.advance();
        if !self.eat(TokenKind::Equal) {
            return Err(self.expected(format_args!("expected '=' in {what} alias definition")));
        }
        match self.parse_alias_value(is_type)? {
            Item::Type(ty) => _ = Arc::make_mut(&mut self.aliases.types).insert(name, ty),
            Item::Attribute(attribute) => {
                self.aliases.attributes_mut().insert(name, attribute);
                self.parse_positions_like(attribute);
            }
        }
        Ok(())
    }

    pub(super) fn parse_alias_value(&mut self, is_type: bool) -> ParseResult<Item> {
        match is_type {
            true => self.parse_type().map(Item::Type),
            false => self.parse_attribute().map(Item::Attribute),
        }
    }

    /// What `#name` has been defined as.
    pub(crate) fn attribute_alias(&self, name: &str) -> Option<Attribute> {
        self.aliases.attributes.get(name)
    }

    /// The value of the alias in `range`, whose `#` or `!` says which kind it is.
    #[inline]
    fn alias(&mut self, range: Range<usize>) -> ParseResult<Option<Item>> {
        self.aliases.uses += 1;
        let name = self.text_between(range.start, range.end);
        let defined = match name.strip_prefix('!') {
            Some(name) => self.aliases.types.get(name).copied().map(Item::Type),
            None => self.attribute_alias(&name[1..]).map(Item::Attribute),
        };
        match defined {
            None if self.later_aliases.are_visible => self.later_alias(name, range.start),
            _ => Ok(defined),
        }
    }

    /// The value of the alias in `range` of a dialect's free text, if the file defines it anywhere.
    pub(super) fn alias_in_body(&mut self, range: Range<usize>) -> ParseResult<Option<Item>> {
        let value = self.looking_ahead(|p| p.alias(range.clone()))?;
        if let Some(extent) = value.map(|value| value.extent(self.ctx)) {
            self.check_depth(extent.depth, range.start)?;
            self.expand(extent.size.into(), range.start)?;
        }
        Ok(value)
    }

    pub(super) fn parse_type_alias(&mut self) -> ParseResult<Type> {
        let (offset, name) = self.take_alias_name();
        let Some(Item::Type(ty)) = self.alias(offset..self.previous_end)? else {
            return Err(self.undefined_alias(name));
        };
        let extent = ty.extent(self.ctx);
        self.check_depth(extent.depth, offset)?;
        self.expand(extent.size.into(), offset)?;
        Ok(ty)
    }

    pub(super) fn parse_attribute_alias(&mut self) -> ParseResult<Attribute> {
        let (offset, name) = self.take_alias_name();
        let Some(Item::Attribute(attribute)) = self.alias(offset..self.previous_end)? else {
            return Err(self.undefined_alias(name));
        };
        let extent = attribute.extent(self.ctx);
        self.check_depth(extent.depth, offset)?;
        // Call stacks share their tails and print as aliases again, so only each one is bounded.
        if attribute.as_location(self.ctx).is_none() || u64::from(extent.size) > MAX_EXPANSION {
            self.expand(extent.size.into(), offset)?;
        }
        Ok(attribute)
    }

    fn take_alias_name(&mut self) -> (usize, &'a str) {
        let name = (self.offset(), &self.text()[1..]);
        self.advance();
        name
    }

    fn undefined_alias(&self, name: &str) -> super::ParseError {
        self.expected(format_args!("undefined symbol alias id '{name}'"))
    }

    /// Counts `size` bytes that the text at `offset` stands for against the limit.
    pub(super) fn expand(&mut self, size: u64, offset: usize) -> ParseResult {
        self.aliases.uses += 1;
        self.aliases.expanded = self.aliases.expanded.saturating_add(size);
        if self.aliases.expanded <= self.aliases.allowance {
            return Ok(());
        }
        let message = format!(
            "aliases and wide elements expand to more than the limit of {} MiB plus {EXPANSION_PER_BYTE} times the size of the input",
            MAX_EXPANSION >> 20
        );
        Err(self.error_at(offset, message))
    }
}
