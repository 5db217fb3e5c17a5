//! The limits on a spec. Past one, the spec is refused; below all, time grows linearly.

/// The most bytes in one spec.
pub const MAX_FILE_SIZE: usize = 16 << 20;

/// How deep brackets nest, and groups of a format after expansion, and templates.
pub const MAX_NESTING: usize = 32;

/// The most parts in one constraint, one format or one op's templates, after expansion, and the most
/// cases in one enum. A text counts as one part for every [`TEXT_PER_PART`] bytes.
pub const MAX_EXPANSION: usize = 4096;

/// See [`MAX_EXPANSION`].
pub const TEXT_PER_PART: usize = 64;

/// The most fields in one op, type or attribute, and the most parameters of any other item.
pub const MAX_FIELDS: usize = 256;

/// The most errors that one run reports.
pub const MAX_ERRORS: usize = 100;

/// How many levels a constraint, term or literal has after expansion, counting each operator and
/// each named constraint that it goes through.
pub const MAX_EXPANSION_DEPTH: usize = 64;

/// The widest integer type, as in MLIR.
pub const MAX_INTEGER_WIDTH: u32 = (1 << 24) - 1;

/// The most rules in one pass, or outside any, after each `for` is expanded.
pub const MAX_RULES: usize = 4096;

/// The most orders in which the operands of one pattern's commutative ops can be.
pub const MAX_RULE_ORDERS: usize = 64;
