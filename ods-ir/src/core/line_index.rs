//! Finds the line of an offset, and the offset of a line.
//!
//! Invariant: a question reads at most one stretch of the text. Counting the breaks in each stretch is
//! many times as quick as listing them all.

const STRETCH: usize = 256;

/// For each stretch of a text, as far as offsets reach, the line that it starts in.
#[derive(Clone)]
pub(super) struct LineIndex(Vec<Line>);

#[derive(Clone, Copy, Default)]
pub(super) struct Line {
    /// From 0.
    pub(super) index: u32,
    pub(super) start: u32,
}

impl Line {
    /// The line at the end of `text`, which starts at `offset` in this one.
    fn after(self, offset: usize, text: &[u8]) -> Self {
        memchr::memrchr(b'\n', text).map_or(self, |last| Self {
            index: self.index + memchr::memchr_iter(b'\n', text).count() as u32,
            start: (offset + last + 1) as u32,
        })
    }
}

impl LineIndex {
    pub(super) fn of(text: &[u8]) -> Self {
        let stretches = text[..text.len().min(u32::MAX as usize)].chunks_exact(STRETCH);
        let later = stretches
            .enumerate()
            .scan(Line::default(), |line, (index, stretch)| {
                *line = line.after(index * STRETCH, stretch);
                Some(*line)
            });
        Self(std::iter::once(Line::default()).chain(later).collect())
    }

    /// The line that `offset` is in, which must not be past the end.
    pub(super) fn line_at(&self, text: &[u8], offset: usize) -> Line {
        let start = offset - offset % STRETCH;
        self.0[offset / STRETCH].after(start, &text[start..offset])
    }

    /// Where the line with this index starts.
    pub(super) fn start_of(&self, text: &[u8], index: u32) -> Option<usize> {
        let Some(stretch) = self
            .0
            .partition_point(|line| line.index < index)
            .checked_sub(1)
        else {
            return Some(0);
        };
        let (start, skipped) = (stretch * STRETCH, index - self.0[stretch].index - 1);
        let mut breaks = memchr::memchr_iter(b'\n', &text[start..]);
        Some(start + breaks.nth(skipped as usize)? + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::{LineIndex, STRETCH};

    #[test]
    fn every_offset_and_line_is_found() {
        for lengths in [
            &[0][..],
            &[STRETCH],
            &[STRETCH - 1, 0],
            &[3, 0, 0, 700, 1, 250, 255, 256, 9],
        ] {
            let lines = Vec::from_iter(lengths.iter().map(|&length| "x".repeat(length)));
            let text = lines.join("\n").into_bytes();
            let (lines, mut start) = (LineIndex::of(&text), 0);
            for (index, length) in (0..).zip(lengths) {
                assert_eq!(lines.start_of(&text, index), Some(start));
                for offset in start..=start + length {
                    let line = lines.line_at(&text, offset);
                    assert_eq!((line.index, line.start as usize), (index, start));
                }
                start += length + 1;
            }
            assert_eq!(lines.start_of(&text, lengths.len() as u32), None);
        }
    }
}
