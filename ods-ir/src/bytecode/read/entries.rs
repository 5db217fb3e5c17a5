//! The tables of attributes and types, whose entries are decoded when they are first used.
//!
//! Invariant: an entry that comes back has a text that reads back, and is within the limits on
//! nesting. An index stands for its entry as an alias does, so a large one counts as expansion.

use std::sync::Arc;

use super::cursor::{Cursor, Read, fault};
use super::names::{Names, own_encoding};
use crate::bytecode::encoding::attribute::FILE_POSITION;
use crate::core::item::Item;
use crate::limits::{EXPANSION_PER_BYTE, MAX_EXPANSION, MAX_NESTING};
use crate::support::intern::{Extent, Marks};
use crate::support::stack::with_stack;
use crate::text::parse::{ParseResult, Parser};
use crate::{Attribute, Context, Location, Resource, Source, Type};

/// Up to this many bytes of text are taken to be paid for by the index that stands for them.
pub(super) const PLAIN_SIZE: usize = 256;

/// How deeply entries may refer to each other. One level of text can be three of these, as in a
/// type attribute whose tensor has an encoding. An entry that contains itself ends here too.
const MAX_REFERENCES: usize = 3 * (MAX_NESTING + 2);

struct Entry<T> {
    start: u32,
    is_text: bool,
    value: Option<T>,
}

/// The last entry only marks where the one before it ends.
struct Table<T>(Vec<Entry<T>>);

impl<T> Table<T> {
    fn len(&self) -> usize {
        self.0.len() - 1
    }

    #[inline]
    fn bytes<'a>(&self, file: &'a Source, index: usize) -> Cursor<'a> {
        let [start, end] = [index, index + 1].map(|index| self.0[index].start as usize);
        Cursor::new(file.bytes(), start..end)
    }

    fn read(
        count: usize,
        names: &Names<'_>,
        sizes: &mut Cursor<'_>,
        data: &mut Cursor<'_>,
    ) -> Read<Self> {
        let entry = |data: &Cursor<'_>, is_text| Entry {
            start: data.offset() as u32,
            is_text,
            value: None,
        };
        let mut entries = Vec::with_capacity(count + 1);
        while entries.len() < count {
            let dialect = names.dialect(sizes)?;
            let (is_builtin, group) = (dialect == b"builtin", sizes.count()?);
            if entries.len() + group > count {
                return Err(sizes.too_many(group as u64));
            }
            for _ in 0..group {
                let (size, is_encoded) = sizes.flagged()?;
                if is_encoded && !is_builtin {
                    let message = own_encoding(dialect, "a type or an attribute");
                    return Err(fault(data.offset(), message));
                }
                entries.push(entry(data, !is_encoded));
                data.take(size)?;
            }
        }
        entries.push(entry(data, false));
        Ok(Self(entries))
    }
}

pub(super) struct Entries<'a> {
    pub(super) ctx: &'a Context,
    pub(super) file: &'a Arc<Source>,
    pub(super) names: &'a Names<'a>,
    attributes: Table<Attribute>,
    types: Table<Type>,
    /// The resources of dialects. Only `builtin`'s are of use to an attribute.
    pub(super) resources: Vec<Option<Resource>>,
    pub(super) parser: Parser<'a>,
    shares_distinct_ids: bool,
    /// The name of the file whose positions are kept as numbers, and the index of that name.
    home: Option<(u64, &'a str)>,
    depth: usize,
    /// How many more bytes of text the file may stand for.
    allowance: u64,
    /// Whether anything has more text than [`PLAIN_SIZE`].
    pub(super) has_large: bool,
}

impl<'a> Entries<'a> {
    pub(super) fn new(
        ctx: &'a Context,
        file: &'a Arc<Source>,
        names: &'a Names<'a>,
        shares_distinct_ids: bool,
    ) -> Self {
        Self {
            ctx,
            file,
            names,
            attributes: Table(Vec::new()),
            types: Table(Vec::new()),
            resources: Vec::new(),
            parser: Parser::for_entries(ctx, file.bytes()),
            shares_distinct_ids,
            home: None,
            depth: 0,
            allowance: MAX_EXPANSION + EXPANSION_PER_BYTE * file.bytes().len() as u64,
            has_large: false,
        }
    }

