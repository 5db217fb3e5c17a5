//! The names that values had in the text, if the context keeps them.

use hashbrown::HashMap;

use crate::Value;

/// Each name is without its `%`. Of a group such as `%x:2`, the first value has it.
#[derive(Clone, Default)]
pub(crate) struct WrittenNames {
    names: HashMap<Value, Box<str>>,
    first_free_number: u32,
}

impl WrittenNames {
    pub(crate) fn insert(&mut self, value: Value, name: &str) {
        // No `Ir` has so many values that new numbers could reach a larger one.
        if let Ok(number @ 0..) = name.parse::<i32>() {
            self.first_free_number = self.first_free_number.max(number as u32 + 1);
        }
        self.names.insert(value, name.into());
    }

    pub(crate) fn get(&self, value: Value) -> Option<&str> {
        self.names.get(&value).map(|name| &**name)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The number from which values without a name are counted.
    pub(crate) fn first_free_number(&self) -> u32 {
        self.first_free_number
    }
}
