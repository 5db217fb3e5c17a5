//! Keeps subscripts in the form that prints in line, after other rewrites have changed their operands.

use std::collections::{HashMap, HashSet};

use ods_ir::hooks::Canonicalize;
use ods_ir::rewrite::Rewriter;
use ods_ir::{AffineExpr, AffineMap, Attribute, Ir, Value};

use super::evaluate::{Part, evaluate};
use super::{LoadOp, PrefetchOp, StoreOp, VectorLoadOp, VectorStoreOp};
use crate::support::{constant, map, postfix};

/// The same indices with the constants in the map, and each other operand once, in the order of use.
fn tidied(ir: &Ir, old: &AffineMap, operands: &[Value]) -> Option<(Attribute, Vec<Value>)> {
    let symbolic: HashSet<_> = operands.get(old.dimensions as usize..)?.iter().collect();
    let (mut inputs, mut dimensions, mut symbols) = (HashMap::new(), Vec::new(), Vec::new());
    let mut input = |value: Value| {
        *inputs
            .entry(value)
            .or_insert_with(|| match constant(ir, value) {
                Some(number) => AffineExpr::constant(ir, number),
                None if symbolic.contains(&value) => {
                    symbols.push(value);
                    AffineExpr::symbol(ir, symbols.len() as u32 - 1)
                }
                None => {
                    dimensions.push(value);
                    AffineExpr::dimension(ir, dimensions.len() as u32 - 1)
                }
            })
    };
    let results = old.results.iter().map(|&expr| {
        evaluate(postfix(ir, expr), old.dimensions, operands, |part| {
            Some(match part {
                Part::Constant(number) => AffineExpr::constant(ir, number),
                Part::Input(value) => input(value),
                Part::Binary(operator, lhs, rhs) => AffineExpr::binary(ir, operator, lhs, rhs),
            })
        })
    });
    let new = AffineMap {
        results: results.collect::<Option<_>>()?,
        dimensions: dimensions.len() as u32,
        symbols: symbols.len() as u32,
    };
    (new != *old).then(|| {
        (
            Attribute::affine_map(ir, new),
            [dimensions, symbols].concat(),
        )
    })
}

macro_rules! accesses {
    ($($op:ident)*) => {$(
        impl Canonicalize for $op {
            fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
                let old = map(rewriter, self.map(rewriter));
                let Some((new, operands)) = tidied(rewriter, old, self.indices(rewriter)) else {
                    return false;
                };
                self.set_map(rewriter, new);
                self.set_indices(rewriter, &operands);
                true
            }
        }
    )*};
}

accesses!(LoadOp StoreOp VectorLoadOp VectorStoreOp PrefetchOp);
