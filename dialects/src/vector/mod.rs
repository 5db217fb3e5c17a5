//! The `vector` dialect: vectors of any rank.

mod lanes;
mod masks;
mod memory;
mod reductions;

use std::fmt;

use ods_ir::{Context, Ir, OpId, Type, TypeKind, Value};

use crate::support::{Verdict, ensure};

/// The `vector` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/vector/vector.ods", local_hooks)]
pub struct Vector;

/// An op that may stand in a `vector.mask`.
pub trait Maskable {
    /// The type of the mask that it takes. The op must have been verified.
    fn mask_type(&self, ir: &Ir) -> Option<Type>;
}

/// The size of one dimension of a vector.
#[derive(Clone, Copy, PartialEq)]
struct Size {
    count: i64,
    is_scalable: bool,
}

impl Size {
    const ONE: Self = Self {
        count: 1,
        is_scalable: false,
    };
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_scalable {
            true => write!(out, "[{}]", self.count),
            false => write!(out, "{}", self.count),
        }
    }
}

/// The sizes of a vector type; none for any other.
fn sizes_of(ctx: &Context, ty: Type) -> Vec<Size> {
    let TypeKind::Vector {
        shape, scalable, ..
    } = ty.kind(ctx)
    else {
        return Vec::new();
    };
    let size = |(&count, &is_scalable): (&i64, &bool)| Size { count, is_scalable };
    shape.iter().zip(scalable).map(size).collect()
}

fn sizes(ir: &Ir, value: Value) -> Vec<Size> {
    sizes_of(ir, ir.type_of(value))
}

fn vector(ctx: &Context, sizes: &[Size], element: Type) -> Type {
    let (shape, scalable): (Vec<_>, Vec<_>) = sizes
        .iter()
        .map(|size| (size.count, size.is_scalable))
        .unzip();
    Type::scalable_vector(ctx, &shape, &scalable, element)
}

/// The same, but with no sizes the element itself.
fn vector_or_scalar(ctx: &Context, sizes: &[Size], element: Type) -> Type {
    if sizes.is_empty() {
        element
    } else {
        vector(ctx, sizes, element)
    }
}

/// How many bits a scalar takes, if that is known.
fn bits(ctx: &Context, ty: Type) -> Option<i128> {
    if ty == Type::INDEX {
        Some(64)
    } else {
        ty.bit_width(ctx).map(i128::from)
    }
}

/// Checks the type of the value that messages call `what`.
fn verify_type(ir: &Ir, op: impl Into<OpId>, what: &str, value: Value, wanted: Type) -> Verdict {
    let found = ir.type_of(value);
    ensure!(
        ir,
        op,
        found == wanted,
        "needs {what} of type '{}', but has '{}'",
        wanted.display(ir),
        found.display(ir)
    );
    Ok(())
}
