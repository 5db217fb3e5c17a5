//! Decides where a custom form has spaces.
//!
//! Invariant: the rules are ODS's, so the same format prints the same bytes. As there, a space
//! depends on the element written before it in the format, not on what was printed.

/// What the previous element leaves to the next.
#[derive(Clone, Copy, Debug)]
pub struct Spacing {
    wants_space: bool,
    after_punctuation: bool,
}

impl Spacing {
    /// After the op's name, or any value.
    pub const AFTER_VALUE: Self = Self {
        wants_space: true,
        after_punctuation: false,
    };

    /// Where nothing takes a space.
    pub const TIGHT: Self = Self {
        wants_space: false,
        after_punctuation: true,
    };

    /// Passes a space that the author wrote. In a type or attribute, punctuation before it
    /// still counts as the last thing written.
    pub fn written_space(&mut self, in_op: bool) {
        self.wants_space = false;
        self.after_punctuation &= !in_op;
    }

    /// Whether a space precedes this literal.
    pub fn literal(&mut self, text: &str) -> bool {
        let hugging = if self.after_punctuation {
            ">)}],"
        } else {
            "<>(){}[],"
        };
        let is_one_of = |marks: &str| text.len() == 1 && marks.contains(text);
        let space = self.wants_space && !is_one_of(hugging);
        *self = Self {
            wants_space: !is_one_of("<({["),
            after_punctuation: !text.starts_with(|c: char| c == '_' || c.is_ascii_alphabetic()),
        };
        space
    }

    /// Whether a space precedes a value.
    pub fn value(&mut self) -> bool {
        let space = self.wants_space || !self.after_punctuation;
        *self = Self::AFTER_VALUE;
        space
    }

    /// Passes a dictionary, which prints its own space.
    pub fn dictionary(&mut self) {
        self.after_punctuation = false;
    }
}
