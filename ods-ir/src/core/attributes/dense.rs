//! Packed storage for many elements of one type: `dense<...>` and `array<...>`.
//!
//! Invariant: numbers lie in little-endian bytes as in MLIR's hexadecimal form, and elements that
//! are all equal are stored once.

use super::{Attribute, AttributeKind, Bytes, Float, FloatKind, Integer};
use crate::core::context::Context;
use crate::core::types::{Signedness, Type, TypeKind};

/// A kind of number that packed storage can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scalar {
    Integer {
        ty: Type,
        width: u32,
        signedness: Signedness,
    },
    Float(FloatKind),
}

impl Scalar {
    pub(crate) fn of(ctx: &Context, ty: Type) -> Option<Self> {
        match ty.integer_storage(ctx) {
            Some((width, signedness)) => Some(Self::Integer {
                ty,
                width,
                signedness,
            }),
            None => ty.as_float(ctx).map(Self::Float),
        }
    }

    pub(crate) fn ty(self) -> Type {
        match self {
            Self::Integer { ty, .. } => ty,
            Self::Float(kind) => Type::of_float(kind),
        }
    }

    pub(crate) fn width(self) -> u32 {
        match self {
            Self::Integer { width, .. } => width,
            Self::Float(kind) => kind.width(),
        }
    }

    /// The bytes that one number takes; never zero, so that storage can be counted.
    pub(crate) fn size(self) -> usize {
        self.width().div_ceil(8).max(1) as usize
    }

    /// Zeroes the bits above each number's width, so that equal numbers have equal bytes.
    fn clear_padding(self, bytes: &mut [u8]) {
        let padding = 8 * self.size() as u32 - self.width();
        if padding > 0 {
            let mask = u8::MAX.checked_shr(padding).unwrap_or(0);
            let last_bytes = bytes.iter_mut().skip(self.size() - 1).step_by(self.size());
            last_bytes.for_each(|byte| *byte &= mask);
        }
    }

    #[inline]
    pub(crate) fn read_float(kind: FloatKind, bytes: &[u8]) -> Float {
        Float::from_bits(
            kind,
            bytes
                .iter()
                .rev()
                .fold(0, |bits, &byte| bits << 8 | u128::from(byte)),
        )
    }

    #[inline]
    pub(crate) fn append_float(value: Float, bytes: &mut Vec<u8>) {
        let end = bytes.len() + Self::Float(value.kind()).size();
        bytes.extend_from_slice(&value.to_bits().to_le_bytes());
        bytes.truncate(end);
    }

    #[inline]
    pub(crate) fn append_integer(value: &Integer, bytes: &mut Vec<u8>) {
        match value.width() {
            0 => bytes.push(0),
            _ => value.append_le_bytes(bytes),
        }
    }

    fn read(self, ctx: &Context, bytes: &[u8]) -> Attribute {
        match self {
            Self::Integer { ty, width, .. } => {
                Attribute::exact_integer(ctx, ty, Integer::from_le_bytes(width, bytes))
            }
            Self::Float(kind) => Attribute::of_float(ctx, Self::read_float(kind, bytes)),
        }
    }

    /// Appends `value` if it is a number of this type.
    fn append(self, ctx: &Context, value: Attribute, bytes: &mut Vec<u8>) -> Option<()> {
        match value.kind(ctx) {
            AttributeKind::Integer { ty, value } if *ty == self.ty() => {
                Self::append_integer(value, bytes)
            }
            AttributeKind::Float(value) if self == Self::Float(value.kind()) => {
                Self::append_float(*value, bytes)
            }
            _ => return None,
        }
        Some(())
    }
}

/// How one numeric element of a `dense<...>` is stored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ElementLayout {
    pub(crate) scalar: Scalar,
    pub(crate) complex: bool,
}

