//! Computes on constants one element at a time, whether they are scalars, splats or dense.
//!
//! Invariant: a splat stays one number however large its type, and no element is interned.

use std::borrow::Cow;

use ods_ir::{Attribute, AttributeKind, DenseElements, Float, FloatKind, Integer, Ir, Type, Value};

use super::element;

/// How many bits a number of type `ty` has.
pub(super) fn width(ir: &Ir, ty: Type) -> Option<u32> {
    if ty == Type::INDEX {
        Some(64)
    } else {
        ty.bit_width(ir)
    }
}

/// How many bytes a number of `width` bits takes in a dense attribute.
fn size(width: u32) -> usize {
    width.div_ceil(8).max(1) as usize
}

/// An element that folds compute with.
pub(super) trait Number: Sized {
    /// What it takes to read one.
    type Format: Copy;

    /// The format of `ty`, if that is this kind of number.
    fn format(ir: &Ir, ty: Type) -> Option<Self::Format>;

    /// Reads little-endian bytes.
    fn read(format: Self::Format, bytes: &[u8]) -> Self;

    /// Appends what [`Number::read`] reads.
    fn write(&self, bytes: &mut Vec<u8>);
}

impl Number for Integer {
    type Format = u32;

    fn format(ir: &Ir, ty: Type) -> Option<u32> {
        width(ir, ty).filter(|_| ty.as_float(ir).is_none())
    }

    fn read(width: u32, bytes: &[u8]) -> Self {
        Self::from_le_bytes(width, bytes)
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        let end = bytes.len() + size(self.width());
        bytes.extend(self.to_le_bytes());
        bytes.resize(end, 0);
    }
}

impl Number for Float {
    type Format = FloatKind;

    fn format(ir: &Ir, ty: Type) -> Option<FloatKind> {
        ty.as_float(ir)
    }

    fn read(kind: FloatKind, bytes: &[u8]) -> Self {
        Self::from_bits(
            kind,
            bytes
                .iter()
                .rev()
                .fold(0, |bits, &byte| bits << 8 | u128::from(byte)),
        )
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend_from_slice(&self.to_bits().to_le_bytes()[..size(self.kind().width())]);
    }
}

/// The numbers of a constant: one for each element, or a single one for all.
pub(super) struct Constant<'a> {
    ir: &'a Ir,
    element: Type,
    size: usize,
    bytes: Cow<'a, [u8]>,
}

impl<'a> Constant<'a> {
    /// The constant that `value` is, if it is a number or dense numbers.
    #[inline]
    pub(super) fn of(ir: &'a Ir, value: Value) -> Option<Self> {
        Self::read(ir, value, ir.constant(value)?)
    }

    /// The constants that both values are. Most often one is none, and then neither is read.
    #[inline]
    pub(super) fn pair(ir: &'a Ir, left: Value, right: Value) -> Option<(Self, Self)> {
        let (first, second) = (ir.constant(left)?, ir.constant(right)?);
        Some((Self::read(ir, left, first)?, Self::read(ir, right, second)?))
    }

    fn read(ir: &'a Ir, value: Value, attribute: Attribute) -> Option<Self> {
        (attribute.ty(ir)? == ir.type_of(value)).then_some(())?;
        let element = element(ir, ir.type_of(value));
        let bytes = match attribute.kind(ir) {
            AttributeKind::Integer { value, .. } => bytes_of(value).into(),
            AttributeKind::Float(value) => bytes_of(value).into(),
            AttributeKind::DenseElements(dense) => dense.as_le_bytes()?.into(),
            _ => return None,
        };
        Some(Self {
            ir,
            element,
            size: size(width(ir, element)?),
            bytes,
        })
    }

    fn count(&self) -> usize {
        self.bytes.len() / self.size
    }

    /// The bytes of the element at `index`.
    pub(super) fn bytes_at(&self, index: usize) -> &[u8] {
        let index = if self.count() == 1 { 0 } else { index };
        &self.bytes[index * self.size..][..self.size]
    }

