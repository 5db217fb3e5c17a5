//! Dissolves loops of at most one turn, and keeps subscripts in the form that prints in line.

use std::collections::{HashMap, HashSet};

use ods_ir::hooks::Canonicalize;
use ods_ir::rewrite::Rewriter;
use ods_ir::{AffineExpr, AffineMap, Attribute, Ir, Value};

use super::evaluate::{Part, evaluate};
use super::{ForOp, LoadOp, PrefetchOp, StoreOp, VectorLoadOp, VectorStoreOp};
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

impl Canonicalize for ForOp {
    fn canonicalize(self, rewriter: &mut Rewriter<'_>) -> bool {
        self.simplify(rewriter).is_some()
    }
}

impl ForOp {
    fn simplify(self, r: &mut Rewriter<'_>) -> Option<()> {
        let (region, inits, results) = (
            self.region(r),
            self.inits(r).to_vec(),
            self.results(r).to_vec(),
        );
        let body = r.entry_block(region)?;
        let end = r.last_op(body)?;
        // In a graph region the loop may be handed its own results, which nothing could replace.
        let mut handed = inits.iter().chain(r.operands(end));
        handed
            .all(|&value| r.defining_op(value) != Some(self.id()))
            .then_some(())?;

        let (lower, upper) = self.known_bounds(r);
        let length = lower
            .zip(upper)
            .map(|(lower, upper)| i128::from(upper) - i128::from(lower));
        if length.is_some_and(|length| length <= 0) {
            r.replace_op(self.id(), &inits);
            return Some(());
        }

        // A value that no turn changes is known without the loop.
        let mut changed = false;
        for (at, (init, result)) in inits.into_iter().zip(results).enumerate() {
            let (carried, yielded) = (self.region_iter_args(r)[at], r.operands(end)[at]);
            let known = if yielded == carried || yielded == init {
                vec![(carried, init), (result, init)]
            } else {
                let is_last = length.is_some() && !r.is_defined_in(yielded, region);
                Vec::from_iter(is_last.then_some((result, yielded)))
            };
            for (old, new) in known {
                changed |= r.is_used(old);
                r.replace_all_uses(old, new);
            }
        }
        changed.then_some(())
    }
}