impl ElementLayout {
    /// The layout for the elements of the shaped type `ty`; `None` if they are strings.
    pub(crate) fn of(ctx: &Context, ty: Type) -> Option<Self> {
        let element = ty.element_type(ctx)?;
        let (part, complex) = match *element.kind(ctx) {
            TypeKind::Complex(part) => (part, true),
            _ => (element, false),
        };
        Some(Self {
            scalar: Scalar::of(ctx, part)?,
            complex,
        })
    }

    pub(crate) fn size(self) -> usize {
        self.scalar.size() << usize::from(self.complex)
    }

    /// Whether the hexadecimal form has eight elements in a byte. In memory each has its own.
    pub(crate) fn packs_bits(self) -> bool {
        self.scalar.width() == 1 && !self.complex
    }
}

/// Eight booleans in each byte, from the lowest bit.
pub(crate) fn pack_bits(booleans: &[u8]) -> Vec<u8> {
    let pack = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit & 1);
    booleans.chunks(8).map(pack).collect()
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DenseData {
    Numbers(Bytes),
    Strings(Box<[Box<[u8]>]>),
}

/// The elements of a tensor, vector or memref with a static shape, in row-major order.
///
/// Elements are integers, floats or complex numbers; under any other element type they are strings.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DenseElements {
    ty: Type,
    len: u64,
    splat: bool,
    pub(crate) data: DenseData,
}

impl DenseElements {
    /// Packs `values`: one for each element, or a single one for all of them.
    ///
    /// A complex number is an array of its two parts. Returns `None` if `ty` has no static shape,
    /// or if the values differ from it in number or type.
    pub fn new(ctx: &Context, ty: Type, values: &[Attribute]) -> Option<Self> {
        if ty.element_count(ctx)? != values.len() as u64 && values.len() != 1 {
            return None;
        }
        let Some(layout) = ElementLayout::of(ctx, ty) else {
            let strings = values
                .iter()
                .map(|value| value.as_bytes(ctx).map(Box::from));
            return Some(Self::from_strings(ctx, ty, strings.collect::<Option<_>>()?));
        };
        let mut bytes = Vec::with_capacity(values.len() * layout.size());
        for value in values {
            let parts = match layout.complex {
                true => value.as_array(ctx).filter(|parts| parts.len() == 2)?,
                false => std::slice::from_ref(value),
            };
            parts
                .iter()
                .try_for_each(|&part| layout.scalar.append(ctx, part, &mut bytes))?;
        }
        Some(Self::from_numbers(ctx, ty, layout, bytes))
    }

    /// Takes numbers as [`Self::as_le_bytes`] gives them: every element, or a single one for all.
    ///
    /// Returns `None` if `ty` has no static shape of numbers, or if `bytes` has another length.
    /// The bits that pad a number to whole bytes are ignored.
    pub fn from_le_bytes(ctx: &Context, ty: Type, mut bytes: Vec<u8>) -> Option<Self> {
        let layout = ElementLayout::of(ctx, ty)?;
        layout.scalar.clear_padding(&mut bytes);
        let whole = ty.element_count(ctx)?.checked_mul(layout.size() as u64);
        (bytes.len() == layout.size() || whole == Some(bytes.len() as u64))
            .then(|| Self::from_numbers(ctx, ty, layout, bytes))
    }

    /// Takes numbers as a file has them, in hexadecimal text or in bytecode.
    pub(crate) fn from_raw(
        ctx: &Context,
        ty: Type,
        layout: ElementLayout,
        raw: Bytes,
    ) -> Option<Self> {
        let (count, size) = (ty.element_count(ctx)?, layout.size());
        let is_as_stored = layout.scalar.width() as usize == 8 * layout.scalar.size()
            && count.checked_mul(size as u64) == Some(raw.len() as u64)
            && raw.len() > size
            && !raw.repeats(size);
        if is_as_stored {
            return Some(Self::with_data(ctx, ty, false, DenseData::Numbers(raw)));
        }
        if !layout.packs_bits() {
            return Self::from_le_bytes(ctx, ty, raw.into_vec());
        }
        let bytes = match raw[..] {
            [all @ (0 | 0xFF)] => vec![all & 1],
            _ if count.div_ceil(8) == raw.len() as u64 => (0..count as usize)
                .map(|index| raw[index / 8] >> (index % 8) & 1)
                .collect(),
            // Later versions of MLIR give each element a byte, and a splat just one.
            _ if raw.iter().all(|byte| matches!(byte, 0 | 1 | 0xFF)) => raw.into_vec(),
            _ => return None,
        };
        Self::from_le_bytes(ctx, ty, bytes)
    }

