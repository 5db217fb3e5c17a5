//! Reads ops, regions and blocks.
//!
//! A value is a number. Each region takes the next numbers for all that its own blocks define, and
//! gives them back at its end. An isolated region starts again from 0.
//!
//! Invariant: ops are created in pre-order, so their ids order their uses as the format does.

use std::ops::Range;
use std::sync::Arc;

use hashbrown::HashMap;

use super::cursor::{Cursor, Read};
use super::entries::{Entries, PLAIN_SIZE};
use super::properties::Field;
use super::use_lists::UseLists;
use crate::bytecode::encoding::{has, section, version};
use crate::limits::MAX_NESTING;
use crate::support::stack::with_stack;
use crate::text::parse::op_name_fault;
use crate::{Attribute, BlockId, Ir, Location, NewOp, OpId, OpName, RegionId, Traits, Type, Value};

/// An entry of the table of op names, once it is used.
pub(super) struct Kind {
    pub(super) name: OpName,
    /// How its blob of properties is read, once one has been.
    pub(super) fields: Option<Vec<Field>>,
}

/// The region that is being read.
struct Scope<'s> {
    blocks: &'s [BlockId],
    /// Where the value with the number 0 is.
    base: usize,
    /// The places of the values that it has yet to define. The top level numbers none.
    undefined: Option<Range<usize>>,
    depth: usize,
}

/// Room for the parts of one op.
#[derive(Default)]
struct Parts {
    result_types: Vec<Type>,
    operands: Vec<Value>,
    successors: Vec<BlockId>,
    regions: Vec<RegionId>,
}

pub(super) struct OpReader<'a> {
    pub(super) entries: Entries<'a>,
    pub(super) ir: &'a mut Ir,
    pub(super) version: u32,
    pub(super) kinds: Vec<Option<Kind>>,
    pub(super) property_table: Vec<Cursor<'a>>,
    /// For the index of a dictionary, that of the properties which were merged into it.
    pub(super) merged: HashMap<u64, u64>,
    /// The properties of the op that is being read.
    pub(super) slots: Vec<Option<Attribute>>,
    /// The values of all open regions. One that is used before its definition is a placeholder.
    values: Vec<Option<Value>>,
    pub(super) use_lists: UseLists,
    /// How many more regions, blocks and values the section has bytes for.
    room: usize,
    deepest: usize,
    parts: Parts,
}

impl<'a> OpReader<'a> {
    pub(super) fn new(entries: Entries<'a>, ir: &'a mut Ir, version: u32, ops: Cursor<'_>) -> Self {
        Self {
            kinds: entries.names.ops.iter().map(|_| None).collect(),
            entries,
            ir,
            version,
            property_table: Vec::new(),
            merged: HashMap::new(),
            slots: Vec::new(),
            values: Vec::new(),
            use_lists: UseLists::default(),
            room: ops.rest().len(),
            deepest: 0,
            parts: Parts::default(),
        }
    }

    pub(super) fn read_top_level(mut self, mut from: Cursor<'a>) -> Read<BlockId> {
        let block = self.ir.create_block();
        let mut scope = Scope {
            blocks: &[],
            base: 0,
            undefined: None,
            depth: 0,
        };
        let start = from;
        self.read_block(&mut from, block, &mut scope)?;
        from.finish("the last op")?;
        if !self.ir.arguments(block).is_empty() {
            return Err(start.fault("the top level has block arguments"));
        }
        // The top-level module does not count, whether the file has it or not.
        if self.deepest > MAX_NESTING && !self.ir.is_one_module(block) {
            return Err(too_deep(&start));
        }
        self.use_lists.apply(self.ir)?;
        self.ir.set_source(Arc::new(self.entries.home()));
        Ok(block)
    }

    /// Takes room for `count` things that are made before their bytes are read.
    #[inline]
    fn claim(&mut self, count: u64, from: &Cursor<'_>) -> Read<usize> {
        let claimed = from.as_count(count)?;
        self.room = (self.room.checked_sub(claimed)).ok_or_else(|| from.too_many(count))?;
        Ok(claimed)
    }

