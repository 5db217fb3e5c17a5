//! The numbers that the format fixes.

use crate::{FloatKind, Signedness};

pub(crate) const MAGIC: &[u8] = b"ML\xEFR";

/// What fills the room before aligned data.
pub(super) const PADDING: u8 = 0xCB;

/// How the producer of our own files starts. In those, the text of all entries numbers distinct
/// attributes together. MLIR numbers them afresh in each.
pub(super) const PRODUCER: &str = "ods ";

/// Starts an entry of the properties section that no op refers to, and that MLIR so passes over.
///
/// Pairs of attributes follow: the dictionary of an op whose properties were written among its
/// other attributes, and those properties alone.
pub(super) const MERGED_PROPERTIES: &[u8] = b"ods.merged_properties\0";

/// The version that first has each feature.
pub(super) mod version {
    pub(crate) const DIALECT_VERSIONS: u32 = 1;
    pub(crate) const REGION_SECTIONS: u32 = 2;
    pub(crate) const USE_LIST_ORDERS: u32 = 3;
    pub(crate) const OPTIONAL_ARGUMENT_LOCATIONS: u32 = 4;
    pub(crate) const OP_NAME_COUNT: u32 = 4;
    pub(crate) const PROPERTIES: u32 = 5;
    pub(crate) const NATIVE_SEGMENT_SIZES: u32 = 6;
    pub(crate) const LATEST: u32 = 6;
}

/// The ids of sections.
pub(super) mod section {
    pub(crate) const STRINGS: u8 = 0;
    pub(crate) const DIALECTS: u8 = 1;
    pub(crate) const ENTRIES: u8 = 2;
    pub(crate) const ENTRY_SIZES: u8 = 3;
    pub(crate) const OPS: u8 = 4;
    pub(crate) const RESOURCES: u8 = 5;
    pub(crate) const RESOURCE_SIZES: u8 = 6;
    pub(crate) const PROPERTIES: u8 = 8;

    /// The bit of an id that says that an alignment follows the length.
    pub(crate) const ALIGNED: u8 = 0x80;

    /// What messages call each section.
    pub(crate) const NAMES: [&str; 9] = [
        "string",
        "dialect",
        "attribute and type",
        "attribute and type offset",
        "IR",
        "resource",
        "resource offset",
        "dialect version",
        "properties",
    ];
}

/// The bits that say which parts an op has.
pub(super) mod has {
    pub(crate) const ATTRIBUTES: u8 = 1;
    pub(crate) const RESULTS: u8 = 1 << 1;
    pub(crate) const OPERANDS: u8 = 1 << 2;
    pub(crate) const SUCCESSORS: u8 = 1 << 3;
    pub(crate) const REGIONS: u8 = 1 << 4;
    pub(crate) const USE_LIST_ORDERS: u8 = 1 << 5;
    pub(crate) const PROPERTIES: u8 = 1 << 6;
}

/// The kinds of a resource's value.
pub(super) mod resource {
    pub(crate) const BLOB: u8 = 0;
    pub(crate) const BOOL: u8 = 1;
    pub(crate) const STRING: u8 = 2;
}

/// The codes of builtin attributes. The others are stored as text.
pub(super) mod attribute {
    pub(crate) const ARRAY: u64 = 0;
    pub(crate) const DICTIONARY: u64 = 1;
    pub(crate) const STRING: u64 = 2;
    pub(crate) const TYPED_STRING: u64 = 3;
    pub(crate) const FLAT_SYMBOL: u64 = 4;
    pub(crate) const SYMBOL: u64 = 5;
    pub(crate) const TYPE: u64 = 6;
    pub(crate) const UNIT: u64 = 7;
    pub(crate) const INTEGER: u64 = 8;
    pub(crate) const FLOAT: u64 = 9;
    pub(crate) const CALL_SITE: u64 = 10;
    pub(crate) const FILE_POSITION: u64 = 11;
    pub(crate) const FUSED: u64 = 12;
    pub(crate) const FUSED_WITH_METADATA: u64 = 13;
    pub(crate) const NAME: u64 = 14;
    pub(crate) const UNKNOWN_LOCATION: u64 = 15;
    pub(crate) const DENSE_RESOURCE: u64 = 16;
    pub(crate) const DENSE_ARRAY: u64 = 17;
    pub(crate) const DENSE_NUMBERS: u64 = 18;
    pub(crate) const DENSE_STRINGS: u64 = 19;
    pub(crate) const SPARSE: u64 = 20;
    pub(crate) const DISTINCT: u64 = 21;
    pub(crate) const FILE_RANGE: u64 = 22;
}

/// The codes of builtin types. The others are stored as text.
pub(super) mod ty {
    pub(crate) const INTEGER: u64 = 0;
    pub(crate) const INDEX: u64 = 1;
    pub(crate) const FUNCTION: u64 = 2;
    /// That of the first of [`FLOATS`](super::FLOATS).
    pub(crate) const FIRST_FLOAT: u64 = 3;
    pub(crate) const COMPLEX: u64 = 9;
    pub(crate) const MEMREF: u64 = 10;
    pub(crate) const MEMREF_WITH_SPACE: u64 = 11;
    pub(crate) const NONE: u64 = 12;
    pub(crate) const TENSOR: u64 = 13;
    pub(crate) const ENCODED_TENSOR: u64 = 14;
    pub(crate) const TUPLE: u64 = 15;
    pub(crate) const UNRANKED_MEMREF: u64 = 16;
    pub(crate) const UNRANKED_MEMREF_WITH_SPACE: u64 = 17;
    pub(crate) const UNRANKED_TENSOR: u64 = 18;
    pub(crate) const VECTOR: u64 = 19;
    pub(crate) const SCALABLE_VECTOR: u64 = 20;
}

/// The float types that have a code, in its order.
pub(super) const FLOATS: [FloatKind; 6] = [
    FloatKind::BF16,
    FloatKind::F16,
    FloatKind::F32,
    FloatKind::F64,
    FloatKind::F80,
    FloatKind::F128,
];

/// What the low two bits of an integer type say.
pub(super) const SIGNEDNESS: [Signedness; 3] = [
    Signedness::Signless,
    Signedness::Signed,
    Signedness::Unsigned,
];
