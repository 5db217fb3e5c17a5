//! Gathers the parts of an op while it is read, and creates the op from them.
//!
//! Invariant: an attribute that a registered op declares ends up in its property slot, wherever
//! it was written. The buffers are reused, so an op costs no allocation.

use super::{OpParser, ParseError, ParseResult, ParsedLocation, TokenKind};
use crate::core::definition::NO_OP;
use crate::engine::Accepts;
use crate::support::suggest::closest;
use crate::{
    Attribute, BlockId, Context, Identifier, Location, NamedAttribute, NewOp, OpId, OpName,
    RegionId, Type, Value,
};

/// The parts of an op that has not been created yet.
#[derive(Debug)]
pub(crate) struct PendingOp {
    pub(crate) name: OpName,
    /// Where the op's name is written.
    pub(crate) offset: u32,
    pub(crate) operands: Vec<Value>,
    pub(crate) result_types: Vec<Type>,
    /// One slot for each declared property. An unregistered op has one if it has a `<...>`.
    pub(crate) properties: Vec<Option<Attribute>>,
    /// The discardable attributes, in any order.
    pub(crate) attributes: Vec<NamedAttribute>,
    pub(crate) regions: Vec<RegionId>,
    pub(crate) successors: Vec<BlockId>,
    /// With `None` the op is located at its name. A trailing `loc(...)` overrides either.
    pub(crate) location: Option<ParsedLocation>,
    /// Ops that get this op's final location.
    pub(crate) shares_location: Vec<OpId>,
}

/// The property that older files call `name`.
pub(crate) fn current_property_name(name: &str) -> Option<&'static str> {
    match name {
        "operand_segment_sizes" => Some("operandSegmentSizes"),
        "result_segment_sizes" => Some("resultSegmentSizes"),
        _ => None,
    }
}

/// The slot in which ops named `op` keep the attribute `name`, if that is a property of theirs.
#[inline]
pub(crate) fn property_slot(ctx: &Context, op: OpName, name: Identifier) -> Option<usize> {
    let names = &ctx.op_info(op).property_names;
    if names.is_empty() {
        return None;
    }
    names.iter().position(|&slot| slot == name).or_else(|| {
        let current = current_property_name(name.as_str(ctx))?;
        names.iter().position(|slot| slot.as_str(ctx) == current)
    })
}