    fn read_region(
        &mut self,
        from: &mut Cursor<'a>,
        region: RegionId,
        base: usize,
        depth: usize,
    ) -> Read {
        if depth > MAX_NESTING + 1 {
            return Err(too_deep(from));
        }
        self.deepest = self.deepest.max(depth);
        let count = self.claim(from.number()?, from)?;
        if count == 0 {
            return Ok(());
        }
        let blocks = (0..count).map(|_| self.ir.add_block(region, &[], Location::UNKNOWN));
        let blocks: smallvec::SmallVec<[BlockId; 4]> = blocks.collect();
        let (first, count) = (self.values.len(), self.claim(from.number()?, from)?);
        let header = *from;
        self.values.resize(first + count, None);
        let mut scope = Scope {
            blocks: &blocks,
            base,
            undefined: Some(first..first + count),
            depth,
        };
        for &block in &blocks {
            self.read_block(from, block, &mut scope)?;
        }
        if scope.undefined.is_some_and(|left| !left.is_empty()) {
            return Err(header.fault("the region defines fewer values than it declares"));
        }
        self.values.truncate(first);
        Ok(())
    }

    fn read_block(&mut self, from: &mut Cursor<'a>, block: BlockId, scope: &mut Scope<'_>) -> Read {
        let (count, has_arguments) = from.flagged()?;
        let count = from.as_count(count)?;
        if has_arguments {
            self.read_arguments(from, block, scope)?;
        }
        (0..count).try_for_each(|_| self.read_op(from, block, scope))
    }

    fn read_arguments(
        &mut self,
        from: &mut Cursor<'a>,
        block: BlockId,
        scope: &mut Scope<'_>,
    ) -> Read {
        for _ in 0..from.count()? {
            let (index, has_location) = match self.version {
                version::OPTIONAL_ARGUMENT_LOCATIONS.. => from.flagged()?,
                _ => (from.number()?, true),
            };
            let ty = self.entries.type_at(index, from)?;
            self.entries.expand(ty.extent(self.ir).size.into(), from)?;
            let location = match has_location {
                true => self.entries.location(from)?,
                false => Location::UNKNOWN,
            };
            let argument = self.ir.add_argument(block, ty, location);
            self.define(argument, scope, from)?;
        }
        if self.version >= version::USE_LIST_ORDERS && from.byte()? != 0 {
            self.use_lists.read(from, self.ir.arguments(block))?;
        }
        Ok(())
    }

    #[inline]
    fn define(&mut self, value: Value, scope: &mut Scope<'_>, from: &Cursor<'_>) -> Read {
        let Some(undefined) = &mut scope.undefined else {
            return Ok(());
        };
        let Some(place) = undefined.next() else {
            return Err(from.fault("the region defines more values than it declares"));
        };
        if let Some(placeholder) = self.values[place].replace(value) {
            self.ir.resolve_placeholder(placeholder, value);
            self.use_lists.note_disorder(value);
        }
        Ok(())
    }

    #[inline(always)]
    fn read_op(&mut self, from: &mut Cursor<'a>, block: BlockId, scope: &mut Scope<'_>) -> Read {
        let kind = from.index(self.kinds.len(), "op name")?;
        let name = match &self.kinds[kind] {
            Some(kind) => kind.name,
            None => self.resolve_name(kind, from)?,
        };
        let mask = from.byte()?;
        if mask & !known_parts(self.version) != 0 {
            return Err(from.fault("the op has a part that this version does not know"));
        }
        let location = self.entries.location(from)?;
        let discardable = self.read_attributes(from, kind, name, mask)?;
        self.read_values(from, mask, scope)?;
        self.read_successors(from, name, mask, scope)?;
        let orders = match mask & has::USE_LIST_ORDERS {
            0 => None,
            _ => Some(UseLists::read_orders(from, self.parts.result_types.len())?),
        };
        let mut is_isolated = false;
        self.parts.regions.clear();
        if mask & has::REGIONS != 0 {
            let count;
            (count, is_isolated) = from.flagged()?;
            for _ in 0..self.claim(count, from)? {
                self.parts.regions.push(self.ir.create_region());
            }
        }

        let new = NewOp::new(name)
            .location(location)
            .operands(&self.parts.operands)
            .result_types(&self.parts.result_types)
            .slots(&self.slots)
            .discardable(discardable)
            .regions(&self.parts.regions)
            .successors(&self.parts.successors);
        let op = self.ir.create_last_op(block, &new);
        for index in 0..self.parts.result_types.len() {
            self.define(self.ir.results(op)[index], scope, from)?;
        }
        if let Some(orders) = orders {
            self.use_lists.add(orders, self.ir.results(op));
        }
        if self.entries.has_large {
            self.count_expansion(op, from)?;
        }
        if !self.parts.regions.is_empty() {
            with_stack(|| self.read_regions(from, op, is_isolated, scope))?;
        }
        Ok(())
    }

