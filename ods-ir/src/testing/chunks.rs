//! Reads a test file as `--split-input-file` and `--verify-diagnostics` do, for other tools.

use crate::opt::{CHUNK_MARKER, Expectations, Expected, split_chunks};
use crate::{Context, Diagnostics, Source};

/// The parts of a file between `// -----` lines. Each keeps its line numbers.
pub fn chunks(file: &Source) -> impl Iterator<Item = Source> {
    split_chunks(file, CHUNK_MARKER)
}

/// An error for each of the `actual` diagnostics that no `expected-error` or like comment of
/// `source` expects, and for each such comment that none of them meets.
pub fn compare_with_expected(source: &Source, actual: &Diagnostics, ctx: &Context) -> Diagnostics {
    Expectations::read(source, Expected::All).compare(actual, ctx)
}
