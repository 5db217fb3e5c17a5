//! Moves dense elements to and from Rust's own numbers, and gives them another shape.

use super::dense::Scalar;
use super::{Attribute, DenseElements, FloatKind};
use crate::{Context, Signedness, Type};

/// A Rust number that is an element of a `dense<...>`: `bool`, `f32`, `f64`, or an integer of up to
/// 64 bits.
///
/// An integer stands for the types of its width that are signless or have its sign. `index` has 64
/// bits.
pub trait Element: sealed::Number {}

mod sealed {
    use crate::{Context, Type};

    pub trait Number: Copy + 'static {
        fn stands_for(ctx: &Context, element: Type) -> bool;
        fn append(self, bytes: &mut Vec<u8>);
        fn read(bytes: &[u8], index: usize) -> Self;
    }
}

fn is_integer(ctx: &Context, element: Type, bits: u32, sign: Signedness) -> bool {
    let storage = element.integer_storage(ctx);
    storage == Some((bits, Signedness::Signless)) || storage == Some((bits, sign))
}

macro_rules! elements {
    ($($number:ty: $test:expr;)*) => {$(
        impl Element for $number {}

        impl sealed::Number for $number {
            fn stands_for(ctx: &Context, element: Type) -> bool {
                $test(ctx, element)
            }

            fn append(self, bytes: &mut Vec<u8>) {
                bytes.extend_from_slice(&self.to_le_bytes());
            }

            fn read(bytes: &[u8], index: usize) -> Self {
                Self::from_le_bytes(bytes.as_chunks().0[index])
            }
        }
    )*};
}

elements! {
    i8: |ctx, ty| is_integer(ctx, ty, 8, Signedness::Signed);
    i16: |ctx, ty| is_integer(ctx, ty, 16, Signedness::Signed);
    i32: |ctx, ty| is_integer(ctx, ty, 32, Signedness::Signed);
    i64: |ctx, ty| is_integer(ctx, ty, 64, Signedness::Signed);
    u8: |ctx, ty| is_integer(ctx, ty, 8, Signedness::Unsigned);
    u16: |ctx, ty| is_integer(ctx, ty, 16, Signedness::Unsigned);
    u32: |ctx, ty| is_integer(ctx, ty, 32, Signedness::Unsigned);
    u64: |ctx, ty| is_integer(ctx, ty, 64, Signedness::Unsigned);
    f32: |ctx, ty| Scalar::of(ctx, ty) == Some(Scalar::Float(FloatKind::F32));
    f64: |ctx, ty| Scalar::of(ctx, ty) == Some(Scalar::Float(FloatKind::F64));
}

impl Element for bool {}

impl sealed::Number for bool {
    fn stands_for(ctx: &Context, element: Type) -> bool {
        is_integer(ctx, element, 1, Signedness::Unsigned)
    }

    fn append(self, bytes: &mut Vec<u8>) {
        bytes.push(self.into());
    }

    fn read(bytes: &[u8], index: usize) -> Self {
        bytes[index] != 0
    }
}

impl DenseElements {
    /// Packs `values`: one for each element, or a single one for all of them.
    ///
    /// Returns `None` if `ty` has no static shape, or if the values differ from it in number or
    /// [type](Element).
    pub fn from_slice<T: Element>(ctx: &Context, ty: Type, values: &[T]) -> Option<Self> {
        if !T::stands_for(ctx, ty.element_type(ctx)?) {
            return None;
        }
        let mut bytes = Vec::with_capacity(size_of_val(values));
        values.iter().for_each(|value| value.append(&mut bytes));
        Self::from_le_bytes(ctx, ty, bytes)
    }

    /// Every element in order; a splat repeats its value. `None` unless they are of
    /// [that type](Element).
    pub fn values<'a, T: Element>(
        &'a self,
        ctx: &Context,
    ) -> Option<impl Iterator<Item = T> + use<'a, T>> {
        let (bytes, step) = (self.as_le_bytes()?, usize::from(!self.is_splat()));
        T::stands_for(ctx, self.ty().element_type(ctx)?)
            .then(|| (0..self.len()).map(move |index| T::read(bytes, index as usize * step)))
    }

    /// The same elements in the shape of `ty`. `None` unless that has as many, of the same type.
    pub fn reshaped(&self, ctx: &Context, ty: Type) -> Option<Self> {
        // The count saturates, so the largest one does not tell two shapes apart.
        let count = ty.element_count(ctx).filter(|&count| count < u64::MAX)?;
        let fits = count == self.len() && ty.element_type(ctx) == self.ty().element_type(ctx);
        fits.then(|| Self::with_data(ctx, ty, self.is_splat(), self.data.clone()))
    }
}

impl Attribute {
    /// `dense<...> : ty`, as [`DenseElements::from_slice`] makes it.
    pub fn dense_from_slice<T: Element>(ctx: &Context, ty: Type, values: &[T]) -> Option<Self> {
        DenseElements::from_slice(ctx, ty, values).map(|elements| Self::dense(ctx, elements))
    }

    /// This `dense<...>` in the shape of `ty`, as [`DenseElements::reshaped`] makes it.
    pub fn reshaped(self, ctx: &Context, ty: Type) -> Option<Self> {
        let elements = self.as_dense_elements(ctx)?.reshaped(ctx, ty)?;
        Some(Self::dense(ctx, elements))
    }
}
