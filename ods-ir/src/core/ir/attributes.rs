//! Reads and writes an op's attributes, whether they are properties or discardable.
//!
//! Invariant: a registered op keeps what it declares in slots. An unregistered op has
//! at most one slot, which holds all that it prints between `<` and `>`.

use super::{Properties, Span};
use crate::core::item::Item;
use crate::{Attribute, Ir, NamedAttribute, OpId};

/// Where an attribute of some name is kept, or would be.
enum Home {
    Slot(usize),
    OpaqueProperties(Attribute),
    Discardable,
}

impl Ir {
    fn home(&self, op: OpId, name: &str) -> Home {
        if let Some(definition) = self.definition(op) {
            return definition.slot(name).map_or(Home::Discardable, Home::Slot);
        }
        match self.opaque_properties(op) {
            Some(all) if all.get(self, name).is_some() => Home::OpaqueProperties(all),
            _ => Home::Discardable,
        }
    }

    /// The op's property called `name`, or else its discardable attribute of that name.
    pub fn attribute(&self, op: OpId, name: &str) -> Option<Attribute> {
        match self.home(op, name) {
            Home::Slot(slot) => self.property_slots(op)[slot],
            Home::OpaqueProperties(all) => all.get(self, name),
            Home::Discardable => self.discardable_attributes(op).get(self, name),
        }
    }

    /// Sets the op's property called `name` if it has one, and else a discardable attribute.
    pub fn set_attribute(&mut self, op: OpId, name: &str, value: Attribute) {
        self.store_attribute(op, name, Some(value));
    }

    /// Removes the property or discardable attribute called `name`, and gives what it was.
    pub fn remove_attribute(&mut self, op: OpId, name: &str) -> Option<Attribute> {
        let old = self.attribute(op, name)?;
        self.store_attribute(op, name, None);
        Some(old)
    }

    fn store_attribute(&mut self, op: OpId, name: &str, value: Option<Attribute>) {
        match self.home(op, name) {
            Home::Slot(slot) => self.set_property_slot(op, slot, value),
            Home::OpaqueProperties(all) => {
                self.set_property_slot(op, 0, Some(self.with_entry(all, name, value)));
            }
            Home::Discardable => {
                let dictionary = self.with_entry(self.discardable_attributes(op), name, value);
                self.store_dictionary(op, dictionary);
            }
        }
    }

    fn with_entry(&self, dictionary: Attribute, name: &str, value: Option<Attribute>) -> Attribute {
        let name = self.identifier(name);
        let entries = dictionary.as_dictionary(self).unwrap_or_default().iter();
        let others = entries.filter(|entry| entry.name != name);
        let others = others.map(|entry| (entry.name, entry.value));
        Attribute::dictionary(self, others.chain(value.map(|value| (name, value))))
    }

    /// The dictionary of the op's attributes that are not properties.
    #[inline]
    pub fn discardable_attributes(&self, op: OpId) -> Attribute {
        self.op(op).attributes
    }

    /// Replaces all of the op's discardable attributes. An entry that names a property
    /// which the op declares sets that property.
    ///
    /// # Panics
    ///
    /// If `dictionary` is another kind of attribute.
    pub fn set_discardable_attributes(&mut self, op: OpId, dictionary: Attribute) {
        let context = self.context.clone();
        let entries = dictionary.as_dictionary(&context);
        let entries = entries.expect("an op's discardable attributes are a dictionary");
        let properties = &context.op_info(self.op_name(op)).property_names;
        let mut others = dictionary;
        for entry in entries {
            if let Some(slot) = properties.iter().position(|&name| name == entry.name) {
                self.set_property_slot(op, slot, Some(entry.value));
                others = self.with_entry(others, entry.name.as_str(&context), None);
            }
        }
        self.store_dictionary(op, others);
    }

    fn store_dictionary(&mut self, op: OpId, dictionary: Attribute) {
        let old = std::mem::replace(&mut self.op_mut(op).attributes, dictionary);
        self.note_unlike(op);
        self.touch_if(old != dictionary, op);
    }

    /// The op's properties and then its discardable attributes, each in order of name.
    pub fn attributes(&self, op: OpId) -> impl Iterator<Item = NamedAttribute> + Clone {
        let names = self.op_info(self.op_name(op)).property_names.iter();
        let declared = names.zip(self.property_slots(op));
        let declared =
            declared.filter_map(|(&name, value)| value.map(|value| NamedAttribute { name, value }));
        let dictionaries = [
            self.opaque_properties(op),
            Some(self.discardable_attributes(op)),
        ];
        let others = dictionaries.into_iter().flatten();
        let others = others.flat_map(|all| all.as_dictionary(self).unwrap_or_default());
        declared.chain(others.copied())
    }

    /// What an unregistered op prints between `<` and `>`. A registered op has none.
    pub fn opaque_properties(&self, op: OpId) -> Option<Attribute> {
        let first = *self.property_slots(op).first()?;
        first.filter(|_| !self.is_registered(op))
    }

    #[inline]
    pub(crate) fn property_slots(&self, op: OpId) -> &[Option<Attribute>] {
        &self.properties[self.op(op).properties.span().range()]
    }

    pub(crate) fn set_property_slot(&mut self, op: OpId, slot: usize, value: Option<Attribute>) {
        if self.op(op).properties.len == 0 && !self.is_registered(op) {
            self.op_mut(op).properties = Properties::new(Span::new(self.properties.len(), 1));
            self.properties.push(None);
        }
        let slots = self.op(op).properties.span().range();
        value.inspect(|&value| self.admit(Item::Attribute(value)));
        let old = std::mem::replace(&mut self.properties[slots][slot], value);
        self.note_unlike(op);
        self.touch_if(old != value, op);
    }
}
