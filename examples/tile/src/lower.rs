//! The hooks of the conversion: what each op does, as loops over buffers.

use ods_dialects::{affine, arith, memref, vector};
use ods_ir::hooks::Convert;
use ods_ir::rewrite::Converter;
use ods_ir::{AffineExpr, AffineMap, Attribute, Builder, OpId, SymbolTables, Type, Value};

use crate::{LowerAdd, LowerLiteral, LowerMatmul, LowerMul, LowerPrint, LowerTranspose};

impl Convert for LowerLiteral {
    fn convert(self, c: &mut Converter<'_>) -> bool {
        let Some(ty) = buffer_type(c, self.op) else {
            return false;
        };
        let mut symbols = SymbolTables::new();
        let module = symbols.nearest(c, self.op).expect("there is a module");
        let name = symbols.unique_name(c, module, "literal");
        let global = memref::GlobalOp::new(c, &name, ty);
        global.set_initial_value(c, Some(self.value));
        global.set_constant(c, true);
        symbols.insert(c, module, global.id());
        let buffer = memref::GetGlobalOp::new(c, &name, ty);
        c.replace_with(buffer);
        true
    }
}

impl Convert for LowerAdd {
    fn convert(self, c: &mut Converter<'_>) -> bool {
        fill(c, self.op, |b, buffers, at| {
            let [x, y] = [0, 1].map(|side| load(b, buffers[side], at));
            arith::AddFOp::new(b, x, y).result(b)
        })
    }
}

impl Convert for LowerMul {
    fn convert(self, c: &mut Converter<'_>) -> bool {
        fill(c, self.op, |b, buffers, at| {
            let [x, y] = [0, 1].map(|side| load(b, buffers[side], at));
            arith::MulFOp::new(b, x, y).result(b)
        })
    }
}

impl Convert for LowerTranspose {
    fn convert(self, c: &mut Converter<'_>) -> bool {
        fill(c, self.op, |b, buffers, [i, j]| load(b, buffers[0], [j, i]))
    }
}

impl Convert for LowerMatmul {
    fn convert(self, c: &mut Converter<'_>) -> bool {
        fill(c, self.op, |b, buffers, [i, j]| {
            let zero = Attribute::float(b, Type::F64, 0.0);
            let zero = arith::ConstantOp::new(b, zero).result(b);

            let sum = affine::ForOp::counting(b, self.inner, &[zero], |b, k, so_far| {
                let (x, y) = (load(b, buffers[0], [i, k]), load(b, buffers[1], [k, j]));
                let product = arith::MulFOp::new(b, x, y).result(b);
                vec![arith::AddFOp::new(b, so_far[0], product).result(b)]
            });
            sum.results(b)[0]
        })
    }
}

impl Convert for LowerPrint {
    fn convert(self, c: &mut Converter<'_>) -> bool {
        let (input, last) = (c.values(self.input)[0], self.columns - 1);
        repeat(c, self.rows, |b, i| {
            repeat(b, last, |b, j| {
                let element = load(b, input, [i, j]);
                let comma = vector::PunctuationAttr::new(b, vector::Separator::Comma);
                vector::PrintOp::new(b, Some(element))
                    .set_punctuation(b, comma.expect("it is valid"));
            });
            let last = arith::ConstantOp::new(b, Attribute::integer(b, Type::INDEX, last));
            let element = load(b, input, [i, last.result(b)]);
            vector::PrintOp::new(b, Some(element));
        });
        c.replace(&[]);
        true
    }
}

/// Replaces `op` by a new buffer. `element` computes each element from the buffers of the operands,
/// and from its row and column.
fn fill(
    c: &mut Converter<'_>,
    op: OpId,
    element: impl FnOnce(&mut Builder<'_>, &[Value], [Value; 2]) -> Value,
) -> bool {
    let Some(ty) = buffer_type(c, op) else {
        return false;
    };
    let inputs = c.operands_of(op);
    let buffer = memref::AllocOp::new(c, &[], &[], ty).alloc(c);
    let sizes = ty.shape(c).expect("it is a matrix").to_vec();
    repeat(c, sizes[0], |b, i| {
        repeat(b, sizes[1], |b, j| {
            let (value, map) = (element(b, &inputs, [i, j]), identity(b));
            affine::StoreOp::new(b, value, buffer, &[i, j], map);
        });
    });
    // A program is one block, so the buffer can live until that ends.
    let end = c.parent_block(op).and_then(|block| c.last_op(block));
    memref::DeallocOp::new(&mut Builder::before(c, end.expect("it has `op`")), buffer);
    c.replace(&[buffer]);
    true
}

fn repeat(b: &mut Builder<'_>, times: i64, body: impl FnOnce(&mut Builder<'_>, Value)) {
    affine::ForOp::counting(b, times, &[], |b, counter, _| {
        body(b, counter);
        Vec::new()
    });
}

fn load(b: &mut Builder<'_>, buffer: Value, at: [Value; 2]) -> Value {
    affine::LoadOp::new(b, buffer, &at, identity(b)).result(b)
}

fn identity(b: &Builder<'_>) -> Attribute {
    let results = vec![AffineExpr::dimension(b, 0), AffineExpr::dimension(b, 1)];
    Attribute::affine_map(
        b,
        AffineMap {
            dimensions: 2,
            symbols: 0,
            results,
        },
    )
}

/// The type of the buffer for the result of `op`, if all of its matrices have known shapes.
fn buffer_type(c: &Converter<'_>, op: OpId) -> Option<Type> {
    let matrices = c.types_of(&[c.results(op), c.operands(op)].concat());
    let buffers = c.types(&matrices);
    let all_convert = std::iter::zip(&matrices, &buffers).all(|(old, new)| old != new);
    all_convert.then(|| buffers[0])
}
