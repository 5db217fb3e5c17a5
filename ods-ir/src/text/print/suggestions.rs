//! Collects the names that an op suggests for its values.

use std::fmt;
use std::ops::Range;

use crate::Value;

/// The names that an op suggests for its results and for its regions' arguments.
#[derive(Debug, Default)]
pub struct Names {
    text: String,
    entries: Vec<(Value, Range<usize>)>,
}

impl Names {
    /// Suggests a name for `value`. A named result starts a group of results, as in `%name:2`.
    pub fn set(&mut self, value: Value, name: impl fmt::Display) {
        use fmt::Write;
        let start = self.text.len();
        write!(self.text, "{name}").expect("formatting a name failed");
        self.entries.push((value, start..self.text.len()));
    }

    /// [`Names::set`], without the cost of formatting.
    pub(crate) fn set_text(&mut self, value: Value, name: &str) {
        let start = self.text.len();
        self.text.push_str(name);
        self.entries.push((value, start..self.text.len()));
    }

    /// The suggestions, in the order they were made.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Value, &str)> {
        let entries = self.entries.iter();
        entries.map(|(value, range)| (*value, &self.text[range.clone()]))
    }

    pub(crate) fn clear(&mut self) {
        self.text.clear();
        self.entries.clear();
    }
}
