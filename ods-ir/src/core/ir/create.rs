//! Creates ops, blocks, regions and values.
//!
//! Invariant: creating an op only appends to pools, and a registered op has one slot
//! for each property that it declares.

use smallvec::SmallVec;

use super::{BlockData, OpData, Owner, Properties, RegionData, Span, Structure, ValueData};
use crate::core::item::Item;
use crate::{
    Attribute, BlockId, Ir, Location, NamedAttribute, OpId, OpName, RegionId, Type, Value,
};

/// The parts of an op to create. Registered ops have typed builders that fill one in.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct NewOp<'a> {
    pub(crate) name: OpName,
    pub(crate) location: Option<Location>,
    pub(crate) operands: &'a [Value],
    pub(crate) result_types: &'a [Type],
    /// By slot. Slots that are missing or `None` take their defaults.
    pub(crate) slots: &'a [Option<Attribute>],
    pub(crate) opaque_properties: Option<Attribute>,
    /// A dictionary that names no property.
    pub(crate) discardable: Attribute,
    pub(crate) attributes: &'a [NamedAttribute],
    pub(crate) regions: &'a [RegionId],
    pub(crate) successors: &'a [BlockId],
}

impl<'a> NewOp<'a> {
    /// An op with nothing but a name.
    #[inline]
    pub fn new(name: OpName) -> Self {
        Self {
            name,
            location: None,
            operands: &[],
            result_types: &[],
            slots: &[],
            opaque_properties: None,
            discardable: Attribute::EMPTY_DICTIONARY,
            attributes: &[],
            regions: &[],
            successors: &[],
        }
    }

    /// Sets the location. Without one, the op has its builder's.
    #[inline]
    pub fn location(mut self, location: Location) -> Self {
        self.location = Some(location);
        self
    }

    /// Sets the operands.
    #[inline]
    pub fn operands(mut self, operands: &'a [Value]) -> Self {
        self.operands = operands;
        self
    }

    /// Sets the types of the results.
    #[inline]
    pub fn result_types(mut self, types: &'a [Type]) -> Self {
        self.result_types = types;
        self
    }

    /// Sets attributes. Those that a registered op declares become its properties.
    #[inline]
    pub fn attributes(mut self, attributes: &'a [NamedAttribute]) -> Self {
        self.attributes = attributes;
        self
    }

    /// Sets what an unregistered op prints between `<` and `>`, usually a dictionary.
    #[inline]
    pub fn opaque_properties(mut self, properties: Attribute) -> Self {
        self.opaque_properties = Some(properties);
        self
    }

    #[inline]
    pub(crate) fn slots(mut self, slots: &'a [Option<Attribute>]) -> Self {
        self.slots = slots;
        self
    }

    #[inline]
    pub(crate) fn discardable(mut self, dictionary: Attribute) -> Self {
        self.discardable = dictionary;
        self
    }

    /// Sets the regions, which must belong to no op yet.
    #[inline]
    pub fn regions(mut self, regions: &'a [RegionId]) -> Self {
        self.regions = regions;
        self
    }

    /// Sets the successors.
    #[inline]
    pub fn successors(mut self, successors: &'a [BlockId]) -> Self {
        self.successors = successors;
        self
    }
}

impl Ir {
    /// Creates an op that is in no block yet.
    ///
    /// # Panics
    ///
    /// If one of the regions already belongs to an op, or if a registered op is given
    /// [`NewOp::opaque_properties`].
    pub fn create_op(&mut self, new: NewOp<'_>) -> OpId {
        self.create_op_from(&new)
    }

    #[inline(always)]
    pub(super) fn create_op_from(&mut self, new: &NewOp<'_>) -> OpId {
        let op = OpId::new(self.ops.len(), self.stamp.0);
        let location = self.admit_location(new.location.unwrap_or_default());
        let structure = match (new.regions, new.successors) {
            ([], []) => 0,
            (regions, successors) => self.create_structure(op, regions, successors),
        };
        let (properties, attributes) = self.create_attributes(new);
        if cfg!(debug_assertions) {
            let stored = self.properties[properties.range()].iter().flatten();
            stored.for_each(|&property| self.admit(Item::Attribute(property)));
        }
        let operands = Span::new(self.operands.targets.len(), new.operands.len());
        for &operand in new.operands {
            self.value(operand);
            self.operands
                .push(op, operand, &mut self.values[operand.index()].first_use);
        }
        let results = Span::new(self.values.len(), new.result_types.len());
        for &ty in new.result_types {
            self.create_value(ty, Owner(op.index() as u32));
        }
        self.ops.push(OpData {
            name: Some(new.name),
            stamp: self.stamp.0,
            location,
            parent: None,
            previous: None,
            next: None,
            order: 0,
            operands,
            results,
            properties: Properties::new(properties),
            attributes,
            structure,
        });
        op
    }

