//! Prints the types and attributes that a bytecode file stores as text.
//!
//! Invariant: all entries of a file share one printer, and so its names and numbers.

use super::Printer;
use crate::Attribute;
use crate::core::item::Item;

impl Printer<'_> {
    /// The text of `item` alone.
    pub(crate) fn entry_text(&mut self, item: Item) -> &[u8] {
        self.buffer.clear();
        match item {
            Item::Type(ty) => self.print_type(ty),
            Item::Attribute(attribute) => self.print_attribute(attribute),
        }
        &self.buffer
    }

    /// The distinct attributes that have been printed, in order.
    pub(crate) fn distinct_attributes(&self) -> Vec<Attribute> {
        let mut all = Vec::from_iter(self.distinct_ids.keys().copied());
        all.sort_unstable_by_key(|distinct| self.distinct_ids[distinct]);
        all
    }
}