    pub(super) fn read_tables(&mut self, mut sizes: Cursor<'_>, mut data: Cursor<'_>) -> Read {
        let (attributes, types) = (sizes.count()?, sizes.count()?);
        self.attributes = Table::read(attributes, self.names, &mut sizes, &mut data)?;
        self.types = Table::read(types, self.names, &mut sizes, &mut data)?;
        sizes.finish("the sizes of the types")?;
        data.finish("the last type")
    }

    /// Counts `size` bytes of text that what was read last stands for.
    #[inline]
    pub(super) fn expand(&mut self, size: u64, from: &Cursor<'_>) -> Read {
        if size > PLAIN_SIZE as u64 {
            self.allowance = self.allowance.checked_sub(size).ok_or_else(|| {
                from.fault(format_args!(
                    "the entries that are used expand to more than the limit of {} MiB plus \
                     {EXPANSION_PER_BYTE} times the size of the input",
                    MAX_EXPANSION >> 20
                ))
            })?;
        }
        Ok(())
    }

    pub(super) fn string(&mut self, from: &mut Cursor<'_>) -> Read<&'a [u8]> {
        let strings = &self.names.strings;
        let string = strings[from.index(strings.len(), "string")?];
        self.expand(string.len() as u64, from).map(|()| string)
    }

    #[inline]
    pub(super) fn attribute(&mut self, from: &mut Cursor<'_>) -> Read<Attribute> {
        let index = from.number()?;
        self.attribute_at(index, from)
    }

    /// The attribute whose `index` was read last.
    #[inline]
    pub(super) fn attribute_at(&mut self, index: u64, from: &Cursor<'_>) -> Read<Attribute> {
        let index = from.as_index(index, self.attributes.len(), "attribute")?;
        match self.attributes.0[index].value {
            Some(known) => Ok(known),
            None => self.resolve_attribute(index),
        }
    }

    #[inline]
    pub(super) fn ty(&mut self, from: &mut Cursor<'_>) -> Read<Type> {
        let index = from.number()?;
        self.type_at(index, from)
    }

    /// The type whose `index` was read last.
    #[inline]
    pub(super) fn type_at(&mut self, index: u64, from: &Cursor<'_>) -> Read<Type> {
        let index = from.as_index(index, self.types.len(), "type")?;
        match self.types.0[index].value {
            Some(known) => Ok(known),
            None => self.resolve_type(index),
        }
    }

    fn resolve_attribute(&mut self, index: usize) -> Read<Attribute> {
        let (ctx, from) = (self.ctx, self.attributes.bytes(self.file, index));
        let value = match self.attributes.0[index].is_text {
            true => self.parse(from, Parser::parse_attribute)?,
            false => self.decode(from, Self::decode_attribute)?,
        };
        // An op's own dictionary is no level of its text.
        let own_level = value.as_dictionary(ctx).is_some();
        self.admit(Item::Attribute(value), own_level, &from)?;
        self.attributes.0[index].value = Some(value);
        Ok(value)
    }

    fn resolve_type(&mut self, index: usize) -> Read<Type> {
        let from = self.types.bytes(self.file, index);
        let value = match self.types.0[index].is_text {
            true => self.parse(from, Parser::parse_type)?,
            false => self.decode(from, Self::decode_type)?,
        };
        self.admit(Item::Type(value), false, &from)?;
        self.types.0[index].value = Some(value);
        Ok(value)
    }

    fn parse<T>(
        &mut self,
        mut from: Cursor<'_>,
        parse: fn(&mut Parser<'a>) -> ParseResult<T>,
    ) -> Read<T> {
        let text = from.terminated()?.range();
        from.finish("the text of an entry")?;
        let parsed = self
            .parser
            .parse_entry(text, self.shares_distinct_ids, parse);
        parsed.map_err(|(offset, message)| fault(offset, message))
    }

    fn decode<T: Send>(
        &mut self,
        mut from: Cursor<'a>,
        decode: fn(&mut Self, &mut Cursor<'a>) -> Read<T>,
    ) -> Read<T> {
        if self.depth == MAX_REFERENCES {
            return Err(too_deep(&from));
        }
        self.depth += 1;
        let value = with_stack(|| decode(self, &mut from))?;
        self.depth -= 1;
        from.finish("a type or an attribute").map(|()| value)
    }

    fn admit(&mut self, item: Item, has_free_level: bool, from: &Cursor<'_>) -> Read {
        let (ctx, extent) = (self.ctx, item.extent(self.ctx));
        if usize::from(extent.depth) > MAX_NESTING + usize::from(has_free_level) {
            return Err(too_deep(from));
        }
        self.has_large |= is_large(item, extent, ctx);
        // Call stacks share their tails and print as aliases, so only each one is bounded.
        if u64::from(extent.size) > MAX_EXPANSION && !is_large(item, extent, ctx) {
            self.expand(extent.size.into(), from)?;
        }
        if !extent.has(Marks::SUSPECT) {
            return Ok(());
        }
        let reason = match item {
            Item::Type(ty) => ty.kind(ctx).fault(ctx),
            Item::Attribute(attribute) => attribute.kind(ctx).fault(ctx),
        };
        reason.map_or(Ok(()), |reason| Err(from.fault(reason)))
    }

    /// The location of an op or an argument.
    ///
    /// Nearly every op has a position of its own in one file. Those are not interned.
    #[inline]
    pub(super) fn location(&mut self, from: &mut Cursor<'_>) -> Read<Location> {
        let index = from.index(self.attributes.len(), "attribute")?;
        if let Some(location) = self.position_at_home(index) {
            return Ok(location);
        }
        let location = self.attribute_at(index as u64, from)?;
        self.expect_location(location, from)
            .map(Location::from_attribute)
    }

    #[inline]
    fn position_at_home(&mut self, index: usize) -> Option<Location> {
        let mut from = self.attributes.bytes(self.file, index);
        if self.attributes.0[index].is_text || from.number().ok()? != FILE_POSITION {
            return None;
        }
        let name = from.number().ok()?;
        let offset = Source::pack(from.number().ok()?, from.number().ok()?)?;
        if self.home.is_none() {
            self.choose_home(name, &from);
        }
        (from.is_empty() && self.home?.0 == name).then(|| Location::from_offset(offset))
    }

    #[cold]
    fn choose_home(&mut self, index: u64, from: &Cursor<'_>) {
        let name = self.attribute_at(index, from).ok();
        let name = name.and_then(|name| name.as_bytes(self.ctx));
        let name = name.filter(|name| name.len() <= PLAIN_SIZE);
        self.home = name.and_then(|name| Some((index, str::from_utf8(name).ok()?)));
    }

    /// What the locations that were not interned refer to.
    pub(super) fn home(&self) -> Source {
        Source::of_packed_positions(self.home.map_or(self.file.name(), |(_, name)| name))
    }

    pub(super) fn expect_location(&self, found: Attribute, from: &Cursor<'_>) -> Read<Attribute> {
        match found.as_location(self.ctx) {
            Some(_) => Ok(found),
            None => Err(from.fault("expected a location")),
        }
    }
}

/// Whether each use of `item` prints as much text.
fn is_large(item: Item, extent: Extent, ctx: &Context) -> bool {
    extent.size as usize > PLAIN_SIZE
        && !matches!(item, Item::Attribute(value) if value.as_location(ctx).is_some())
}

#[cold]
fn too_deep(from: &Cursor<'_>) -> super::cursor::Fault {
    from.fault(format_args!(
        "a type or an attribute contains itself, or nests deeper than the limit of {MAX_NESTING} levels"
    ))
}
