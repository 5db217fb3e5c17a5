//! Binds `%value` and `^block` names while a file is read.
//!
//! Invariant: a value used before its definition is a placeholder until the whole file has been
//! read, so an op that is still being parsed never holds a stale operand.

use hashbrown::HashMap;

use super::value_table::{Definition, Key, ValueTable};
use super::{OpParser, ParseError, ParseResult, TokenKind};
use crate::{BlockId, Type, Value};

/// A value as it is written, such as `%x#1`, before it is looked up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueName<'a> {
    /// The name with its `%`.
    pub(crate) name: &'a str,
    pub(crate) number: u32,
    pub(crate) offset: u32,
}

#[derive(PartialEq, Eq, Hash)]
struct ForwardKey<'a> {
    name: &'a str,
    number: u32,
    namespace: u32,
}

struct ForwardUse {
    placeholder: Value,
    offset: u32,
}

struct BlockName {
    block: BlockId,
    offset: u32,
    defined: bool,
}

/// The definitions that a name can refer to: those since the innermost isolated region began.
#[derive(Clone, Copy, Default)]
struct Namespace {
    id: u32,
    first_definition: u32,
}

/// What to restore when a region ends.
pub(super) struct OuterScope<'a> {
    definitions: usize,
    namespace: Namespace,
    blocks: HashMap<&'a str, BlockName>,
}

#[derive(Default)]
pub(super) struct Scopes<'a> {
    values: ValueTable,
    namespace: Namespace,
    namespaces: u32,
    blocks: HashMap<&'a str, BlockName>,
    forward: HashMap<ForwardKey<'a>, ForwardUse>,
    replacements: Vec<(Value, Value)>,
}

impl<'a> Scopes<'a> {
    #[inline(always)]
    fn find(&self, text: &[u8], key: &Key) -> Option<&Definition> {
        self.values.find(text, key, self.namespace.first_definition)
    }

    fn forward_key(&self, name: &'a str, number: u32) -> ForwardKey<'a> {
        let namespace = self.namespace.id;
        ForwardKey {
            name,
            number,
            namespace,
        }
    }

    /// Where a visible value of this name is defined.
    pub(super) fn definition_offset(&self, text: &[u8], written: &ValueName<'_>) -> Option<u32> {
        Some(self.find(text, &self.values.key(text, written))?.key.offset)
    }

    /// Whether no value's name is defined or awaited, so that none can matter to what follows.
    pub(super) fn has_no_values(&self) -> bool {
        self.values.len() == 0 && self.forward.is_empty()
    }

    pub(super) fn enter(&mut self, isolated: bool) -> OuterScope<'a> {
        let outer = OuterScope {
            definitions: self.values.len(),
            namespace: self.namespace,
            blocks: std::mem::take(&mut self.blocks),
        };
        if isolated {
            self.namespaces += 1;
            self.namespace = Namespace {
                id: self.namespaces,
                first_definition: self.values.len() as u32,
            };
        }
        outer
    }
}

impl<'a> super::Parser<'a> {
    /// Reads `%name` or `%name#number`.
    #[inline]
    pub(crate) fn parse_value_name(&mut self) -> ParseResult<ValueName<'a>> {
        let mut value = self.parse_defined_name()?;
        // After a space, `#name` is an attribute that follows the value.
        if self.at(TokenKind::HashIdentifier)
            && (self.offset() == value.offset as usize + value.name.len()
                || self.text()[1..].starts_with(|first: char| first.is_ascii_digit()))
        {
            value.number = self.text()[1..]
                .parse()
                .map_err(|_| self.error("invalid SSA value result number"))?;
            self.advance();
        }
        Ok(value)
    }

    /// Reads the `%name` of a definition, which has no result number.
    #[inline(always)]
    pub(crate) fn parse_defined_name(&mut self) -> ParseResult<ValueName<'a>> {
        if !self.at(TokenKind::PercentIdentifier) {
            return Err(self.expected("expected SSA operand"));
        }
        let (name, offset) = (self.text(), self.offset() as u32);
        self.advance();
        Ok(ValueName {
            name,
            number: 0,
            offset,
        })
    }
}

impl<'a> OpParser<'a> {
    /// The value that `written` names, which must have the type `ty`.
    pub(crate) fn resolve(&mut self, written: ValueName<'a>, ty: Type) -> ParseResult<Value> {
        self.templates
            .written_operands
            .push((written.offset, written.number));
        self.look_up(written, ty)
    }

    /// [`Self::resolve`], for an op that will not become a template.
    #[inline(always)]
    pub(super) fn look_up(&mut self, written: ValueName<'a>, ty: Type) -> ParseResult<Value> {
        let key = self.scopes.values.key(self.source(), &written);
        let (value, earlier) = match self.scopes.find(self.source(), &key) {
            Some(group) if written.number < group.count => {
                (group.first.later(written.number), group.key.offset)
            }
            Some(_) => return Err(self.fail(written.offset, "reference to invalid result number")),
            None => self.forward_use(written, ty),
        };
        match self.ir.type_of(value) {
            actual if actual == ty => Ok(value),
            actual => Err(self.wrong_type(written, ty, actual, earlier)),
        }
    }

