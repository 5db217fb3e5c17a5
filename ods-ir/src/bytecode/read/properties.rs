//! Reads an op's properties and its other attributes.
//!
//! Invariant: a blob is read only with the spec of its op, and must fit that to the last byte.

use ods_program::Native;
use smallvec::SmallVec;

use super::cursor::{Cursor, Fault, Read, fault};
use super::entries::Entries;
use super::ops::OpReader;
use crate::bytecode::encoding::{MERGED_PROPERTIES, has};
use crate::bytecode::properties::{Storage, layout};
use crate::core::definition::OpDefinition;
use crate::engine::Accepts;
use crate::text::parse::property_slot;
use crate::{Attribute, NamedAttribute, OpName, Type};

/// One property in a blob.
pub(super) struct Field {
    slot: usize,
    storage: Storage,
    /// The last value that was found to be of the right kind.
    accepted: Option<Attribute>,
}

impl<'a> OpReader<'a> {
    pub(super) fn read_property_table(&mut self, mut from: Cursor<'a>) -> Read {
        if from.is_empty() {
            return Ok(());
        }
        self.property_table = from.list(Cursor::blob)?;
        if let Some(mut last) = self.property_table.last().copied()
            && last.rest().starts_with(MERGED_PROPERTIES)
        {
            last.take(MERGED_PROPERTIES.len() as u64)?;
            while !last.is_empty() {
                self.merged.insert(last.number()?, last.number()?);
            }
        }
        from.finish("the last properties")
    }

    /// Fills `self.slots`, and gives the dictionary of the other attributes.
    #[inline(always)]
    pub(super) fn read_attributes(
        &mut self,
        from: &mut Cursor<'a>,
        kind: usize,
        name: OpName,
        mask: u8,
    ) -> Read<Attribute> {
        self.slots.clear();
        let dictionary = match mask & has::ATTRIBUTES {
            0 => None,
            _ => Some((from.number()?, *from)),
        };
        if mask & has::PROPERTIES != 0 {
            let index = from.index(self.property_table.len(), "properties")?;
            self.read_properties(self.property_table[index], kind, name)?;
        }
        match dictionary {
            Some((index, place)) => self.sort_out(index, name, &place),
            None => Ok(Attribute::EMPTY_DICTIONARY),
        }
    }

    #[inline]
    fn read_properties(&mut self, mut blob: Cursor<'a>, kind: usize, name: OpName) -> Read {
        let ctx = self.entries.ctx;
        let was_registered = self.entries.names.ops[kind].was_registered;
        match (ctx.op_info(name).definition.as_deref(), was_registered) {
            (Some(op), true) => return self.read_blob(blob, kind, op),
            (None, true) => return Err(unknown_op(&blob, name.as_str(ctx))),
            (Some(op), false) => {
                let all = self.entries.attribute(&mut blob)?;
                self.store_all(op, name, all, &blob)?;
            }
            (None, false) => self.slots.push(Some(self.entries.attribute(&mut blob)?)),
        }
        blob.finish("the properties")
    }

    #[inline]
    fn read_blob(&mut self, mut blob: Cursor<'a>, kind: usize, op: &OpDefinition) -> Read {
        let kind = self.kinds[kind]
            .as_mut()
            .expect("the op's name is resolved");
        let fields = match &mut kind.fields {
            Some(fields) => fields,
            none => none.insert(fields_of(op, self.version, &blob)?),
        };
        self.slots.resize(op.properties.len(), None);
        let mut read = || {
            for field in fields.iter_mut() {
                let value = self.entries.property(&mut blob, op, field)?;
                if let Some(new) = value.filter(|_| value != field.accepted) {
                    self.entries.check_property(op, field.slot, new, &blob)?;
                    field.accepted = value;
                }
                self.slots[field.slot] = value;
            }
            blob.finish("the last property")
        };
        read().map_err(|cause| mismatch(cause, &op.name))
    }

    /// Stores the properties that a writer without the op's spec had as one dictionary.
    fn store_all(
        &mut self,
        op: &OpDefinition,
        name: OpName,
        all: Attribute,
        from: &Cursor<'_>,
    ) -> Read {
        let ctx = self.entries.ctx;
        let invalid = |reason: &str| {
            from.fault(format_args!(
                "invalid properties for op {}: {reason}",
                op.name
            ))
        };
        let entries = all.as_dictionary(ctx);
        for &entry in entries.ok_or_else(|| invalid("expected a dictionary"))? {
            let Some(slot) = property_slot(ctx, name, entry.name) else {
                let key = entry.name.as_bytes(ctx).escape_ascii();
                return Err(invalid(&format!("unknown property `{key}`")));
            };
            let checked = self.entries.check_property(op, slot, entry.value, from);
            checked.map_err(|cause| invalid(&cause.0.1))?;
            self.store(slot, entry, from)?;
        }
        Ok(())
    }

    fn store(&mut self, slot: usize, entry: NamedAttribute, from: &Cursor<'_>) -> Read {
        if self.slots.len() <= slot {
            self.slots.resize(slot + 1, None);
        }
        match self.slots[slot].replace(entry.value) {
            Some(earlier) if earlier != entry.value => {
                let name = entry.name.as_str(self.entries.ctx);
                Err(from.fault(format_args!("attribute '{name}' occurs more than once")))
            }
            _ => Ok(()),
        }
    }