    #[cold]
    fn resolve_name(&mut self, kind: usize, from: &Cursor<'_>) -> Read<OpName> {
        let (ctx, written) = (self.entries.ctx, &self.entries.names.ops[kind]);
        let bytes = match written.mnemonic {
            [] => written.dialect.to_vec(),
            mnemonic => [written.dialect, b".", mnemonic].concat(),
        };
        self.entries.expand(bytes.len() as u64, from)?;
        self.entries.has_large |= bytes.len() > PLAIN_SIZE;
        let text = str::from_utf8(&bytes);
        let text = text.map_err(|_| from.fault("operation name is not valid UTF-8"))?;
        let name = ctx.intern_op_name(text);
        if let Some(reason) = op_name_fault(ctx, name) {
            return Err(from.fault(format_args!("'{}': {reason}", text.escape_debug())));
        }
        self.kinds[kind] = Some(Kind { name, fields: None });
        Ok(name)
    }

    /// Reads the types of the results, and the operands.
    #[inline(always)]
    fn read_values(&mut self, from: &mut Cursor<'a>, mask: u8, scope: &Scope<'_>) -> Read {
        self.parts.result_types.clear();
        if mask & has::RESULTS != 0 {
            for _ in 0..from.count()? {
                self.parts.result_types.push(self.entries.ty(from)?);
            }
        }
        self.parts.operands.clear();
        if mask & has::OPERANDS != 0 {
            let visible = &mut self.values[scope.base..];
            for _ in 0..from.count()? {
                let value = &mut visible[from.index(visible.len(), "value")?];
                let value = value.get_or_insert_with(|| self.ir.create_placeholder(Type::NONE));
                self.parts.operands.push(*value);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn read_successors(
        &mut self,
        from: &mut Cursor<'a>,
        name: OpName,
        mask: u8,
        scope: &Scope<'_>,
    ) -> Read {
        self.parts.successors.clear();
        if mask & has::SUCCESSORS == 0 {
            return Ok(());
        }
        let info = self.entries.ctx.op_info(name);
        if info.definition.is_some() && !info.traits.contains(Traits::TERMINATOR) {
            return Err(from.fault("successors in non-terminator"));
        }
        for _ in 0..from.count()? {
            let index = from.index(scope.blocks.len(), "successor")?;
            self.parts.successors.push(scope.blocks[index]);
        }
        Ok(())
    }

    fn read_regions(
        &mut self,
        from: &mut Cursor<'a>,
        op: OpId,
        is_isolated: bool,
        outer: &Scope<'_>,
    ) -> Read {
        let base = if is_isolated {
            self.values.len()
        } else {
            outer.base
        };
        let has_section = is_isolated && self.version >= version::REGION_SECTIONS;
        let mut read_all = |from: &mut Cursor<'a>| {
            (0..self.ir.regions(op).len()).try_for_each(|index| {
                self.read_region(from, self.ir.regions(op)[index], base, outer.depth + 1)
            })
        };
        if !has_section {
            return read_all(from);
        }
        let (id, mut contents) = from.section()?;
        if id != section::OPS {
            return Err(contents.fault("expected a section of regions"));
        }
        read_all(&mut contents)?;
        contents.finish("the last region")
    }

    /// Counts the text of all that the op refers to.
    #[cold]
    fn count_expansion(&mut self, op: OpId, from: &Cursor<'_>) -> Read {
        let ir = &*self.ir;
        let properties = ir.property_slots(op).iter().flatten().copied();
        let attributes = properties.chain([ir.discardable_attributes(op)]);
        let values = ir.operands(op).iter().chain(ir.results(op));
        let types = values.map(|&value| ir.type_of(value).extent(ir));
        let extents = attributes.map(|value| value.extent(ir)).chain(types);
        let mut sizes =
            (extents.map(|extent| extent.size.into())).chain([ir.name(op).len() as u64]);
        sizes.try_for_each(|size| self.entries.expand(size, from))
    }
}

#[inline]
fn known_parts(version: u32) -> u8 {
    let next = match version {
        version::PROPERTIES.. => has::PROPERTIES << 1,
        version::USE_LIST_ORDERS.. => has::PROPERTIES,
        _ => has::USE_LIST_ORDERS,
    };
    next - 1
}

#[cold]
fn too_deep(from: &Cursor<'_>) -> super::cursor::Fault {
    from.fault(format_args!(
        "regions nest deeper than the limit of {MAX_NESTING} levels"
    ))
}