    #[inline(never)]
    fn create_structure(&mut self, op: OpId, regions: &[RegionId], successors: &[BlockId]) -> u32 {
        for (index, &region) in regions.iter().enumerate() {
            let data = self.region_mut(region);
            assert!(
                data.parent.is_none(),
                "{region:?} already belongs to an op; `Ir::take_region` moves its blocks out"
            );
            data.parent = Some(op);
            data.index = index as u32;
        }
        let structure = Structure {
            regions: Span::new(self.region_lists.len(), regions.len()),
            successors: self.successors.allocate(op, successors.iter().copied()),
        };
        self.region_lists.extend_from_slice(regions);
        for slot in structure.successors.range() {
            self.link_successor(slot);
        }
        self.structures.push(structure);
        self.structures.len() as u32
    }

    /// Fills the op's slots, and gives them with its dictionary of other attributes.
    #[inline(always)]
    fn create_attributes(&mut self, new: &NewOp<'_>) -> (Span, Attribute) {
        let info = self.context.op_info(new.name);
        let start = self.properties.len();
        if info.definition.is_some() {
            assert!(
                new.opaque_properties.is_none(),
                "'{}' is registered, so its properties are set with `NewOp::attributes`",
                new.name.as_str(&self.context),
            );
            for (slot, &default) in info.property_defaults.iter().enumerate() {
                self.properties
                    .push(new.slots.get(slot).copied().flatten().or(default));
            }
        } else if let Some(all) = new
            .opaque_properties
            .or(new.slots.first().copied().flatten())
        {
            self.properties.push(Some(all));
        }
        let slots = Span::new(start, self.properties.len() - start);
        if new.attributes.is_empty() {
            return (slots, new.discardable);
        }
        (slots, self.add_attributes(new, start))
    }

    /// Puts the op's named attributes in its slots, which are from `start` on, and gives the rest.
    #[inline(never)]
    fn add_attributes(&mut self, new: &NewOp<'_>, start: usize) -> Attribute {
        let info = self.context.op_info(new.name);

        let given = new.discardable.as_dictionary(&self.context);
        let mut others = SmallVec::<[NamedAttribute; 8]>::from_slice(given.unwrap_or_default());
        for &entry in new.attributes {
            match info
                .property_names
                .iter()
                .position(|&name| name == entry.name)
            {
                Some(slot) => self.properties[start + slot] = Some(entry.value),
                None => others.push(entry),
            }
        }
        let others = others.iter().map(|entry| (entry.name, entry.value));
        Attribute::dictionary(&self.context, others)
    }

    #[inline]
    pub(super) fn create_value(&mut self, ty: Type, owner: Owner) -> Value {
        self.admit(Item::Type(ty));
        let value = Value::new(self.values.len(), self.stamp.0);
        self.values.push(ValueData {
            stamp: self.stamp.0,
            ty: Some(ty),
            first_use: None,
            owner,
        });
        self.value_ids.push(value);
        value
    }

    /// Creates a stand-in for a value that is used before it is defined.
    pub(crate) fn create_placeholder(&mut self, ty: Type) -> Value {
        self.create_value(ty, Owner::PLACEHOLDER)
    }

    /// Gives a stand-in's uses to the real value, and erases it.
    pub(crate) fn resolve_placeholder(&mut self, placeholder: Value, value: Value) {
        self.replace_all_uses(placeholder, value);
        self.value_mut(placeholder).ty = None;
    }

    /// Creates a region that has no blocks and belongs to no op yet.
    pub fn create_region(&mut self) -> RegionId {
        let stamp = self.stamp.0;
        self.regions.push(RegionData {
            stamp,
            ..RegionData::default()
        });
        RegionId::new(self.regions.len() - 1, stamp)
    }

    /// Creates a block that is empty and in no region yet.
    pub fn create_block(&mut self) -> BlockId {
        let stamp = self.stamp.0;
        self.blocks.push(BlockData {
            stamp,
            ..BlockData::default()
        });
        BlockId::new(self.blocks.len() - 1, stamp)
    }
}
