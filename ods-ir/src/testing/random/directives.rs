//! Edits a plan so that a directive which ties several fields together can write them.

use ods_program::{Directive, Field};

use super::maker::Maker;
use super::plan::Plan;
use crate::engine::Fields;
use crate::{AffineConstraint, AffineExpr, AffineMap, AffineOperator, AffineSet, Attribute, Type};

impl<'c> Maker<'c> {
    pub(super) fn suit(&mut self, plan: &mut Plan<'c>, directive: &Directive) -> Option<()> {
        let ctx = self.ctx;
        match *directive {
            Directive::Affine(_, index, operand) => {
                let map = self.map_of(plan.operands[operand].types.len());
                let set = AffineSet {
                    dimensions: map.dimensions,
                    symbols: map.symbols,
                    constraints: map
                        .results
                        .iter()
                        .copied()
                        .map(AffineConstraint::Zero)
                        .collect(),
                };
                plan.set_attribute(index, Attribute::affine_map(ctx, map))
                    .or_else(|| plan.set_attribute(index, Attribute::affine_set(ctx, set)))
            }
            Directive::Filled(index, value, like) => {
                let values = vec![value; plan.member_count(like).ok()?];
                let members = vec![Attribute::integer(ctx, Type::I64, value); values.len()];
                plan.set_attribute(index, Attribute::i64_array(ctx, &values))
                    .or_else(|| plan.set_attribute(index, Attribute::array(ctx, &members)))
            }
            Directive::Cases(values, regions) => {
                let count = plan.member_count(Field::Region(regions)).ok()?;
                self.resize(plan, Field::Attribute(values), count)
            }
            _ => None,
        }
    }

    /// A map that uses each of its inputs, in order.
    fn map_of(&mut self, inputs: usize) -> AffineMap {
        use AffineOperator::{Add, CeilDiv, FloorDiv, Mod, Mul};
        let (ctx, dimensions) = (self.ctx, self.dice.between(0, inputs) as u32);
        let mut results = Vec::new();
        for position in 0..inputs as u32 {
            let input = match position.checked_sub(dimensions) {
                Some(symbol) => AffineExpr::symbol(ctx, symbol),
                None => AffineExpr::dimension(ctx, position),
            };
            let operator = self.dice.pick([Add, Add, Mul, Mod, FloorDiv, CeilDiv]);
            let constant = AffineExpr::constant(ctx, self.dice.pick([-3, -1, 1, 2, 7]));
            let term = match results.pop_if(|_| self.dice.chance(50)) {
                Some(last) => AffineExpr::binary(ctx, Add, last, input),
                None => input,
            };
            results.push(AffineExpr::binary(ctx, operator, term, constant));
        }
        if results.is_empty() && self.dice.chance(70) {
            results.push(AffineExpr::constant(ctx, self.dice.pick([-1, 0, 8])));
        }
        let symbols = inputs as u32 - dimensions;
        AffineMap {
            dimensions,
            symbols,
            results,
        }
    }
}
