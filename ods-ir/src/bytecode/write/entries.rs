//! Builds the tables of attributes and types.
//!
//! Invariant: an entry gets its index when it is first referred to, and is encoded later, so
//! nothing recurses.

use std::ops::Range;

use hashbrown::HashMap;

use super::emitter::Emitter;
use super::names::Names;
use crate::bytecode::encoding::{attribute, section};
use crate::core::diagnostic::LocationRepr;
use crate::core::item::Item;
use crate::text::print::Printer;
use crate::{Attribute, Context, Ir, Location, Type};

#[derive(Clone, Default)]
struct Entry<'a> {
    dialect: u64,
    is_encoded: bool,
    /// Its part of `Entries::out`.
    bytes: Range<usize>,
    /// The data that follows that. It can be large, so it is copied only into the file.
    tail: &'a [u8],
}

pub(super) struct Entries<'a> {
    pub(super) ctx: &'a Context,
    pub(super) names: Names,
    /// Names the resources and numbers the distinct attributes of the whole file.
    pub(super) printer: Printer<'a>,
    /// The bytes of all entries, in no order.
    pub(super) out: Emitter,
    /// The data that ends the entry which is being encoded.
    pub(super) tail: &'a [u8],
    attributes: Vec<Entry<'a>>,
    types: Vec<Entry<'a>>,
    indices: HashMap<Item, u64>,
    waiting: Vec<(Item, u64)>,
    /// The index of the name of the text that the IR was read from.
    source_name: Option<u64>,
}

impl<'a> Entries<'a> {
    pub(super) fn new(ctx: &'a Context) -> Self {
        let mut names = Names::default();
        // So it has the number 0, which an entry has by default.
        names.dialect(b"builtin");
        Self {
            ctx,
            names,
            printer: Printer::in_memory(ctx),
            out: Emitter::default(),
            tail: &[],
            attributes: Vec::new(),
            types: Vec::new(),
            indices: HashMap::new(),
            waiting: Vec::new(),
            source_name: None,
        }
    }

    fn table(&mut self, item: Item) -> &mut Vec<Entry<'a>> {
        match item {
            Item::Attribute(_) => &mut self.attributes,
            Item::Type(_) => &mut self.types,
        }
    }

    /// A new index for `item`, whether it has one or not.
    pub(super) fn add(&mut self, item: Item) -> u64 {
        let table = self.table(item);
        table.push(Entry::default());
        let index = table.len() as u64 - 1;
        self.waiting.push((item, index));
        index
    }

    fn index(&mut self, item: Item) -> u64 {
        self.indices.get(&item).copied().unwrap_or_else(|| {
            let index = self.add(item);
            self.indices.insert(item, index);
            index
        })
    }

    pub(super) fn attribute(&mut self, attribute: Attribute) -> u64 {
        self.index(Item::Attribute(attribute))
    }

    pub(super) fn ty(&mut self, ty: Type) -> u64 {
        self.index(Item::Type(ty))
    }

    /// The index of the location of an op or an argument. A place in the source is not interned.
    pub(super) fn location(&mut self, ir: &Ir, location: Location) -> u64 {
        let (LocationRepr::Offset(offset, _), Some(source)) = (location.0, ir.source()) else {
            return self.attribute(ir.resolve_location(location));
        };
        let name = match self.source_name {
            Some(known) => known,
            None => self.attribute(Attribute::string(ir, source.name())),
        };
        self.source_name = Some(name);
        let (start, (line, column)) = (self.out.len(), source.line_and_column(offset));
        for number in [attribute::FILE_POSITION, name, line.into(), column.into()] {
            self.out.number(number);
        }
        self.attributes.push(Entry {
            is_encoded: true,
            bytes: start..self.out.len(),
            ..Entry::default()
        });
        self.attributes.len() as u64 - 1
    }

    pub(super) fn write_attribute(&mut self, attribute: Attribute) {
        let index = self.attribute(attribute);
        self.out.number(index);
    }

    pub(super) fn write_type(&mut self, ty: Type) {
        let index = self.ty(ty);
        self.out.number(index);
    }

    pub(super) fn write_string(&mut self, string: &[u8]) {
        self.out.number(self.names.string(string));
    }

    /// Writes a count, and so many items.
    pub(super) fn write_list<T: Copy>(&mut self, items: &[T], write: impl Fn(&mut Self, T)) {
        self.out.count(items.len());
        items.iter().for_each(|&item| write(self, item));
    }

    pub(super) fn encode_all(&mut self) {
        while let Some((item, index)) = self.waiting.pop() {
            let start = self.out.len();
            let is_encoded = match item {
                Item::Attribute(attribute) => self.encode_attribute(attribute),
                Item::Type(ty) => self.encode_type(ty),
            };
            let entry = match is_encoded {
                true => Entry {
                    dialect: 0,
                    is_encoded,
                    bytes: start..self.out.len(),
                    tail: std::mem::take(&mut self.tail),
                },
                false => self.text_entry(item),
            };
            self.table(item)[index as usize] = entry;
        }
        // Text cannot refer to an entry. So a distinct attribute that stands in some text is text
        // itself, where its number says that the two are one.
        for distinct in self.printer.distinct_attributes() {
            let item = Item::Attribute(distinct);
            if let Some(&index) = self.indices.get(&item) {
                self.attributes[index as usize] = self.text_entry(item);
            }
        }
    }

    fn text_entry(&mut self, item: Item) -> Entry<'a> {
        let (ctx, start) = (self.ctx, self.out.len());
        self.out.bytes(self.printer.entry_text(item));
        self.out.byte(0);
        let dialect = match item {
            Item::Attribute(attribute) => attribute.dialect(ctx),
            Item::Type(ty) => ty.dialect(ctx),
        };
        Entry {
            dialect: self.names.dialect(dialect.as_bytes()),
            bytes: start..self.out.len(),
            ..Entry::default()
        }
    }

    /// Copies the encoded attributes at `indices` to odd indices whose halves are empty entries.
    ///
    /// A reader that takes such an index for an optional attribute then fails, and does not go on
    /// with a wrong value or with none.
    pub(super) fn guard(&mut self, indices: &mut [&mut u64]) {
        let first_empty = self.attributes.len();
        for (empty, index) in (first_empty..).zip(indices) {
            let copy = self.attributes[**index as usize].clone();
            self.attributes.resize(2 * empty + 1, Entry::default());
            self.attributes.push(copy);
            **index = 2 * empty as u64 + 1;
        }
    }

    pub(super) fn write_tables(&self, file: &mut Emitter) {
        let tables = [&self.attributes, &self.types];
        let mut sizes = Emitter::default();
        tables.iter().for_each(|table| sizes.count(table.len()));
        let start = file.open_section(section::ENTRIES);
        for group in tables
            .iter()
            .flat_map(|table| table.chunk_by(|a, b| a.dialect == b.dialect))
        {
            sizes.number(group[0].dialect);
            sizes.count(group.len());
            for entry in group {
                sizes.flagged(
                    (entry.bytes.len() + entry.tail.len()) as u64,
                    entry.is_encoded,
                );
                file.bytes(&self.out.0[entry.bytes.clone()]);
                file.bytes(entry.tail);
            }
        }
        file.close_section(start);
        file.section(section::ENTRY_SIZES, &sizes);
    }
}