impl OpParser<'_> {
    /// An op named `name`, written at `offset`, with empty property slots and nothing else.
    pub(crate) fn take_pending(&mut self, name: OpName, offset: u32) -> Box<PendingOp> {
        let mut pending = self.spare_ops.pop().unwrap_or_else(|| {
            Box::new(PendingOp {
                name,
                offset,
                operands: Vec::new(),
                result_types: Vec::new(),
                properties: Vec::new(),
                attributes: Vec::new(),
                regions: Vec::new(),
                successors: Vec::new(),
                location: None,
                shares_location: Vec::new(),
            })
        });
        (pending.name, pending.offset) = (name, offset);
        let slots = self.context().op_info(name).property_names.len();
        pending.properties.resize(slots, None);
        pending
    }

    fn recycle(&mut self, mut pending: Box<PendingOp>) {
        pending.operands.clear();
        pending.result_types.clear();
        pending.properties.clear();
        pending.attributes.clear();
        pending.regions.clear();
        pending.successors.clear();
        pending.location = None;
        pending.shares_location.clear();
        self.spare_ops.push(pending);
    }

    /// Reads the op's trailing location, and creates it at the end of `block`.
    pub(super) fn finish_op(
        &mut self,
        mut pending: Box<PendingOp>,
        block: BlockId,
    ) -> ParseResult<OpId> {
        (self.templates.form_end, self.form_alias_uses) = (self.previous_end, self.aliases.uses);
        let location = self.parse_optional_location()?.or(pending.location);
        let attributes = self.discardable_attributes(&mut pending)?;
        let new = NewOp::new(pending.name)
            .location(Location::from_offset(pending.offset))
            .operands(&pending.operands)
            .result_types(&pending.result_types)
            .slots(&pending.properties)
            .discardable(attributes)
            .regions(&pending.regions)
            .successors(&pending.successors);
        let op = self.ir.create_last_op(block, &new);
        if let Some(location) = location {
            self.locate_op(op, location);
        }
        for &other in &pending.shares_location {
            self.copy_location(op, other);
        }
        self.recycle(pending);
        Ok(op)
    }

    fn discardable_attributes(&mut self, pending: &mut PendingOp) -> ParseResult<Attribute> {
        if pending.attributes.is_empty() {
            return Ok(Attribute::EMPTY_DICTIONARY);
        }
        let ctx = self.context();
        let entries = &mut pending.attributes;
        entries.sort_unstable_by_key(|entry| entry.name.as_bytes(ctx));
        if let Some(pair) = entries.windows(2).find(|pair| pair[0].name == pair[1].name) {
            return Err(self.repeated_attribute(pending.offset, pair[0].name));
        }
        Ok(Attribute::sorted_dictionary(ctx, entries))
    }

    fn repeated_attribute(&self, offset: u32, name: Identifier) -> ParseError {
        let name = name.as_str(self.context());
        let message = format!("attribute '{name}' occurs more than once in the attribute list");
        self.fail(offset, message)
    }

    /// Stores `entry` in its property slot, or as a discardable attribute if it has none.
    ///
    /// A value of the wrong kind is stored too: the verifier names the constraint that it breaks.
    pub(crate) fn add_attribute(
        &mut self,
        pending: &mut PendingOp,
        entry: NamedAttribute,
    ) -> ParseResult {
        match property_slot(self.context(), pending.name, entry.name) {
            None => pending.attributes.push(entry),
            Some(slot) => {
                let earlier = pending.properties[slot].replace(entry.value);
                if earlier.is_some_and(|earlier| earlier != entry.value) {
                    return Err(self.repeated_attribute(pending.offset, entry.name));
                }
            }
        }
        Ok(())
    }

    /// Reads `{name = value, ...}`, if it is next, through [`Self::add_attribute`].
    pub(crate) fn parse_attribute_dictionary(&mut self, pending: &mut PendingOp) -> ParseResult {
        if self.at(TokenKind::LeftBrace) {
            self.with_entries(|parser, entries| {
                entries
                    .iter()
                    .try_for_each(|&entry| parser.add_attribute(pending, entry))
            })?;
        }
        Ok(())
    }

    fn with_entries(
        &mut self,
        then: impl FnOnce(&mut Self, &[NamedAttribute]) -> ParseResult,
    ) -> ParseResult {
        let mut entries = std::mem::take(&mut self.spare_entries);
        entries.clear();
        self.parse_dictionary_entries(&mut entries)?;
        then(self, &entries)?;
        self.spare_entries = entries;
        Ok(())
    }

    /// Reads `<{name = value, ...}>`, if it is next.
    pub(crate) fn parse_properties(&mut self, pending: &mut PendingOp) -> ParseResult {
        if !self.eat(TokenKind::Less) {
            return Ok(());
        }
        let ctx = self.context();
        if ctx.op_info(pending.name).definition.is_none() {
            pending.properties.push(Some(self.parse_attribute()?));
        } else if self.at(TokenKind::LeftBrace) {
            self.with_entries(|parser, entries| parser.store_properties(pending, entries))?;
        } else {
            let written = self.parse_attribute()?;
            let Some(entries) = written.as_dictionary(ctx) else {
                let reason = "expected DictionaryAttr to set properties";
                return Err(self.invalid_properties(pending, written, reason));
            };
            self.store_properties(pending, entries)?;
        }
        self.expect_or(TokenKind::Greater, "expected '>' to close properties")
    }

    fn store_properties(
        &mut self,
        pending: &mut PendingOp,
        entries: &[NamedAttribute],
    ) -> ParseResult {
        let ctx = self.context();
        let definition = ctx
            .op_info(pending.name)
            .definition
            .as_deref()
            .unwrap_or(&NO_OP);
        let declared = &definition.properties;
        if declared.is_empty() {
            let all = entries.iter().map(|entry| (entry.name, entry.value));
            let reason = "this operation does not support properties";
            return Err(self.invalid_properties(pending, Attribute::dictionary(ctx, all), reason));
        }
        for &entry in entries {
            let name = || entry.name.as_str(ctx);
            let reason = match property_slot(self.context(), pending.name, entry.name) {
                Some(slot)
                    if declared[slot]
                        .storage
                        .accepts(&definition.env(ctx), entry.value) =>
                {
                    self.add_attribute(pending, entry)?;
                    continue;
                }
                Some(_) => {
                    let (name, value) = (name(), entry.value.display(ctx));
                    format!("Invalid attribute `{name}` in property conversion: {value}")
                }
                None => match closest(name(), declared.iter().map(|property| &*property.name)) {
                    Some(near) => format!("unknown property `{}`; did you mean `{near}`?", name()),
                    None => format!("unknown property `{}`", name()),
                },
            };
            let all = entries.iter().map(|entry| (entry.name, entry.value));
            return Err(self.invalid_properties(pending, Attribute::dictionary(ctx, all), &reason));
        }
        Ok(())
    }

    fn invalid_properties(
        &self,
        pending: &PendingOp,
        written: Attribute,
        reason: &str,
    ) -> ParseError {
        let ctx = self.context();
        let (written, name) = (written.display(ctx), pending.name.as_str(ctx));
        let message = format!("invalid properties {written} for op {name}: {reason}");
        self.fail(pending.offset, message)
    }
}
