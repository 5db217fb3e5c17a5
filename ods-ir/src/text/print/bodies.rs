//! Prints the body of an unregistered or `opaque` item, and writes a new one for the parser.
//!
//! Invariant: a range that is bound prints as this file names its value, and the rest as it is.

use super::Printer;
use crate::core::attributes::{Binding, Body, Bound};
use crate::{Attribute, AttributeKind, Context};

impl<'a> Printer<'a> {
    /// A printer whose text becomes a body. It has no aliases, and notes what needs binding.
    pub(crate) fn for_body(ctx: &'a Context) -> Self {
        Self {
            bindings: Some(Vec::new()),
            ..Self::in_memory(ctx)
        }
    }

    /// The text of the body so far.
    pub(crate) fn written(&self) -> &[u8] {
        &self.buffer
    }

    /// A bound attribute may print as an alias, so it is set apart from what would lengthen that.
    pub(crate) fn into_body(self) -> (Vec<u8>, Vec<Binding>) {
        let mut bindings = self.bindings.unwrap_or_default();
        let (mut text, mut copied) = (Vec::new(), 0);
        let lengthens = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$.-<".contains(byte);
        for Binding { range, .. } in &mut bindings {
            text.extend_from_slice(&self.buffer[copied..range.end]);
            copied = range.end;
            *range = text.len() - range.len()..text.len();
            text.extend(
                self.buffer
                    .get(copied)
                    .filter(|byte| lengthens(byte))
                    .map(|_| b' '),
            );
        }
        text.extend_from_slice(&self.buffer[copied..]);
        (text, bindings)
    }

    /// Runs `print`, and binds its text to `value` if a body is being written.
    pub(super) fn bind(&mut self, value: Bound, print: impl FnOnce(&mut Self)) {
        let (start, mut bindings) = (self.buffer.len(), self.bindings.take());
        print(self);
        if let Some(bindings) = &mut bindings {
            let range = start..self.buffer.len();
            bindings.push(Binding { range, value });
        }
        self.bindings = bindings;
    }

    /// Prints `body` from the offset `from` on, before which nothing is bound.
    pub(crate) fn print_body(&mut self, body: Body<'_>, mut from: usize) {
        if self.is_collecting() {
            self.aliases.avoid_names_in(body);
        }
        for Binding { range, value } in body.bindings {
            self.write_bytes(&body.text[from..range.start]);
            match *value {
                Bound::Resource(resource) => self.print_resource_name(resource),
                Bound::Attribute(attribute) => self.print_attribute(attribute),
            }
            from = range.end;
        }
        self.write_bytes(&body.text[from..]);
    }

    /// Prints what follows `#name` in the text of a dialect's attribute.
    pub(crate) fn print_named_body(&mut self, name: &str, attribute: Attribute) {
        let mnemonic = name.split_once('.').map_or("", |(_, mnemonic)| mnemonic);
        let is_bracketed = mnemonic.is_empty();
        self.write(if is_bracketed { "<" } else { "" });
        match attribute.kind(self.ctx) {
            AttributeKind::Opaque { opaque, .. } => {
                self.print_body(opaque.body.get(), mnemonic.len());
            }
            AttributeKind::Dialect(parametric) => {
                self.write(if is_bracketed {
                    parametric.mnemonic()
                } else {
                    ""
                });
                parametric
                    .definition
                    .write(self, &parametric.parameters, false);
            }
            _ => {}
        }
        self.write(if is_bracketed { ">" } else { "" });
    }
}
