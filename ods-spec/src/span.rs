//! Places in the texts of one run.

/// A range of bytes in one of the files being checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of a later one in the same file.
    pub fn to(self, last: Span) -> Span {
        if last.file == self.file && last.end >= self.start {
            Span {
                end: last.end,
                ..self
            }
        } else {
            self
        }
    }

    /// The first byte alone, such as the `(` of a group.
    pub fn first(self) -> Span {
        Span {
            end: self.end.min(self.start + 1),
            ..self
        }
    }
}
