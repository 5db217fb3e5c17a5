//! Reads `dense_resource<...>` and the `{-# ... #-}` metadata of a file.
//!
//! Invariant: within one input a name stands for one resource, whether it is used or defined first.

use std::borrow::Cow;

use hashbrown::{HashMap, HashSet};

use super::{ParseResult, Parser, Token, TokenKind};
use crate::{Attribute, Resource, Type};

#[derive(Default)]
pub(super) struct Resources<'a> {
    by_name: HashMap<Box<[u8]>, Resource>,
    kept: KeptResources,
    /// Where each group is in `kept`, by whether it is external and by its name.
    group_positions: HashMap<(bool, Attribute), usize>,
    /// The dialects of which the input has a type or an attribute, once that has been asked.
    used_dialects: Option<HashSet<&'a [u8]>>,
}

/// The resources of a file whose uses nobody here can see, and which so print back whole.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeptResources {
    /// Those of dialects whose types and attributes are kept as text.
    pub(crate) of_dialects: Vec<Group>,
    pub(crate) external: Vec<Group>,
}

/// A name, and the keys and values under it.
type Group = (Attribute, Vec<[Attribute; 2]>);

/// The `d` of each `#d.`, `#d<`, `!d.` and `!d<` in `text`.
fn used_dialects(text: &[u8]) -> HashSet<&[u8]> {
    let name_after = |sigil: usize| {
        let rest = &text[sigil + 1..];
        let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$".contains(byte);
        let length = rest.iter().position(|byte| !is_letter(byte))?;
        b".<".contains(&rest[length]).then(|| &rest[..length])
    };
    memchr::memchr2_iter(b'#', b'!', text)
        .filter_map(name_after)
        .collect()
}

impl<'a> Parser<'a> {
    pub(super) fn parse_dense_resource(&mut self, ty: Option<Type>) -> ParseResult<Attribute> {
        self.advance();
        self.expect_or(TokenKind::Less, "expected '<' after 'dense_resource'")?;
        let resource = self.parse_resource()?;
        self.expect(TokenKind::Greater)?;
        let offset = self.offset();
        let ty = match ty {
            Some(ty) => ty,
            None => self
                .expect(TokenKind::Colon)
                .and_then(|()| self.parse_type())?,
        };
        if !ty.is_shaped(self.ctx) {
            return Err(self.error_at(offset, "`dense_resource` expected a shaped type"));
        }
        Ok(Attribute::dense_resource(self.ctx, ty, resource))
    }

    /// Reads the name of a resource that is used.
    pub(super) fn parse_resource(&mut self) -> ParseResult<Resource> {
        // Declaring a resource takes its name in the context, which must happen in the text's order.
        self.require_whole_file()?;
        let name = self.parse_resource_key("resource")?;
        Ok(self.resource(&name))
    }

