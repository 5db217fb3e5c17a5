//! Derives from an op's spec how ODS stores its properties.
//!
//! They are one blob with no tags: the attributes in order of name, then the native properties,
//! then the segment sizes. Version 5 has the segment sizes among the attributes.

use ods_program::{BuiltinTrait, Native, Side};

use super::encoding::version;
use crate::core::definition::OpDefinition;

/// How one property is stored.
#[derive(Clone, Copy, Debug)]
pub(super) enum Storage {
    /// The index of an attribute.
    Required,
    /// The same, with a bit that says whether it is there.
    Optional,
    /// The sizes of so many fields, as a sparse array.
    Sizes(usize),
    /// A value that is no attribute in C++.
    Native(Native),
}

/// Each property's slot and storage, in the order of the blob. `None` if only C++ knows.
pub(super) fn layout(op: &OpDefinition, version: u32) -> Option<Vec<(usize, Storage)>> {
    if op.traits.contains(&BuiltinTrait::CustomPropertiesEncoding) {
        return None;
    }
    let fields = &op.layout.attributes;
    let native = op.native_properties.iter();
    let mut last: Vec<_> = native
        .filter_map(|&(field, kind)| Some((fields[field].slot?, Storage::Native(kind))))
        .collect();
    if version >= version::NATIVE_SEGMENT_SIZES {
        last.extend([Side::Operands, Side::Results].iter().filter_map(|&side| {
            let slot = fields[op.layout.sizes(side)?].slot?;
            Some((slot, Storage::Sizes(op.layout.fields(side).len())))
        }));
    }
    let mut all: Vec<_> = fields
        .iter()
        .filter_map(|field| match field.optional || field.default.is_some() {
            true => Some((field.slot?, Storage::Optional)),
            false => Some((field.slot?, Storage::Required)),
        })
        .filter(|(slot, _)| last.iter().all(|(later, _)| later != slot))
        .collect();
    // Slots are in order of name.
    all.sort_by_key(|&(slot, _)| slot);
    all.append(&mut last);
    Some(all)
}
