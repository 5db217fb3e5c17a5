//! Reads a finished op, or the parameters of a type or attribute, by field.
//!
//! Invariant: reading never panics, whatever the op holds. Inside an item of an `each`, the item's
//! list fields show only the item's share.

use std::borrow::Cow;
use std::ops::Range;

use ods_program::{Arity, Count, Field, Layout, Position, Share, Side, ranges, tail_range};
use smallvec::SmallVec;

use crate::core::definition::{NO_OP, ParametricDefinition};
use crate::core::links::Env;
use crate::engine::eval::constraints::{member, member_count};
use crate::engine::eval::literal::Build;
use crate::engine::eval::terms::{EvaluateCount, Fields, Stuck, Types, push_types};
use crate::{Attribute, BlockId, Context, Ir, NamedAttribute, OpId, RegionId, Type, Value};

/// The list fields that a kind of item draws from.
pub(crate) type Lists<'l> = &'l [(Field, Share)];

#[derive(Clone)]
pub(crate) struct View<'v> {
    pub(crate) env: Env<'v>,
    /// `None` for the parameters of a type or attribute.
    op: Option<(&'v Ir, OpId)>,
    pub(crate) layout: &'v Layout,
    operands: &'v [Value],
    results: &'v [Value],
    /// The properties or parameters.
    slots: &'v [Option<Attribute>],
    /// The default of each slot, where the context has it ready.
    defaults: &'v [Option<Attribute>],
    /// The current item's share of each of its lists.
    item: Vec<(Field, Range<usize>)>,
    /// How many items there are of its kind.
    items: usize,
    /// Whether locations are being printed, so that a form must not drop one.
    pub(crate) shows_locations: bool,
}

pub(crate) type Entries = SmallVec<[NamedAttribute; 8]>;

impl<'v> View<'v> {
    // Inlined, each caller reads only the parts of the op that it needs.
    #[inline(always)]
    pub(crate) fn of_op(ir: &'v Ir, op: OpId) -> Self {
        let info = ir.op_info(ir.op_name(op));
        let definition = info.definition.as_deref().unwrap_or(&NO_OP);
        Self {
            env: definition.env(ir),
            op: Some((ir, op)),
            layout: &definition.layout,
            operands: ir.operands(op),
            results: ir.results(op),
            slots: ir.property_slots(op),
            defaults: &info.property_defaults,
            item: Vec::new(),
            items: 0,
            shows_locations: false,
        }
    }

    pub(crate) fn of_parameters(
        ctx: &'v Context,
        definition: &'v ParametricDefinition,
        parameters: &'v [Option<Attribute>],
    ) -> Self {
        Self {
            env: definition.env(ctx),
            op: None,
            operands: &[],
            results: &[],
            slots: parameters,
            defaults: &[],
            layout: &definition.layout,
            item: Vec::new(),
            items: 0,
            shows_locations: false,
        }
    }

