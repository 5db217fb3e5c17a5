//! Makes an op without reading its form, if its line is an earlier op's but for the names of values.
//!
//! Invariant: a template is made only from a generic form or a plain format that ended with its line,
//! used no alias, and had each `%name` of the line as an operand.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::lines::Line;
use super::{OpParser, ParseResult, TokenKind, ValueName};
use crate::support::bytes::same;
use crate::{Attribute, BlockId, Ir, Location, NewOp, OpId, OpName, Type, Value};

/// Once the keys take more bytes than this, all templates are dropped.
const MOST_KEY_BYTES: usize = 512 << 10;

/// Ops of a name whose lines seldom repeat are not looked up for a while. Each name has a debt, which
/// every op raises by one, a hit lowers, and an op that can have no template raises by much.
const DEBTORS: usize = 256;
const HIT_REWARD: u16 = 4;
const PENALTY: u16 = 512;
const MOST_DEBT: u16 = 4096;
const FORGIVEN_DEBT: u16 = 32_768;

/// Its ranges are in the pools of [`Templates`].
#[derive(Clone)]
struct Template {
    hash: u64,
    name: OpName,
    /// Whether the name was written without its dialect.
    is_short: bool,
    /// Whether its ops are known to pass their checks.
    is_checked: bool,
    attributes: Attribute,
    key: Range<u32>,
    operands: Range<u32>,
    result_types: Range<u32>,
    properties: Range<u32>,
}

#[derive(Clone, Copy)]
struct Operand {
    /// Which of the line's names it has, and its number in that group.
    position: u32,
    number: u32,
    ty: Type,
}

#[derive(Default)]
struct Pools {
    keys: Vec<u8>,
    operands: Vec<Operand>,
    result_types: Vec<Type>,
    properties: Vec<Option<Attribute>>,
}

fn append<T>(pool: &mut Vec<T>, members: impl IntoIterator<Item = T>) -> Range<u32> {
    let start = pool.len() as u32;
    pool.extend(members);
    start..pool.len() as u32
}

#[inline]
fn part<'p, T>(pool: &'p [T], range: &Range<u32>) -> &'p [T] {
    &pool[range.start as usize..range.end as usize]
}

#[derive(Default)]
pub(super) struct Templates {
    hasher: RandomState,
    table: HashTable<Template>,
    pools: Pools,
    /// A few bits of each name, and its debt.
    debts: Vec<(u32, u16)>,
    line: Line,
    values: Vec<Value>,
    /// The offset and the number of each operand of the op that was last read in full.
    pub(super) written_operands: Vec<(u32, u32)>,
    /// Where that op's form ended.
    pub(super) form_end: usize,
}