    #[cold]
    fn wrong_type(
        &self,
        written: ValueName<'a>,
        ty: Type,
        actual: Type,
        earlier: u32,
    ) -> ParseError {
        let ValueName { name, offset, .. } = written;
        let (ty, actual) = (ty.display(self.ir), actual.display(self.ir));
        let message = format!(
            "use of value '{name}' expects different type than prior uses: '{ty}' vs '{actual}'"
        );
        self.fail_with_note(offset, message, earlier, "prior use here")
    }

    #[cold]
    fn forward_use(&mut self, written: ValueName<'a>, ty: Type) -> (Value, u32) {
        let (scopes, ir) = (&mut self.scopes, &mut *self.ir);
        let key = scopes.forward_key(written.name, written.number);
        let first = scopes.forward.entry(key).or_insert_with(|| ForwardUse {
            placeholder: ir.create_placeholder(ty),
            offset: written.offset,
        });
        (first.placeholder, first.offset)
    }

    /// Gives the `count` values from `first` on the name `written`, until the current region ends.
    pub(super) fn define(
        &mut self,
        written: ValueName<'a>,
        first: Value,
        count: u32,
    ) -> ParseResult {
        let ValueName { name, offset, .. } = written;
        let key = self.scopes.values.key(self.source(), &written);
        if let Some(earlier) = self.scopes.find(self.source(), &key) {
            let message = format!("redefinition of SSA value '{name}'");
            let note = "previously defined here";
            return Err(self.fail_with_note(offset, message, earlier.key.offset, note));
        }
        self.scopes.values.push(key, first, count);
        if self.ir.keeps_value_names {
            self.ir.written_names.insert(first, &name[1..]);
        }
        if !self.scopes.forward.is_empty() {
            for number in 0..count {
                let value = first.later(number);
                self.settle_forward_use(ValueName { number, ..written }, value)?;
            }
        }
        Ok(())
    }

    fn settle_forward_use(&mut self, written: ValueName<'a>, value: Value) -> ParseResult {
        let ValueName {
            name,
            number,
            offset,
        } = written;
        let key = self.scopes.forward_key(name, number);
        let Some(used) = self.scopes.forward.remove(&key) else {
            return Ok(());
        };
        let (defined, expected) = (self.ir.type_of(value), self.ir.type_of(used.placeholder));
        if defined != expected {
            let (defined, expected) = (defined.display(self.ir), expected.display(self.ir));
            let message = format!("definition of SSA value '{name}#{number}' has type '{defined}'");
            let note = format!("previously used here with type '{expected}'");
            return Err(self.fail_with_note(offset, message, used.offset, note));
        }
        self.scopes.replacements.push((used.placeholder, value));
        Ok(())
    }

    /// Replaces every placeholder with its definition, at the end of the file.
    pub(super) fn finish_values(&mut self) -> ParseResult {
        if let Some(offset) = self.scopes.forward.values().map(|used| used.offset).min() {
            return Err(self.fail(offset, "use of undeclared SSA value name"));
        }
        for (placeholder, value) in std::mem::take(&mut self.scopes.replacements) {
            self.ir.resolve_placeholder(placeholder, value);
        }
        Ok(())
    }

    /// Reads `^name`, a block of the current region that may be defined later.
    pub(crate) fn parse_successor(&mut self) -> ParseResult<BlockId> {
        if !self.at(TokenKind::CaretIdentifier) {
            return Err(self.expected("expected block name"));
        }
        let (name, offset) = (self.text(), self.position());
        self.advance();
        let entry = self.scopes.blocks.entry(name).or_insert_with(|| BlockName {
            block: self.ir.create_block(),
            offset,
            defined: false,
        });
        Ok(entry.block)
    }

    /// Reads the `^name` that starts a block.
    pub(super) fn parse_block_name(&mut self) -> ParseResult<BlockId> {
        let (name, offset) = (self.text(), self.position());
        let block = self.parse_successor()?;
        let entry = BlockName {
            block,
            offset,
            defined: true,
        };
        match self.scopes.blocks.insert(name, entry) {
            Some(earlier) if earlier.defined => {
                Err(self.fail(offset, format!("redefinition of block '{name}'")))
            }
            _ => Ok(block),
        }
    }

    /// Forgets the names of the region that ends here.
    pub(super) fn leave_scope(&mut self, outer: OuterScope<'a>) -> ParseResult {
        let scopes = &mut self.scopes;
        scopes.values.truncate(outer.definitions);
        scopes.namespace = outer.namespace;
        let blocks = std::mem::replace(&mut scopes.blocks, outer.blocks);
        let undefined = blocks.values().filter(|name| !name.defined);
        match undefined.map(|name| name.offset).min() {
            Some(offset) => Err(self.fail(offset, "reference to an undefined block")),
            None => Ok(()),
        }
    }
}