    pub(crate) fn from_numbers(
        ctx: &Context,
        ty: Type,
        layout: ElementLayout,
        mut bytes: Vec<u8>,
    ) -> Self {
        let size = layout.size();
        let splat = !bytes.is_empty() && bytes[size..] == bytes[..bytes.len() - size];
        if splat {
            bytes.truncate(size);
        }
        Self::with_data(ctx, ty, splat, DenseData::Numbers(bytes.into()))
    }

    pub(crate) fn from_strings(ctx: &Context, ty: Type, mut strings: Vec<Box<[u8]>>) -> Self {
        let splat = !strings.is_empty() && strings.iter().all(|string| *string == strings[0]);
        if splat {
            strings.truncate(1);
        }
        Self::with_data(ctx, ty, splat, DenseData::Strings(strings.into()))
    }

    pub(super) fn with_data(ctx: &Context, ty: Type, splat: bool, data: DenseData) -> Self {
        let len = ty
            .element_count(ctx)
            .expect("dense elements have a static shape");
        Self {
            ty,
            len,
            splat,
            data,
        }
    }

    /// The shaped type.
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// The number of elements, or `u64::MAX` if there are more.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether one value stands for every element.
    pub fn is_splat(&self) -> bool {
        self.splat
    }

    /// The stored numbers, each in little-endian order and padded to whole bytes; `None` for strings.
    ///
    /// A splat stores one element.
    pub fn as_le_bytes(&self) -> Option<&[u8]> {
        match &self.data {
            DenseData::Numbers(bytes) => Some(bytes),
            DenseData::Strings(_) => None,
        }
    }

    /// The element at `index`, if there is one. A complex number is an array of its two parts.
    pub fn get(&self, ctx: &Context, index: u64) -> Option<Attribute> {
        if index >= self.len {
            return None;
        }
        let index = if self.splat { 0 } else { index as usize };
        let bytes = match &self.data {
            DenseData::Numbers(bytes) => bytes,
            DenseData::Strings(strings) => {
                return Some(Attribute::typed_string(
                    ctx,
                    &strings[index],
                    self.ty.element_type(ctx)?,
                ));
            }
        };
        let layout = ElementLayout::of(ctx, self.ty)?;
        let (scalar, element) = (
            layout.scalar,
            &bytes[index * layout.size()..][..layout.size()],
        );
        if !layout.complex {
            return Some(scalar.read(ctx, element));
        }
        let (real, imaginary) = element.split_at(scalar.size());
        Some(Attribute::array(
            ctx,
            &[scalar.read(ctx, real), scalar.read(ctx, imaginary)],
        ))
    }

    /// Every element in order; a splat repeats its value.
    pub fn iter<'a>(&'a self, ctx: &'a Context) -> impl Iterator<Item = Attribute> + 'a {
        (0..self.len).map_while(|index| self.get(ctx, index))
    }

    /// Roughly the bytes that the elements print as.
    pub(super) fn printed_size(&self, ctx: &Context) -> usize {
        let rank = self.ty.shape(ctx).map_or(0, <[_]>::len);
        match &self.data {
            DenseData::Numbers(bytes) => 2 * bytes.len() + 2 * rank,
            DenseData::Strings(strings) => {
                strings.iter().map(|string| string.len() + 4).sum::<usize>() + 2 * rank
            }
        }
    }
}