    #[inline]
    pub(crate) fn ctx(&self) -> &'v Context {
        self.env.ctx
    }

    /// The op. The checker allows what calls this only in an op's form.
    #[inline]
    pub(crate) fn op(&self) -> (&'v Ir, OpId) {
        self.op
            .expect("only an op has values, regions and successors")
    }

    #[inline]
    fn share(&self, field: Field) -> Option<Range<usize>> {
        let found = self.item.iter().find(|(list, _)| *list == field);
        found.map(|(_, range)| range.clone())
    }

    #[inline]
    fn narrow<T>(&self, field: Field, all: &'v [T]) -> &'v [T] {
        self.share(field)
            .map_or(all, |range| all.get(range).unwrap_or_default())
    }

    #[inline]
    pub(crate) fn side(&self, side: Side) -> &'v [Value] {
        match side {
            Side::Operands => self.operands,
            Side::Results => self.results,
        }
    }

    /// The sizes that an attribute stores; none if it is absent or is not `array<i32>`.
    pub(crate) fn sizes(&self, attribute: usize) -> &'v [i32] {
        let sizes = self
            .stored(attribute)
            .and_then(|sizes| sizes.as_i32_array(self.ctx()));
        sizes.unwrap_or_default()
    }

    /// The range of each field of a side.
    #[inline]
    pub(crate) fn ranges(&self, side: Side) -> impl Iterator<Item = Range<usize>> + use<'v> {
        let sizes = self
            .layout
            .sizes(side)
            .map(|attribute| self.sizes(attribute));
        ranges(self.layout.fields(side), sizes, self.side(side).len())
    }

    /// The range of one field of a side.
    #[inline]
    pub(crate) fn range(&self, side: Side, index: usize) -> Range<usize> {
        let position = self.layout.fields(side)[index].position;
        let fixed = position.range(self.side(side).len());
        fixed.unwrap_or_else(|| self.varying_range(side, index))
    }

    #[inline(never)]
    fn varying_range(&self, side: Side, index: usize) -> Range<usize> {
        self.ranges(side).nth(index).unwrap_or_default()
    }

    #[inline(always)]
    fn all_values(&self, field: Field) -> &'v [Value] {
        match field {
            Field::Operand(index) => &self.operands[self.range(Side::Operands, index)],
            Field::Result(index) => &self.results[self.range(Side::Results, index)],
            Field::Operands => self.operands,
            Field::Results => self.results,
            _ => &[],
        }
    }

    /// Whether no two operands or results differ in type.
    pub(crate) fn has_one_type(&self) -> bool {
        let ir = self.op().0;
        let first = self.results.split_first().or(self.operands.split_first());
        let Some((&first, others)) = first else {
            return true;
        };
        let ty = ir.type_of(first);
        let is_same = |&value: &Value| ir.type_of(value) == ty;
        self.operands.iter().all(is_same) && others.iter().all(is_same)
    }

    #[inline]
    pub(crate) fn values(&self, field: Field) -> &'v [Value] {
        self.narrow(field, self.all_values(field))
    }

    /// A short cut to the value of a single field that has a fixed place.
    #[inline(always)]
    pub(crate) fn placed_value(&self, field: Field) -> Option<Value> {
        let (fields, values, index) = match field {
            Field::Operand(index) => (&self.layout.operands, self.operands, index),
            Field::Result(index) => (&self.layout.results, self.results, index),
            _ => return None,
        };
        match fields.get(index)?.position {
            Position::FromStart(at) if self.item.is_empty() => values.get(at).copied(),
            _ => None,
        }
    }

    #[inline(never)]
    fn only_value(&self, field: Field) -> Option<Value> {
        match *self.values(field) {
            [value] => Some(value),
            _ => None,
        }
    }

    /// The groups of a variadic of variadics, unless an item has narrowed it to one.
    #[inline]
    pub(crate) fn groups(
        &self,
        field: Field,
    ) -> Option<impl Iterator<Item = &'v [Value]> + use<'v>> {
        let Arity::Groups(sizes) = self.layout.value_field(field)?.arity else {
            return None;
        };
        let mut rest = self
            .share(field)
            .is_none()
            .then(|| self.all_values(field))?;
        Some(self.sizes(sizes).iter().map(move |&size| {
            let group;
            (group, rest) = rest.split_at(rest.len().min(size.max(0) as usize));
            group
        }))
    }

    /// A region field, or with `None` all regions.
    #[inline]
    pub(crate) fn regions(&self, index: Option<usize>) -> &'v [RegionId] {
        let (ir, op) = self.op();
        let all = ir.regions(op);
        index.map_or(all, |index| {
            let range = tail_range(index, self.layout.regions[index].variadic, all.len());
            self.narrow(Field::Region(index), &all[range])
        })
    }

    /// A successor field, or with `None` all successors.
    pub(crate) fn successors(&self, index: Option<usize>) -> &'v [BlockId] {
        let (ir, op) = self.op();
        let all = ir.successors(op);
        index.map_or(all, |index| {
            let range = tail_range(index, self.layout.successors[index].variadic, all.len());
            self.narrow(Field::Successor(index), &all[range])
        })
    }

    /// The attribute as it is stored.
    #[inline]
    pub(crate) fn stored(&self, index: usize) -> Option<Attribute> {
        let field = &self.layout.attributes[index];
        match (self.op, field.slot) {
            (_, Some(slot)) => *self.slots.get(slot)?,
            (Some((ir, op)), None) => ir.discardable_attributes(op).get(ir, &field.name),
            (None, None) => None,
        }
    }

    fn default(&self, index: usize) -> Option<Attribute> {
        let field = &self.layout.attributes[index];
        let literal = field.default.as_ref()?;
        let ready = field.slot.and_then(|slot| *self.defaults.get(slot)?);
        ready.or_else(|| Some(literal.build(&self.env)))
    }

    /// Whether the field has anything that the parser would not supply by itself.
    pub(crate) fn is_present(&self, field: Field) -> bool {
        match field {
            Field::Attribute(_) if self.share(field).is_some() => true,
            Field::Attribute(index) => self.stored(index).is_some_and(|value| {
                let field = &self.layout.attributes[index];
                match self.default(index) {
                    Some(default) => value != default,
                    None if field.list && !field.optional => {
                        member_count(self.ctx(), value) != Some(0)
                    }
                    None => true,
                }
            }),
            Field::Region(index) if !self.layout.regions[index].variadic => {
                let region = self.regions(Some(index)).first();
                region.is_some_and(|&region| self.op().0.entry_block(region).is_some())
            }
            _ => self.member_count(field).is_ok_and(|count| count > 0),
        }
    }

    /// The declared attributes that are left to a dictionary, in the order of their declarations.
    pub(crate) fn unwritten_properties(&self) -> Entries {
        let (ir, op) = self.op();
        let names = &ir.op_info(ir.op_name(op)).property_names;
        let fields = self.layout.attributes.iter().enumerate();
        let entries = fields
            .filter(|(_, field)| !field.elided)
            .filter_map(|(index, field)| {
                let value = self
                    .stored(index)
                    .filter(|&value| Some(value) != self.default(index))?;
                Some(NamedAttribute {
                    name: names[field.slot?],
                    value,
                })
            });
        entries.collect()
    }

    /// What `attr-dict` prints.
    pub(crate) fn dictionary(&self) -> Cow<'v, [NamedAttribute]> {
        let (ir, op) = self.op();
        let discardable = ir.discardable_attributes(op).as_dictionary(ir);
        let mut entries = Cow::Borrowed(discardable.unwrap_or_default());
        let mut has_properties = false;
        for (index, field) in self.layout.attributes.iter().enumerate() {
            match field.slot {
                None if field.elided => {
                    let entries = entries.to_mut();
                    entries.retain(|entry| entry.name.as_str(ir) != field.name);
                }
                Some(_) if !field.elided => has_properties |= self.stored(index).is_some(),
                _ => {}
            }
        }
        if has_properties && !self.layout.property_dictionary {
            entries.to_mut().extend(self.unwritten_properties());
            entries
                .to_mut()
                .sort_by_key(|entry| entry.name.as_bytes(ir));
        }
        entries
    }

    /// How many items `lists` give, if they all agree and leave nothing over. No lists give one.
    fn item_count(&self, lists: Lists<'_>) -> Option<usize> {
        let mut counts = lists.iter().map(|&(field, share)| {
            if let Field::Attribute(index) = field
                && self.layout.attributes[index].optional
                && self.stored(index).is_some()
                && self.member_count(field) == Ok(0)
            {
                // With no items, the parser would leave it absent.
                return None;
            }
            let members = self.member_count(field).ok()?;
            match share {
                Share::One | Share::Group => Some(members),
                Share::Take(count) => {
                    let size = self.take_size(count)?;
                    (members % size == 0).then(|| members / size)
                }
            }
        });
        let first = counts.next().unwrap_or(Some(1))?;
        counts.all(|count| count == Some(first)).then_some(first)
    }

    fn take_size(&self, attribute: usize) -> Option<usize> {
        let size = Count::Attribute(attribute).value(self).ok()?;
        usize::try_from(size).ok().filter(|&size| size > 0)
    }

    /// Prepares to step through the items of `lists`, and says whether those give whole items.
    pub(crate) fn start_items(&mut self, lists: Lists<'_>) -> bool {
        self.item.clear();
        let count = self.item_count(lists);
        self.items = count.unwrap_or(0);
        self.item
            .extend(lists.iter().map(|&(field, _)| (field, 0..0)));
        count.is_some()
    }

    /// Narrows `lists` to item `index`, or widens them again after the last. Items go in order.
    pub(crate) fn enter_item(&mut self, lists: Lists<'_>, index: usize) -> bool {
        if index == self.items {
            self.item.clear();
            return false;
        }
        for (at, &(field, share)) in lists.iter().enumerate() {
            let size = match (
                share,
                self.layout.value_field(field).map(|found| found.arity),
            ) {
                (Share::Take(count), _) => self.take_size(count).unwrap_or(0),
                (Share::Group, Some(Arity::Groups(sizes))) => self
                    .sizes(sizes)
                    .get(index)
                    .map_or(0, |&size| size.max(0) as usize),
                _ => 1,
            };
            let start = self.item[at].1.end;
            self.item[at].1 = start..start + size;
        }
        true
    }

    /// Whether the attribute is one of the current item's lists.
    pub(crate) fn is_item_member(&self, attribute: usize) -> bool {
        self.share(Field::Attribute(attribute)).is_some()
    }
}