impl Templates {
    /// Counts one more op of the name that `text` ends in. Gives its place among the debts, if it is
    /// worth looking up.
    #[inline]
    fn charge(&mut self, text: &[u8], length: usize) -> Option<usize> {
        let last = u64::from_le_bytes(*text.last_chunk()?) >> (8 * 8_usize.saturating_sub(length));
        let mark = ((last ^ length as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32;
        if self.debts.is_empty() {
            self.debts.resize(DEBTORS, (0, 0));
        }
        let place = (mark >> 24) as usize % DEBTORS;
        let (debtor, debt) = &mut self.debts[place];
        *debt = match *debt {
            _ if std::mem::replace(debtor, mark) != mark => 0,
            FORGIVEN_DEBT.. => MOST_DEBT - PENALTY,
            debt => debt + 1,
        };
        (*debt < MOST_DEBT).then_some(place)
    }

    /// Makes a template of `op`, whose line was scanned last, if the names there are just its operands.
    fn add(&mut self, ir: &Ir, op: OpId, hash: u64, is_short: bool) {
        let (names, written) = (&self.line.names, &self.written_operands);
        let position = |offset| names.binary_search_by_key(&offset, |name| name.0).ok();
        if [names.len(), written.len()] != [ir.operands(op).len(); 2]
            || written.iter().any(|name| position(name.0).is_none())
        {
            return;
        }
        if self.pools.keys.len() > MOST_KEY_BYTES {
            self.table.clear();
            self.pools = Pools::default();
        }
        let operands = written.iter().zip(ir.operands(op));
        let operands = operands.filter_map(|(&(offset, number), &value)| {
            Some(Operand {
                position: position(offset)? as u32,
                number,
                ty: ir.type_of(value),
            })
        });
        let result_types = ir.results(op).iter().map(|&value| ir.type_of(value));
        let template = Template {
            hash,
            name: ir.op_name(op),
            is_short,
            is_checked: ir
                .definition(op)
                .is_some_and(|found| found.passes_anywhere(ir, op)),
            attributes: ir.discardable_attributes(op),
            key: append(&mut self.pools.keys, self.line.key().iter().copied()),
            operands: append(&mut self.pools.operands, operands),
            result_types: append(&mut self.pools.result_types, result_types),
            properties: append(
                &mut self.pools.properties,
                ir.property_slots(op).iter().copied(),
            ),
        };
        self.table.insert_unique(hash, template, |other| other.hash);
    }
}

impl OpParser<'_> {
    /// Appends the op whose name is the current token to `block`: from a template, or else with `parse`.
    #[inline]
    pub(super) fn parse_or_copy(
        &mut self,
        block: BlockId,
        parse: fn(&mut Self, BlockId) -> ParseResult<OpId>,
    ) -> ParseResult<OpId> {
        let (text, token) = (self.source(), self.token());
        let (templates, length) = (&mut *self.templates, token.end - token.start);
        templates.written_operands.clear();
        let Some(debtor) = templates.charge(&text[..token.end], length) else {
            return parse(self, block);
        };
        let Some(end) = templates.line.scan(text, token.start) else {
            return parse(self, block);
        };
        let key = templates.line.key();
        let hash = templates.hasher.hash_one(key);
        let found = templates.table.find(hash, |template| {
            let is_in_default_dialect = || {
                let mnemonic = template
                    .name
                    .as_str(self.ir)
                    .strip_prefix(self.default_dialect);
                mnemonic.is_some_and(|mnemonic| mnemonic.len() == 1 + length)
            };
            same(part(&templates.pools.keys, &template.key), key)
                && (!template.is_short || is_in_default_dialect())
        });
        if let Some(template) = found.cloned() {
            let debt = &mut templates.debts[debtor].1;
            *debt = debt.saturating_sub(1 + HIT_REWARD);
            return self.instantiate(&template, end, block);
        }

        let alias_uses = self.aliases.uses;
        let op = parse(self, block)?;
        let (ir, is_generic) = (&*self.ir, token.kind == TokenKind::String);
        let is_plain = is_generic || ir.definition(op).is_some_and(|op| op.has_plain_format);
        if !is_plain || !ir.is_flat(op) {
            let debt = &mut self.templates.debts[debtor].1;
            *debt = debt.saturating_add(PENALTY);
        } else if (self.templates.form_end, self.form_alias_uses) == (end, alias_uses) {
            let is_short = !is_generic && ir.name(op).len() != length;
            self.templates.add(ir, op, hash, is_short);
        }
        Ok(op)
    }

    #[inline]
    fn instantiate(
        &mut self,
        template: &Template,
        end: usize,
        block: BlockId,
    ) -> ParseResult<OpId> {
        let offset = self.position();
        self.templates.values.clear();
        for index in template.operands.clone() {
            let operand = self.templates.pools.operands[index as usize];
            let (start, end) = self.templates.line.names[operand.position as usize];
            let written = ValueName {
                name: self.text_between(start as usize, end as usize),
                number: operand.number,
                offset: start,
            };
            let value = self.look_up(written, operand.ty)?;
            self.templates.values.push(value);
        }
        self.resume_at(end);
        let location = self.parse_optional_location()?;
        let Templates { pools, values, .. } = &*self.templates;
        let new = NewOp::new(template.name)
            .location(Location::from_offset(offset))
            .operands(values)
            .result_types(part(&pools.result_types, &template.result_types))
            .slots(part(&pools.properties, &template.properties))
            .discardable(template.attributes);
        let op = self.ir.create_last_op(block, &new);
        if template.is_checked {
            self.ir.note_checked(op);
        }
        if let Some(location) = location {
            self.locate_op(op, location);
        }
        Ok(op)
    }
}
