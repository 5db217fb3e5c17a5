//! Reads a bytecode file: its header, its tables and then its ops.
//!
//! Invariant: every input ends in IR or in an error with an offset, within the limits of
//! [`crate::limits`]. Nothing is allocated for a count that the file is too short to hold.

mod attributes;
mod cursor;
mod entries;
mod names;
mod ops;
mod properties;
mod resources;
mod types;
mod use_lists;

use std::sync::Arc;

use cursor::{Cursor, Read, fault};
use entries::Entries;
use names::Names;
use ops::OpReader;

use super::encoding::{MAGIC, PRODUCER, section, version};
use crate::{Attribute, BlockId, Context, Diagnostic, Ir, Location, Source};

/// Reads the top-level ops of `file` into a new block of `ir`.
pub(crate) fn read(ir: &mut Ir, file: &Arc<Source>) -> Result<BlockId, Diagnostic> {
    let context = Arc::clone(ir.context());
    read_file(&context, ir, file).map_err(|fault| {
        let (offset, message) = *fault.0;
        let place = Attribute::file_location(&context, file.name(), 0, 0);
        let message = format_args!("in bytecode at offset {offset}: {message}");
        Diagnostic::error(Location::from_attribute(place), message)
    })
}

fn read_file(ctx: &Context, ir: &mut Ir, file: &Arc<Source>) -> Read<BlockId> {
    let mut rest = Cursor::new(file.bytes(), MAGIC.len()..file.bytes().len());
    let version = match rest.number()? {
        known if known <= version::LATEST.into() => known as u32,
        newer => {
            let latest = version::LATEST;
            return Err(rest.fault(format_args!(
                "version {newer} is newer than version {latest}, the last that can be read; \
                 write the file with `--emit-bytecode-version={latest}`"
            )));
        }
    };
    let is_ours = rest.terminated()?.rest().starts_with(PRODUCER.as_bytes());
    let sections = Sections::read(rest)?;

    let names = Names::read(
        sections.required(section::STRINGS)?,
        sections.required(section::DIALECTS)?,
        version,
    )?;
    let mut entries = Entries::new(ctx, file, &names, is_ours);
    entries.read_tables(
        sections.required(section::ENTRY_SIZES)?,
        sections.required(section::ENTRIES)?,
    )?;
    if sections.has(section::RESOURCES) || sections.has(section::RESOURCE_SIZES) {
        ir.kept_resources = entries.read_resources(
            sections.required(section::RESOURCE_SIZES)?,
            sections.required(section::RESOURCES)?,
        )?;
    }
    let ops = sections.required(section::OPS)?;
    let mut reader = OpReader::new(entries, ir, version, ops);
    if version >= version::PROPERTIES {
        reader.read_property_table(sections.required(section::PROPERTIES)?)?;
    }
    reader.read_top_level(ops)
}

/// The sections of a file, by id.
struct Sections<'a> {
    found: [Option<Cursor<'a>>; section::NAMES.len()],
    end: usize,
}

impl<'a> Sections<'a> {
    fn read(mut rest: Cursor<'a>) -> Read<Self> {
        let mut found = [None; section::NAMES.len()];
        while !rest.is_empty() {
            let offset = rest.offset();
            let (id, contents) = rest.section()?;
            if found[usize::from(id)].replace(contents).is_some() {
                let name = section::NAMES[usize::from(id)];
                return Err(fault(offset, format_args!("a second {name} section")));
            }
        }
        let end = rest.offset();
        Ok(Self { found, end })
    }

    fn has(&self, id: u8) -> bool {
        self.found[usize::from(id)].is_some()
    }

    fn required(&self, id: u8) -> Read<Cursor<'a>> {
        let name = section::NAMES[usize::from(id)];
        self.found[usize::from(id)]
            .ok_or_else(|| fault(self.end, format_args!("the file has no {name} section")))
    }
}
