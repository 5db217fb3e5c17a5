//! The limits on input. A later release may raise one.
//!
//! Input past a limit is refused at once, with a message that names it. Below every limit, nothing
//! overflows a 2 MB stack, even in a debug build.

/// How deeply regions, types, attributes, locations and affine expressions may nest.
///
/// Depth that is built up through aliases counts too.
pub const MAX_NESTING: usize = 1_000;

/// The size of the largest input, in bytes.
pub const MAX_FILE_SIZE: usize = u32::MAX as usize - 1;

/// The width of the widest integer type, in bits.
pub const MAX_INTEGER_WIDTH: u32 = (1 << 24) - 1;

/// The most digits in a decimal literal. Hexadecimal literals may be of any length.
pub const MAX_DECIMAL_DIGITS: usize = 20_000;

/// The bytes that aliases and very wide elements may expand to in any input.
///
/// An input gets [`EXPANSION_PER_BYTE`] more for each of its own bytes.
pub(crate) const MAX_EXPANSION: u64 = 128 << 20;

/// How much each byte of an input adds to [`MAX_EXPANSION`].
pub(crate) const EXPANSION_PER_BYTE: u64 = 64;

/// The most types that a format's `repeat` may derive from a number in the text.
pub(crate) const MAX_REPEATED_TYPES: usize = 1 << 16;

/// The most numbers in a list that a rule works out from a count or from dense elements.
pub(crate) const MAX_LISTED_NUMBERS: usize = 1 << 20;

/// How many ops may stand between the root of a rule and a matched op that has effects.
pub(crate) const MAX_EFFECT_DISTANCE: usize = 256;

/// The number at which a rule's `uses($x)` stops counting.
pub(crate) const MAX_COUNTED_USES: usize = 256;

/// How often in a row a conversion may convert an op that it has created itself.
pub(crate) const MAX_CONVERSION_DEPTH: usize = 32;

/// How many steps, into a type or from one type to the next, the conversion of a type may take.
pub(crate) const MAX_TYPE_CONVERSION_DEPTH: usize = 256;

/// The most types that one type may convert to.
pub(crate) const MAX_CONVERTED_TYPES: usize = 1 << 16;

/// How many ops a rule looks at to rule out a cycle in a graph region.
pub(crate) const MAX_CYCLE_SEARCH: usize = 64;