    /// The element at `index`, if it is an `N`.
    pub(super) fn at<N: Number>(&self, index: usize) -> Option<N> {
        Some(N::read(
            N::format(self.ir, self.element)?,
            self.bytes_at(index),
        ))
    }

    /// The number that every element is, if there is one.
    pub(super) fn uniform<N: Number>(&self) -> Option<N> {
        if self.count() == 1 { self.at(0) } else { None }
    }

    /// The same bits as a constant for `result`.
    pub(super) fn reinterpret(self, result: Value) -> Option<Attribute> {
        from_bytes(self.ir, result, self.bytes.into_owned())
    }

    /// A constant for `result` with `compute` of each element.
    pub(super) fn map<A: Number, R: Number>(
        &self,
        result: Value,
        compute: impl Fn(&A) -> Option<R>,
    ) -> Option<Attribute> {
        build(self.ir, result, &[self], |index, bytes| {
            compute(&self.at(index)?)?.write(bytes);
            Some(())
        })
    }

    /// A constant for `result` with `compute` of each element and its partner in `other`.
    pub(super) fn zip<A: Number, R: Number>(
        &self,
        other: &Self,
        result: Value,
        compute: impl Fn(&A, &A) -> Option<R>,
    ) -> Option<Attribute> {
        build(self.ir, result, &[self, other], |index, bytes| {
            compute(&self.at(index)?, &other.at(index)?)?.write(bytes);
            Some(())
        })
    }
}

fn bytes_of(number: &impl Number) -> Vec<u8> {
    let mut bytes = Vec::new();
    number.write(&mut bytes);
    bytes
}

/// A constant for `result` whose elements `append` writes, one for each element of `operands`.
pub(super) fn build(
    ir: &Ir,
    result: Value,
    operands: &[&Constant<'_>],
    append: impl Fn(usize, &mut Vec<u8>) -> Option<()>,
) -> Option<Attribute> {
    let mut counts = operands
        .iter()
        .map(|operand| operand.count())
        .filter(|&count| count != 1);
    let count = counts.next().unwrap_or(1);
    if counts.any(|other| other != count) {
        return None;
    }
    let mut bytes = Vec::new();
    (0..count).try_for_each(|index| append(index, &mut bytes))?;
    from_bytes(ir, result, bytes)
}

/// A constant for `result`, which has integer elements, with `value` in each.
pub(super) fn filled(ir: &Ir, result: Value, value: i64) -> Option<Attribute> {
    let width = Integer::format(ir, element(ir, ir.type_of(result)))?;
    from_bytes(ir, result, bytes_of(&Integer::from_i64(width, value)))
}

/// `None` if the shape of `result` is not static.
fn from_bytes(ir: &Ir, result: Value, bytes: Vec<u8>) -> Option<Attribute> {
    let ty = ir.type_of(result);
    Some(match (Integer::format(ir, ty), Float::format(ir, ty)) {
        (Some(width), _) => Attribute::of_integer(ir, ty, Integer::read(width, &bytes)),
        (_, Some(kind)) => Attribute::of_float(ir, Float::read(kind, &bytes)),
        _ => Attribute::dense(ir, DenseElements::from_le_bytes(ir, ty, bytes)?),
    })
}

/// `true` or `false` as an `i1`.
pub(super) fn bit(value: bool) -> Integer {
    Integer::from_u64(1, value.into())
}

/// Implements `Fold` for each `Op: compute;`, where `compute` gives `None` if the result is undefined.
/// The two names are those under which it sees the op and the IR.
macro_rules! binary_folds {
    (|$op:ident, $ir:ident| $number:ty; $($name:ident: $compute:expr;)*) => {$(
        impl ods_ir::hooks::Fold for super::$name {
            fn fold(self, $ir: &ods_ir::Ir) -> Option<ods_ir::Folded> {
                let $op = self;
                let (left, right) = Constant::pair($ir, $op.lhs($ir), $op.rhs($ir))?;
                Some(left.zip::<$number, $number>(&right, $op.result($ir), $compute)?.into())
            }
        }
    )*};
}
pub(super) use binary_folds;