    fn parse_resource_key(&mut self, section: &str) -> ParseResult<Cow<'a, [u8]>> {
        self.eat_keyword_or_string().ok_or_else(|| {
            self.error(format_args!(
                "expected identifier key for '{section}' entry"
            ))
        })
    }

    /// The resource that `name` stands for in this input.
    pub(crate) fn resource(&mut self, name: &[u8]) -> Resource {
        *self
            .resources
            .by_name
            .entry(name.into())
            .or_insert_with(|| Resource::declare(self.ctx, name))
    }

    /// Reads `{-# dialect_resources: {...}, external_resources: {...} #-}`.
    pub(crate) fn parse_file_metadata(&mut self) -> ParseResult {
        self.advance();
        self.parse_list_until(TokenKind::MetadataEnd, "", |p| {
            let (offset, key) = (p.offset(), p.text());
            if !p.eat(TokenKind::BareIdentifier) {
                return Err(p.error("expected identifier key in file metadata dictionary"));
            }
            p.expect(TokenKind::Colon)?;
            let parse_group = match key {
                "dialect_resources" => Self::parse_dialect_resources,
                "external_resources" => Self::parse_external_resources,
                _ => {
                    return Err(p.error_at(
                        offset,
                        format_args!("unknown key '{key}' in file metadata dictionary"),
                    ));
                }
            };
            p.expect(TokenKind::LeftBrace)?;
            p.parse_list_until(TokenKind::RightBrace, "", |p| {
                let (offset, group) = (p.offset(), p.text());
                if !p.eat(TokenKind::BareIdentifier) {
                    return Err(p.error("expected identifier key for 'resource' entry"));
                }
                p.expect(TokenKind::Colon)?;
                p.expect(TokenKind::LeftBrace)?;
                parse_group(p, group, offset)
            })
        })
    }

    fn parse_dialect_resources(&mut self, dialect: &str, offset: usize) -> ParseResult {
        if self.may_use_resources_of(dialect) {
            return self.parse_kept_group(dialect, false);
        }
        if dialect != "builtin" {
            return Err(self.error_at(
                offset,
                match self.ctx.dialect(dialect) {
                    Some(_) => format!("unexpected 'resource' section for dialect '{dialect}'"),
                    None => format!("dialect '{dialect}' is unknown"),
                },
            ));
        }
        self.parse_list_until(TokenKind::RightBrace, "", |p| {
            let offset = p.offset();
            let key = p.parse_resource_key("resource")?;
            p.expect(TokenKind::Colon)?;
            let (alignment, bytes) = p.blob_value(p.token, &key)?;
            p.advance();
            if p.resource(&key).define(p.ctx, alignment, bytes.into()) {
                return Ok(());
            }
            Err(p.error_at(
                offset,
                format_args!(
                    "redefinition of resource '{}'",
                    String::from_utf8_lossy(&key)
                ),
            ))
        })
    }

    /// Whether the input may have a body that is kept as text and names a resource of `dialect`.
    pub(crate) fn may_use_resources_of(&mut self, dialect: &str) -> bool {
        let is_open = self.ctx.allows_unregistered(dialect);
        let keeps_text = self.ctx.dialect(dialect).map_or(is_open, |known| {
            let env = known.env(self.ctx);
            let mut items = known.types.iter().chain(&*known.attributes);
            known.partial && is_open
                || items.any(|&item| env.form(item).verbatim_parameter().is_some())
        });
        let used = &mut self.resources.used_dialects;
        keeps_text
            && used
                .get_or_insert_with(|| used_dialects(self.bytes))
                .contains(dialect.as_bytes())
    }

    /// The alignment and the bytes that a string token spells.
    fn blob_value(&self, token: Token, key: &[u8]) -> ParseResult<(u32, Vec<u8>)> {
        let fault = |detail: &str| {
            let key = String::from_utf8_lossy(key);
            self.error(format_args!(
                "expected hex string blob for key '{key}'{detail}"
            ))
        };
        let mut bytes = self.hex_value(token).ok_or_else(|| fault(""))?;
        const ALIGNMENT: &str = " to encode alignment in first 4 bytes";
        let alignment = u32::from_le_bytes(*bytes.first_chunk().ok_or_else(|| fault(ALIGNMENT))?);
        if alignment != 0 && !alignment.is_power_of_two() {
            return Err(fault(&format!(
                "{ALIGNMENT}, but got non-power-of-2 value: {alignment}"
            )));
        }
        bytes.drain(..4);
        Ok((alignment, bytes))
    }

    fn parse_external_resources(&mut self, group: &str, _offset: usize) -> ParseResult {
        self.parse_kept_group(group, true)
    }

    fn parse_kept_group(&mut self, group: &str, is_external: bool) -> ParseResult {
        let ctx = self.ctx;
        let name = Attribute::string(ctx, group);
        let section = if is_external {
            "external_resources"
        } else {
            "resource"
        };
        self.parse_list_until(TokenKind::RightBrace, "", |p| {
            let key = p.parse_resource_key(section)?;
            p.expect(TokenKind::Colon)?;
            let value = match p.token_bytes() {
                b"true" => Attribute::TRUE,
                b"false" => Attribute::FALSE,
                [b'"', b'0', b'x', digits @ .., _] => {
                    p.blob_value(p.token, &key)?;
                    Attribute::string(ctx, [b"0x", &digits.to_ascii_uppercase()[..]].concat())
                }
                _ if p.at(TokenKind::String) => Attribute::string(ctx, p.string_value(p.token)),
                _ => {
                    return Err(p.error(format_args!(
                        "expected string value for key '{}'",
                        String::from_utf8_lossy(&key)
                    )));
                }
            };
            p.advance();
            let entry = [Attribute::string(ctx, key), value];
            p.keep_resource(is_external, name, entry);
            Ok(())
        })
    }

    /// Gives the resources to print back that have been read.
    pub(crate) fn take_kept_resources(&mut self) -> KeptResources {
        std::mem::take(&mut self.resources.kept)
    }

    /// Adds a key and its value to the resources that print back.
    pub(crate) fn keep_resource(
        &mut self,
        is_external: bool,
        group: Attribute,
        entry: [Attribute; 2],
    ) {
        let Resources {
            kept,
            group_positions,
            ..
        } = &mut self.resources;
        let groups = match is_external {
            true => &mut kept.external,
            false => &mut kept.of_dialects,
        };
        let position = group_positions.entry((is_external, group));
        let position = *position.or_insert_with(|| {
            groups.push((group, Vec::new()));
            groups.len() - 1
        });
        groups[position].1.push(entry);
    }
}
