//! Reads the free text of an unregistered or `opaque` type or attribute as a [`Body`].
//!
//! Invariant: an alias and its value written out give the same body, and a body that mentions
//! neither an alias nor anything to bind is the text as it was written.

use std::borrow::Cow;
use std::ops::Range;

use super::mentions::{Mention, MentionKind, mentions};
use super::{ParseResult, Parser, scan_body};
use crate::core::attributes::{Binding, Body};
use crate::core::item::Item;
use crate::text::print::Printer;

/// A body that is not interned yet.
pub(crate) struct ParsedBody<'a> {
    text: Cow<'a, [u8]>,
    bindings: Vec<Binding>,
}

impl ParsedBody<'_> {
    pub(crate) fn get(&self) -> Body<'_> {
        Body {
            text: &self.text,
            bindings: &self.bindings,
        }
    }

    /// The same body after the word `mnemonic`.
    pub(super) fn after(mut self, mnemonic: &str) -> Self {
        self.text = [mnemonic.as_bytes(), &self.text].concat().into();
        for Binding { range, .. } in &mut self.bindings {
            *range = range.start + mnemonic.len()..range.end + mnemonic.len();
        }
        self
    }
}

impl Body<'_> {
    /// Whether it can follow the mnemonic of an `opaque` item, and reads back as it is.
    pub(crate) fn reads_back(self) -> bool {
        let is_enclosed = |text: &[u8]| scan_body(text, 0) == Ok(text.len());
        let is_whole = match self.text.first() {
            None => true,
            Some(b'<') => is_enclosed(self.text),
            Some(first) => {
                !(first.is_ascii_alphanumeric() || b"_$.".contains(first))
                    && is_enclosed(&[b"<", self.text, b">"].concat())
            }
        };
        // Only the parser can bind, so a text from Rust may hold nothing that needs it.
        let needs_binding = |mention: Mention| {
            matches!(mention.kind, MentionKind::Resource | MentionKind::Attribute)
        };
        is_whole
            && memchr::memmem::find(self.text, b"\r\n").is_none()
            && (!self.bindings.is_empty() || !mentions(self.text).any(needs_binding))
    }
}

impl<'a> Parser<'a> {
    /// Reads the text in `range`, and moves nowhere.
    #[inline]
    pub(super) fn parse_free_text(&mut self, range: Range<usize>) -> ParseResult<ParsedBody<'a>> {
        let text = &self.bytes[range.clone()];
        if text.contains(&b'\r') || mentions(text).any(|found| found.kind != MentionKind::Symbol) {
            let place = self.checkpoint();
            let body = self.rewrite_free_text(range);
            self.rewind(place);
            return body;
        }
        Ok(ParsedBody {
            text: text.into(),
            bindings: Vec::new(),
        })
    }

    fn rewrite_free_text(&mut self, range: Range<usize>) -> ParseResult<ParsedBody<'a>> {
        let (bytes, mut copied) = (self.bytes, range.start);
        let mut writer = Printer::for_body(self.ctx);
        for Mention { kind, range: found } in mentions(&bytes[range.clone()]) {
            let (start, end) = (range.start + found.start, range.start + found.end);
            // The mention lies in an attribute that has been read as a whole.
            if start < copied {
                continue;
            }
            write_without_carriage_returns(&mut writer, &bytes[copied..start]);
            copied = match kind {
                MentionKind::Symbol => start,
                MentionKind::Alias { in_location } => {
                    match self.alias_in_body(start..end)? {
                        Some(value) => write_value(&mut writer, value, in_location),
                        None => writer.write_bytes(&bytes[start..end]),
                    }
                    end
                }
                MentionKind::Resource => {
                    self.resume_at(start);
                    writer.print_resource_name(self.parse_resource()?);
                    end
                }
                MentionKind::Attribute => {
                    self.resume_at(start);
                    let value = self.looking_ahead(Self::parse_attribute)?;
                    write_value(&mut writer, Item::Attribute(value), false);
                    self.previous_end.min(range.end)
                }
            };
        }
        write_without_carriage_returns(&mut writer, &bytes[copied..range.end]);
        let (text, bindings) = writer.into_body();
        // What aliases stand for may nest too deeply in all.
        let enclosed = [b"<", &text[..], b" >"].concat();
        scan_body(&enclosed, 0).map_err(|(_, message)| self.error_at(range.start, message))?;
        Ok(ParsedBody {
            text: text.into(),
            bindings,
        })
    }
}

fn write_without_carriage_returns(writer: &mut Printer<'_>, text: &[u8]) {
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        match line.iter().rposition(|byte| !b"\r\n".contains(byte)) {
            _ if !line.ends_with(b"\r\n") => writer.write_bytes(line),
            last => {
                writer.write_bytes(&line[..last.map_or(0, |last| last + 1)]);
                writer.write("\n");
            }
        }
    }
}

/// Writes the value of an alias so that it reads, in that place, as the alias did.
fn write_value(writer: &mut Printer<'_>, value: Item, in_location: bool) {
    let (ctx, before) = (writer.context(), writer.written());
    let follows_arrow = before.trim_ascii_end().ends_with(b"->");
    let follows_word = match before {
        // The `x` that ends the dimensions of a shape.
        [.., size, b'x'] if !size.is_ascii_alphabetic() && matches!(value, Item::Type(_)) => false,
        [.., last] => last.is_ascii_alphanumeric() || b"_$.-".contains(last),
        [] => false,
    };
    writer.write(if follows_word { " " } else { "" });
    match value {
        Item::Type(ty) if follows_arrow => writer.print_result_types([ty]),
        Item::Type(ty) => writer.print_type(ty),
        Item::Attribute(location) if in_location && location.as_location(ctx).is_some() => {
            writer.print_nested_location(location);
        }
        Item::Attribute(attribute) => writer.print_attribute(attribute),
    }
}
