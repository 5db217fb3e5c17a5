//! Writes the resources that the entries use, and those that the IR's own file had besides.

use super::emitter::Emitter;
use super::entries::Entries;
use crate::Attribute;
use crate::bytecode::encoding::{resource as kind, section};
use crate::text::parse::{KeptResources, decode_hex};

/// The most that a blob may be aligned to, since the file is padded to it.
const MAX_ALIGNMENT: u32 = 1 << 16;

struct Sections {
    sizes: Emitter,
    data: Emitter,
    /// The largest that any blob has.
    alignment: u32,
}

impl Sections {
    /// Adds the resource whose key is the string `key`, and whose value `write` writes.
    fn add(&mut self, key: u64, kind: u8, write: impl FnOnce(&mut Emitter)) {
        let start = self.data.len();
        write(&mut self.data);
        self.sizes.number(key);
        self.sizes.count(self.data.len() - start);
        self.sizes.byte(kind);
    }

    fn add_blob(&mut self, key: u64, alignment: u32, bytes: &[u8]) -> Result<(), String> {
        if alignment > MAX_ALIGNMENT {
            return Err(format!(
                "a resource is aligned to {alignment} bytes, and the limit in bytecode is {MAX_ALIGNMENT}"
            ));
        }
        // Text has 0 as another way to ask for no alignment.
        let alignment = alignment.max(1);
        self.alignment = self.alignment.max(alignment);
        self.add(key, kind::BLOB, |data| {
            data.number(alignment.into());
            data.count(bytes.len());
            data.align(alignment);
            data.bytes(bytes);
        });
        Ok(())
    }
}

impl Entries<'_> {
    /// With no `kept` resources, all data is left out.
    pub(super) fn write_resources(
        &mut self,
        kept: Option<&KeptResources>,
        file: &mut Emitter,
    ) -> Result<(), String> {
        let (ctx, none) = (self.ctx, KeptResources::default());
        let mut out = Sections {
            sizes: Emitter::default(),
            data: Emitter::default(),
            alignment: 1,
        };
        let KeptResources {
            of_dialects,
            external,
        } = kept.unwrap_or(&none);
        let name_of = |group: &Attribute| group.as_bytes(ctx).unwrap_or_default();

        out.sizes.count(external.len());
        for (group, entries) in external {
            out.sizes.number(self.names.string(name_of(group)));
            self.write_group(entries, &mut out)?;
        }
        // An attribute counts its resource among those of all dialects, so these come first.
        let used = self.printer.used_resources();
        if !used.is_empty() {
            out.sizes.number(self.names.dialect(b"builtin"));
            out.sizes.count(used.len());
        }
        for (resource, name) in used {
            let key = self.names.string(name);
            match resource.alignment(ctx).zip(resource.bytes(ctx)) {
                Some((alignment, bytes)) if kept.is_some() => {
                    out.add_blob(key, alignment, bytes)?
                }
                _ => out.add(key, kind::BLOB, |_| {}),
            }
        }
        for (dialect, entries) in of_dialects {
            out.sizes.number(self.names.dialect(name_of(dialect)));
            self.write_group(entries, &mut out)?;
        }
        file.section(section::RESOURCE_SIZES, &out.sizes);
        file.aligned_section(section::RESOURCES, &out.data, out.alignment);
        Ok(())
    }

    fn write_group(
        &mut self,
        entries: &[[Attribute; 2]],
        out: &mut Sections,
    ) -> Result<(), String> {
        let ctx = self.ctx;
        out.sizes.count(entries.len());
        for &[key, value] in entries {
            let key = self.names.string(key.as_bytes(ctx).unwrap_or_default());
            let Some(text) = value.as_bytes(ctx) else {
                out.add(key, kind::BOOL, |data| {
                    data.byte((value == Attribute::TRUE).into())
                });
                continue;
            };
            match as_blob(text) {
                Some((alignment, bytes)) => out.add_blob(key, alignment, &bytes)?,
                None => out.add(key, kind::STRING, |data| {
                    data.number(self.names.string(text))
                }),
            }
        }
        Ok(())
    }
}

/// The alignment and the bytes, if `text` is how a blob is kept.
fn as_blob(text: &[u8]) -> Option<(u32, Vec<u8>)> {
    let mut bytes = decode_hex(text).filter(|_| !text[2..].iter().any(u8::is_ascii_lowercase))?;
    let alignment = u32::from_le_bytes(*bytes.first_chunk()?);
    alignment
        .is_power_of_two()
        .then(|| (alignment, bytes.split_off(4)))
}
