//! Reads `dense_resource<...>` and the `{-# ... #-}` metadata of a file.
//!
//! Invariant: within one input a name stands for one resource, whether it is used or defined first.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::{ParseResult, Parser, Token, TokenKind};
use crate::{Attribute, Resource, Type};

#[derive(Default)]
pub(super) struct Resources {
    by_name: HashMap<Box<[u8]>, Resource>,
    /// The groups of `external_resources` in order, each with its keys and values in turn.
    external: Vec<(Attribute, Vec<Attribute>)>,
    group_positions: HashMap<Attribute, usize>,
}

impl<'a> Parser<'a> {
    pub(super) fn parse_dense_resource(&mut self, ty: Option<Type>) -> ParseResult<Attribute> {
        // Declaring a resource takes its name in the context, which must happen in the text's order.
        self.require_whole_file()?;
        self.advance();
        self.expect_or(TokenKind::Less, "expected '<' after 'dense_resource'")?;
        let name = self.parse_resource_key("resource")?;
        let resource = self.resource(&name);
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

    fn parse_resource_key(&mut self, section: &str) -> ParseResult<Cow<'a, [u8]>> {
        self.eat_keyword_or_string().ok_or_else(|| {
            self.error(format_args!(
                "expected identifier key for '{section}' entry"
            ))
        })
    }

    fn resource(&mut self, name: &[u8]) -> Resource {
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
            if p.resource(&key).define(p.ctx, alignment, bytes) {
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
        let ctx = self.ctx;
        let name = Attribute::string(ctx, group);
        let Resources {
            external,
            group_positions,
            ..
        } = &mut self.resources;
        let position = *group_positions.entry(name).or_insert_with(|| {
            external.push((name, Vec::new()));
            external.len() - 1
        });
        self.parse_list_until(TokenKind::RightBrace, "", |p| {
            let key = p.parse_resource_key("external_resources")?;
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
            p.resources.external[position]
                .1
                .extend([Attribute::string(ctx, key), value]);
            Ok(())
        })
    }

    /// The `external_resources` read so far, as the printer takes them: an array with one array for
    /// each group, which holds the group's name and then its keys and values in turn.
    pub(crate) fn external_resources(&self) -> Option<Attribute> {
        let groups = self
            .resources
            .external
            .iter()
            .filter(|(_, entries)| !entries.is_empty());
        let groups: Vec<_> = groups
            .map(|(name, entries)| Attribute::array(self.ctx, &[&[*name], &entries[..]].concat()))
            .collect();
        (!groups.is_empty()).then(|| Attribute::array(self.ctx, &groups))
    }
}