impl Fields for View<'_> {
    fn env(&self) -> &Env<'_> {
        &self.env
    }

    fn layout(&self) -> &Layout {
        self.layout
    }

    fn value_types(&self, field: Field, out: &mut Types) -> Result<(), Stuck> {
        push_types(self.op().0, self.values(field), out);
        Ok(())
    }

    #[inline(always)]
    fn only_type(&self, field: Field) -> Option<Type> {
        let value = self
            .placed_value(field)
            .or_else(|| self.only_value(field))?;
        Some(self.op().0.type_of(value))
    }

    fn constant(&self, operand: usize) -> Option<Attribute> {
        self.op()
            .0
            .constant(self.only_value(Field::Operand(operand))?)
    }

    fn attribute(&self, index: usize) -> Option<Attribute> {
        let whole = self.stored(index).or_else(|| self.default(index))?;
        match self.share(Field::Attribute(index)) {
            Some(share) => member(self.ctx(), whole, share.start),
            None => Some(whole),
        }
    }

    fn region(&self, index: usize) -> Option<(&Ir, RegionId)> {
        Some((self.op().0, *self.regions(Some(index)).first()?))
    }

    fn member_count(&self, field: Field) -> Result<usize, Stuck> {
        Ok(match field {
            Field::Attribute(index) => match self.attribute(index) {
                Some(list) => member_count(self.ctx(), list).ok_or(Stuck::Mismatch)?,
                None => 0,
            },
            Field::Region(index) => self.regions(Some(index)).len(),
            Field::Successor(index) => self.successors(Some(index)).len(),
            _ => match self.layout.value_field(field).map(|found| found.arity) {
                Some(Arity::Groups(sizes)) if self.share(field).is_none() => {
                    self.sizes(sizes).len()
                }
                _ => self.values(field).len(),
            },
        })
    }

    fn dictionary_len(&self) -> usize {
        self.dictionary().len()
    }
}