/// A list of integers or floats of one type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DenseArray(ArrayData);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum ArrayData {
    I32(Box<[i32]>),
    I64(Box<[i64]>),
    Other(Scalar, Box<[u8]>),
}

impl DenseArray {
    /// Packs `values`, which must all be of type `element`.
    ///
    /// Returns `None` unless that is `i1`, or an integer or float type that fills whole bytes.
    pub fn new(ctx: &Context, element: Type, values: &[Attribute]) -> Option<Self> {
        let width = element.bit_width(ctx)?;
        let scalar = Scalar::of(ctx, element).filter(|_| width == 1 || width % 8 == 0)?;
        let mut bytes = Vec::with_capacity(values.len() * scalar.size());
        values
            .iter()
            .try_for_each(|&value| scalar.append(ctx, value, &mut bytes))?;
        Some(Self::from_bytes(ctx, element, bytes))
    }

    pub(super) fn of_i32s(values: &[i32]) -> Self {
        Self(ArrayData::I32(values.into()))
    }

    pub(super) fn of_i64s(values: &[i64]) -> Self {
        Self(ArrayData::I64(values.into()))
    }

    pub(crate) fn from_bytes(ctx: &Context, element: Type, bytes: Vec<u8>) -> Self {
        Self(match element {
            Type::I32 => ArrayData::I32(
                bytes
                    .as_chunks()
                    .0
                    .iter()
                    .copied()
                    .map(i32::from_le_bytes)
                    .collect(),
            ),
            Type::I64 => ArrayData::I64(
                bytes
                    .as_chunks()
                    .0
                    .iter()
                    .copied()
                    .map(i64::from_le_bytes)
                    .collect(),
            ),
            _ => ArrayData::Other(
                Scalar::of(ctx, element).expect("a dense array holds numbers"),
                bytes.into(),
            ),
        })
    }

    /// The type of the elements.
    pub fn element_type(&self) -> Type {
        match &self.0 {
            ArrayData::I32(_) => Type::I32,
            ArrayData::I64(_) => Type::I64,
            ArrayData::Other(scalar, _) => scalar.ty(),
        }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        match &self.0 {
            ArrayData::I32(values) => values.len(),
            ArrayData::I64(values) => values.len(),
            ArrayData::Other(scalar, bytes) => bytes.len() / scalar.size(),
        }
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The element at `index`, if there is one.
    pub fn get(&self, ctx: &Context, index: usize) -> Option<Attribute> {
        Some(match &self.0 {
            ArrayData::I32(values) => {
                Attribute::integer(ctx, Type::I32, (*values.get(index)?).into())
            }
            ArrayData::I64(values) => Attribute::integer(ctx, Type::I64, *values.get(index)?),
            ArrayData::Other(scalar, bytes) => {
                scalar.read(ctx, bytes.chunks_exact(scalar.size()).nth(index)?)
            }
        })
    }

    /// Every element in order.
    pub fn iter<'a>(&'a self, ctx: &'a Context) -> impl Iterator<Item = Attribute> + 'a {
        (0..self.len()).map_while(|index| self.get(ctx, index))
    }

    pub(crate) fn as_i32s(&self) -> Option<&[i32]> {
        match &self.0 {
            ArrayData::I32(values) => Some(values),
            _ => None,
        }
    }

    pub(crate) fn as_i64s(&self) -> Option<&[i64]> {
        match &self.0 {
            ArrayData::I64(values) => Some(values),
            _ => None,
        }
    }

    /// The storage of elements that are neither `i32` nor `i64`.
    pub(crate) fn as_packed(&self) -> Option<(Scalar, &[u8])> {
        match &self.0 {
            ArrayData::Other(scalar, bytes) => Some((*scalar, bytes)),
            _ => None,
        }
    }

    pub(super) fn size_in_bytes(&self) -> usize {
        self.as_packed()
            .map_or(4 * self.len(), |(_, bytes)| bytes.len())
    }
}