    /// Moves the properties out of the op's dictionary, where versions before 5 have them.
    fn sort_out(&mut self, index: u64, name: OpName, from: &Cursor<'_>) -> Read<Attribute> {
        let (ctx, dictionary) = (self.entries.ctx, self.entries.attribute_at(index, from)?);
        let entries_of = |dictionary: Attribute| {
            (dictionary.as_dictionary(ctx)).ok_or_else(|| from.fault("expected a dictionary"))
        };
        let entries = entries_of(dictionary)?;
        let mut others = SmallVec::<[NamedAttribute; 8]>::new();
        if ctx.op_info(name).definition.is_some() {
            for &entry in entries {
                match property_slot(ctx, name, entry.name) {
                    Some(slot) => self.store(slot, entry, from)?,
                    None => others.push(entry),
                }
            }
        } else if let Some(&merged) = self.merged.get(&index).filter(|_| self.slots.is_empty()) {
            let properties = self.entries.attribute_at(merged, from)?;
            let mut taken = entries_of(properties)?.iter().peekable();
            others.extend(
                entries
                    .iter()
                    .copied()
                    .filter(|entry| taken.next_if_eq(&entry).is_none()),
            );
            self.slots.push(Some(properties));
        } else {
            return Ok(dictionary);
        }
        Ok(match others.len() == entries.len() {
            true => dictionary,
            false => Attribute::sorted_dictionary(ctx, &others),
        })
    }
}

impl Entries<'_> {
    #[inline]
    fn property(
        &mut self,
        from: &mut Cursor<'_>,
        op: &OpDefinition,
        field: &Field,
    ) -> Read<Option<Attribute>> {
        let ctx = self.ctx;
        Ok(Some(match field.storage {
            Storage::Required => self.attribute(from)?,
            Storage::Optional => match from.flagged()? {
                (index, true) => self.attribute_at(index, from)?,
                (_, false) => return Ok(None),
            },
            Storage::Sizes(count) => Attribute::i32_array(ctx, &read_sizes(from, count)?),
            Storage::Native(Native::Flag) => {
                let forms: &[_] = match from.bool()? {
                    true => &[Attribute::UNIT, Attribute::TRUE],
                    false => &[Attribute::FALSE],
                };
                let storage = &op.properties[field.slot].storage;
                let mut forms = forms.iter().copied();
                return Ok(forms.find(|&form| storage.accepts(&op.env(ctx), form)));
            }
            Storage::Native(Native::Integer(width, signedness)) => {
                let ty = Type::integer(ctx, width, signedness);
                Attribute::integer(ctx, ty, from.number()? as i64)
            }
            Storage::Native(Native::String) => Attribute::string(ctx, self.string(from)?),
        }))
    }

    fn check_property(
        &self,
        op: &OpDefinition,
        slot: usize,
        value: Attribute,
        from: &Cursor<'_>,
    ) -> Read {
        let property = &op.properties[slot];
        match property.storage.accepts(&op.env(self.ctx), value) {
            true => Ok(()),
            false => Err(from.fault(format_args!("`{}` is of the wrong kind", property.name))),
        }
    }
}

#[cold]
fn fields_of(op: &OpDefinition, version: u32, from: &Cursor<'_>) -> Read<Vec<Field>> {
    let Some(layout) = layout(op, version) else {
        return Err(from.fault(format_args!(
            "the properties of '{}' are in an encoding of its own, which only its C++ can read; \
             convert the file to text with a tool that has the op",
            op.name
        )));
    };
    let field = |(slot, storage)| Field {
        slot,
        storage,
        accepted: None,
    };
    Ok(layout.into_iter().map(field).collect())
}

/// The first so many sizes, or else only those that are not zero, each with its index in its low bits.
fn read_sizes(from: &mut Cursor<'_>, count: usize) -> Read<SmallVec<[i32; 8]>> {
    let mut sizes = SmallVec::from_elem(0, count);
    let (stored, is_sparse) = from.flagged()?;
    let bits = match is_sparse && stored > 0 {
        true => from.index(9, "width")?,
        false => 0,
    };
    for position in 0..from.as_count(stored)? as u64 {
        let number = from.number()?;
        let index = if is_sparse {
            number & ((1 << bits) - 1)
        } else {
            position
        };
        let size = i32::try_from((number >> bits) as i64);
        sizes[from.as_index(index, count, "segment")?] =
            size.map_err(|_| from.fault("a segment size is too large"))?;
    }
    Ok(sizes)
}

#[cold]
fn unknown_op(from: &Cursor<'_>, name: &str) -> Fault {
    from.fault(format_args!(
        "the properties of '{}' cannot be read without its definition; load its spec with \
         `--ods-load`, or write the file with `--emit-bytecode-version=4`",
        name.escape_debug()
    ))
}

#[cold]
fn mismatch(cause: Fault, name: &str) -> Fault {
    let (offset, cause) = *cause.0;
    fault(
        offset,
        format_args!(
            "the properties of '{name}' do not fit its spec: {cause}; if the writer defines the op \
             differently, write the file with `--emit-bytecode-version=4`"
        ),
    )
}
