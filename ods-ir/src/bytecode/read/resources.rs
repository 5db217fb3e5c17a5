//! Reads the resources of a file.
//!
//! Invariant: as in text, `builtin`'s blobs become [`Resource`](crate::Resource)s, and all others
//! are kept to be written back.

use super::cursor::{Cursor, Read};
use super::entries::Entries;
use crate::Attribute;
use crate::bytecode::encoding::resource as kind;
use crate::core::attributes::Bytes;
use crate::text::parse::{KeptResources, is_bare_identifier};
use crate::text::print::Printer;

/// One resource, before its value is decoded.
struct Stored<'a> {
    key: &'a [u8],
    kind: u8,
    value: Cursor<'a>,
}

impl<'a> Entries<'a> {
    pub(super) fn read_resources(
        &mut self,
        mut sizes: Cursor<'a>,
        mut data: Cursor<'a>,
    ) -> Read<KeptResources> {
        for _ in 0..sizes.count()? {
            let group = self.string(&mut sizes)?;
            self.read_kept_group(group, true, &mut sizes, &mut data)?;
        }
        while !sizes.is_empty() {
            let dialect = self.names.dialect(&mut sizes)?;
            self.expand(dialect.len() as u64, &sizes)?;
            match dialect {
                b"builtin" => self.read_blobs(&mut sizes, &mut data)?,
                _ => self.read_kept_group(dialect, false, &mut sizes, &mut data)?,
            }
        }
        data.finish("the last resource")?;
        Ok(self.parser.take_kept_resources())
    }

    fn stored(&mut self, sizes: &mut Cursor<'a>, data: &mut Cursor<'a>) -> Read<Stored<'a>> {
        let (key, size, kind) = (self.string(sizes)?, sizes.number()?, sizes.byte()?);
        data.take(size).map(|value| Stored { key, kind, value })
    }

    fn read_blobs(&mut self, sizes: &mut Cursor<'a>, data: &mut Cursor<'a>) -> Read {
        for _ in 0..sizes.count()? {
            let Stored {
                key,
                kind,
                mut value,
            } = self.stored(sizes, data)?;
            let resource = self.parser.resource(key);
            self.resources.push(Some(resource));
            // A file may name a resource and leave its bytes out.
            if value.is_empty() {
                continue;
            }
            if kind != kind::BLOB {
                return Err(sizes.fault("expected a blob"));
            }
            let (alignment, bytes) = read_blob(&mut value)?;
            value.finish("a resource")?;
            if !resource.define(
                self.ctx,
                alignment,
                Bytes::of_file(self.file, bytes.range()),
            ) {
                let key = key.escape_ascii();
                return Err(sizes.fault(format_args!("redefinition of resource '{key}'")));
            }
        }
        Ok(())
    }

    fn read_kept_group(
        &mut self,
        group: &[u8],
        is_external: bool,
        sizes: &mut Cursor<'a>,
        data: &mut Cursor<'a>,
    ) -> Read {
        let (ctx, name) = (self.ctx, String::from_utf8_lossy(group));
        if !is_bare_identifier(group) || !is_external && !self.parser.may_use_resources_of(&name) {
            let name = group.escape_ascii();
            return Err(sizes.fault(format_args!("unexpected resources of '{name}'")));
        }
        let group = Attribute::string(ctx, group);
        for _ in 0..sizes.count()? {
            let Stored {
                key,
                kind,
                mut value,
            } = self.stored(sizes, data)?;
            if !is_external {
                self.resources.push(None);
            }
            let kept = match kind {
                _ if value.is_empty() && !is_external => continue,
                kind::BOOL => Attribute::bool(value.bool()?),
                kind::STRING => Attribute::string(ctx, self.string(&mut value)?),
                kind::BLOB => {
                    let (alignment, bytes) = read_blob(&mut value)?;
                    let text = Printer::text_of(ctx, |text| {
                        text.write("0x");
                        text.write_hex(&alignment.to_le_bytes());
                        text.write_hex(bytes.rest());
                    });
                    Attribute::string(ctx, text)
                }
                _ => return Err(sizes.fault(format_args!("unknown kind {kind} of resource"))),
            };
            value.finish("a resource")?;
            let entry = [Attribute::string(ctx, key), kept];
            self.parser.keep_resource(is_external, group, entry);
        }
        Ok(())
    }
}

/// The alignment and the bytes.
fn read_blob<'a>(from: &mut Cursor<'a>) -> Read<(u32, Cursor<'a>)> {
    let (alignment, length) = (from.alignment()?, from.number()?);
    from.align(alignment)?;
    Ok((alignment, from.take(length)?))
}
