//! What each op computes, in terms of `arith` and `scf` on single elements.

use ods_dialects::{arith, scf};
use ods_ir::builtin::UnrealizedConversionCastOp as CastOp;
use ods_ir::{Attribute, Builder, Context, Type, Value};

use crate::verify::matrix_shape;
use crate::{AddOp, ConstantOp, MatmulOp, PowerOp, SumOp, TensorType};

/// An op that can compute its result from scalars.
pub trait Scalarize {
    /// Builds the elements of the op's result, row by row.
    fn scalarize(&self, b: &mut Builder<'_>) -> Vec<Value>;
}

impl Scalarize for ConstantOp {
    fn scalarize(&self, b: &mut Builder<'_>) -> Vec<Value> {
        let values = self.value(b).values(b).into_iter();
        values.map(|value| constant(b, Type::I32, value)).collect()
    }
}

impl Scalarize for AddOp {
    fn scalarize(&self, b: &mut Builder<'_>) -> Vec<Value> {
        let pairs = std::iter::zip(unpack(b, self.lhs(b)), unpack(b, self.rhs(b)));
        pairs.map(|(x, y)| sum(b, vec![x, y])).collect()
    }
}

impl Scalarize for SumOp {
    fn scalarize(&self, b: &mut Builder<'_>) -> Vec<Value> {
        let elements = unpack(b, self.input(b));
        vec![sum(b, elements)]
    }
}

impl Scalarize for MatmulOp {
    fn scalarize(&self, b: &mut Builder<'_>) -> Vec<Value> {
        let (_, inner) = matrix_shape(b, b.type_of(self.lhs(b))).expect("it is verified");
        let (lhs, rhs) = (unpack(b, self.lhs(b)), unpack(b, self.rhs(b)));
        multiply(b, &lhs, &rhs, inner)
    }
}

/// A loop that starts from the identity, and multiplies by the base in each turn.
impl Scalarize for PowerOp {
    fn scalarize(&self, b: &mut Builder<'_>) -> Vec<Value> {
        let base = unpack(b, self.base(b));
        let side = base.len().isqrt();
        let diagonal = (0..base.len()).map(|i| i32::from(i / side == i % side));
        let identity: Vec<_> = diagonal.map(|x| constant(b, Type::I32, x)).collect();
        let [zero, one] = [0, 1].map(|x| constant(b, Type::INDEX, x));
        let count = self.exponent(b);
        let turns = scf::ForOp::with_body(b, zero, count, one, &identity, |b, _, so_far| {
            multiply(b, so_far, &base, side)
        });
        turns.results(b).to_vec()
    }
}

fn constant(b: &mut Builder<'_>, ty: Type, value: i32) -> Value {
    let value = Attribute::integer(b, ty, value.into());
    arith::ConstantOp::new(b, value).result(b)
}

fn sum(b: &mut Builder<'_>, terms: Vec<Value>) -> Value {
    let add = |x, y| arith::AddIOp::new(b, x, y).result(b);
    terms.into_iter().reduce(add).expect("no tensor is empty")
}

/// The product of a matrix with `inner` columns and one with `inner` rows.
fn multiply(b: &mut Builder<'_>, lhs: &[Value], rhs: &[Value], inner: usize) -> Vec<Value> {
    let columns = rhs.len() / inner;
    let mut product = Vec::new();
    for row in lhs.chunks(inner) {
        for column in 0..columns {
            let pairs = row.iter().zip(rhs[column..].iter().step_by(columns));
            let terms = pairs.map(|(&x, &y)| arith::MulIOp::new(b, x, y).result(b));
            let terms = terms.collect();
            product.push(sum(b, terms));
        }
    }
    product
}

/// The types that stand for `ty`: an `i32` for each element of a tensor, or else `ty` itself.
pub fn scalar_types(ctx: &Context, ty: Type) -> Vec<Type> {
    match TensorType::cast(ctx, ty) {
        Some(tensor) => vec![Type::I32; tensor.size(ctx)],
        None => vec![ty],
    }
}

/// Takes a value apart. The cast folds away once it meets that of [`pack`].
pub fn unpack(b: &mut Builder<'_>, value: Value) -> Vec<Value> {
    let types = scalar_types(b, b.type_of(value));
    CastOp::new(b, &[value], &types).outputs(b).to_vec()
}

/// Puts `scalars` together again, and uses that in place of `value`.
pub fn pack(b: &mut Builder<'_>, scalars: &[Value], value: Value) {
    let packed = CastOp::new(b, scalars, &[b.type_of(value)]).outputs(b)[0];
    b.replace_all_uses(value, packed);
}
