//! Chooses how each op's properties are stored, and writes them.
//!
//! MLIR does not look at how they were stored. It reads the op's own layout if it has the op, and
//! one attribute if it does not. So the choice depends on the reader as much as on the writer.
//!
//! Invariant: no property is left out. One that the reader could not get is an error.

use hashbrown::HashMap;
use ods_program::{BuiltinTrait, Native};
use smallvec::SmallVec;

use super::BytecodeOptions;
use super::emitter::Emitter;
use super::entries::Entries;
use super::names::Numbering;
use super::ops::{OpWriter, Written};
use crate::bytecode::encoding::{MERGED_PROPERTIES, version};
use crate::bytecode::properties::{Storage, layout};
use crate::core::item::Item;
use crate::{Attribute, Context, Ir, NamedAttribute, OpId, OpName};

/// The dialects of `mlir-opt` 22.
const MLIR_DIALECTS: &str = "acc affine amdgpu amx arith arm_neon arm_sme arm_sve async \
    bufferization builtin cf complex dlti emitc func gpu index irdl linalg llvm math memref \
    ml_program mpi nvgpu nvvm omp pdl pdl_interp ptr quant rocdl scf shape shard smt sparse_tensor \
    spirv tensor tosa transform ub vector wasmssa x86vector xegpu xevm";

/// The ops of those dialects that have native properties, which no attribute can set.
const MLIR_NATIVE_OPS: &str = "affine.linearize_index llvm.add llvm.getelementptr llvm.mul \
    llvm.shl llvm.sub llvm.trunc ptr.gather ptr.load ptr.masked_load ptr.masked_store ptr.ptr_add \
    ptr.ptr_diff ptr.scatter ptr.store";

/// How the properties of the ops of one name are stored.
pub(super) enum Form {
    /// In the op's own layout, because the writer and the reader both have the op.
    Layout(Vec<(usize, Storage)>),
    /// As one attribute, because the reader does not have the op.
    Whole,
    /// Among the other attributes, from where a reader that has the op takes them by name.
    Merged,
    /// Not at all, for this reason.
    Refused(String),
}

impl Form {
    pub(super) fn of(ctx: &Context, name: OpName, options: &BytecodeOptions) -> Self {
        let (dialect, version) = (name.dialect(ctx), options.version);
        let others = options.known_dialects.iter().map(String::as_str);
        let reader_knows = MLIR_DIALECTS
            .split(' ')
            .chain(others)
            .any(|known| known == dialect);
        let op = ctx.op_info(name).definition.as_deref();
        let is_native = op.is_some_and(|op| !op.native_properties.is_empty());
        let is_custom = match op {
            Some(op) => op.traits.contains(&BuiltinTrait::CustomPropertiesEncoding),
            None => MLIR_NATIVE_OPS
                .split(' ')
                .any(|native| native == name.as_str(ctx)),
        };
        let has_blobs = version >= version::PROPERTIES;
        match op.and_then(|op| layout(op, version)) {
            _ if reader_knows && is_custom => Self::Refused(
                "has native properties, whose encoding only its C++ knows; write text instead"
                    .into(),
            ),
            Some(layout) if reader_knows && has_blobs => Self::Layout(layout),
            _ if reader_knows && is_native => Self::Refused(format!(
                "has native properties, which bytecode version {version} cannot hold; write version 5 or 6"
            )),
            _ if !reader_knows && has_blobs => Self::Whole,
            _ if reader_knows || op.is_some() => Self::Merged,
            _ => Self::Refused(format!(
                "is unregistered and has properties, which bytecode version {version} cannot hold; \
                 write version 5 or 6, or give `--ods-bytecode-reader-knows={dialect}` if the \
                 reader has the op"
            )),
        }
    }
}

/// An entry of the properties section.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Blob {
    Bytes(SmallVec<[u8; 16]>),
    /// The index of a dictionary.
    Dictionary(u64),
}

#[derive(Default)]
pub(super) struct Properties {
    blobs: Numbering<Blob>,
    /// For the other attributes and the properties of an unregistered op, the index of their merger.
    mergers: HashMap<(Attribute, Attribute), u64>,
    /// Each such index with that of the properties, so that ods can take them apart again.
    merged: Emitter,
    scratch: Emitter,
}

impl Properties {
    fn number_scratch(&mut self) -> u64 {
        self.blobs
            .number(&Blob::Bytes(SmallVec::from_slice(&self.scratch.0)))
    }

    pub(super) fn into_section(self, entries: &mut Entries<'_>) -> Emitter {
        let mut blobs = self.blobs.into_keys();
        let dictionaries = blobs.iter_mut().filter_map(|blob| match blob {
            Blob::Dictionary(index) => Some(index),
            Blob::Bytes(_) => None,
        });
        entries.guard(&mut Vec::from_iter(dictionaries));
        if !self.merged.0.is_empty() {
            blobs.push(Blob::Bytes(
                [MERGED_PROPERTIES, &self.merged.0].concat().into(),
            ));
        }
        let mut out = Emitter::default();
        out.count(blobs.len());
        for blob in blobs {
            match blob {
                Blob::Bytes(bytes) => out.blob(&bytes),
                Blob::Dictionary(index) => {
                    let mut number = Emitter::default();
                    number.number(index);
                    out.blob(&number.0);
                }
            }
        }
        out
    }
}

impl OpWriter<'_> {
    /// The index of the op's dictionary and that of its blob of properties, if it has them.
    pub(super) fn attributes_and_properties(
        &mut self,
        op: OpId,
        kind: usize,
    ) -> Written<(Option<u64>, Option<u64>)> {
        let (ir, others) = (self.ir, self.ir.discardable_attributes(op));
        let (entries, properties) = (&mut self.entries, &mut self.properties);
        properties.scratch.0.clear();
        let blob = match &self.forms[kind] {
            _ if ir.property_slots(op).iter().all(Option::is_none) => None,
            Form::Layout(layout) => {
                for &(slot, storage) in layout {
                    let value = ir.property_slots(op)[slot];
                    if write_property(value, storage, entries, &mut properties.scratch).is_none() {
                        let name = ir.op_info(ir.op_name(op)).property_names[slot].as_str(ir);
                        return Err(ir.op_error(op, format_args!("has no valid `{name}`")));
                    }
                }
                Some(properties.number_scratch())
            }
            Form::Whole => {
                let all = all_properties(ir, op);
                let index = entries.attribute(all);
                properties.scratch.number(index);
                Some(match all.as_dictionary(ir) {
                    Some(_) => properties.blobs.number(&Blob::Dictionary(index)),
                    None => properties.number_scratch(),
                })
            }
            Form::Merged => return Ok((Some(self.merge(op)?), None)),
            Form::Refused(reason) => return Err(ir.op_error(op, reason)),
        };
        let has_others = others != Attribute::EMPTY_DICTIONARY;
        Ok((has_others.then(|| entries.attribute(others)), blob))
    }

    /// The index of a dictionary of all the op's attributes.
    fn merge(&mut self, op: OpId) -> Written<u64> {
        let ir = self.ir;
        let mut entries: SmallVec<[NamedAttribute; 8]> = ir.attributes(op).collect();
        let all = Attribute::dictionary_from(ir, &mut entries);
        let Some(properties) = ir.opaque_properties(op) else {
            return Ok(self.entries.attribute(all));
        };
        if properties.as_dictionary(ir).is_none() {
            return Err(ir.op_error(
                op,
                "has properties that are no dictionary, which the reader could not take",
            ));
        }
        if all.as_dictionary(ir).map(<[_]>::len) != Some(entries.len()) {
            return Err(ir.op_error(op, "has a property and an attribute of one name, which the reader could not tell apart"));
        }
        let key = (ir.discardable_attributes(op), properties);
        Ok(*self.properties.mergers.entry(key).or_insert_with(|| {
            let index = self.entries.add(Item::Attribute(all));
            if self.options.version >= version::PROPERTIES {
                self.properties.merged.number(index);
                self.properties
                    .merged
                    .number(self.entries.attribute(properties));
            }
            index
        }))
    }
}

/// What the op prints between `<` and `>`.
fn all_properties(ir: &Ir, op: OpId) -> Attribute {
    ir.opaque_properties(op).unwrap_or_else(|| {
        let names = ir.op_info(ir.op_name(op)).property_names.iter();
        let slots = names.zip(ir.property_slots(op));
        Attribute::dictionary(ir, slots.filter_map(|(&name, &value)| Some((name, value?))))
    })
}

/// Gives `None` if `storage` cannot hold `value`, which then does not verify either.
fn write_property(
    value: Option<Attribute>,
    storage: Storage,
    entries: &mut Entries<'_>,
    out: &mut Emitter,
) -> Option<()> {
    let ctx = entries.ctx;
    match storage {
        Storage::Required => out.number(entries.attribute(value?)),
        Storage::Optional => {
            out.flagged(
                value.map_or(0, |value| entries.attribute(value)),
                value.is_some(),
            );
        }
        Storage::Sizes(count) => {
            let sizes = value?
                .as_i32_array(ctx)
                .filter(|sizes| sizes.len() == count)?;
            out.flagged(count as u64, false);
            sizes
                .iter()
                .for_each(|&size| out.number(i64::from(size) as u64));
        }
        Storage::Native(Native::Flag) => out.byte(match value {
            Some(Attribute::UNIT | Attribute::TRUE) => 1,
            Some(Attribute::FALSE) | None => 0,
            Some(_) => return None,
        }),
        Storage::Native(Native::Integer(..)) => out.number(value?.as_number(ctx)? as u64),
        Storage::Native(Native::String) => out.number(entries.names.string(value?.as_bytes(ctx)?)),
    }
    Some(())
}
