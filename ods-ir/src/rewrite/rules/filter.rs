//! Finds out quickly that none of a group's rules fits an op, which is the usual case.
//!
//! Invariant: it rules a variant out only if one of that variant's tests would fail.

use ods_program::{Field, Number, Position, Query, RuleGroup};

use super::Asker;
use crate::core::links::Env;
use crate::engine::Build;
use crate::{Attribute, Context, Ir, OpId, OpName, Traits, Value};

/// A set of a group's variants, by their place in it.
type Variants = u128;

/// What variants ask of the op that defines one of the root's operands.
#[derive(Default)]
struct Demands {
    /// The variants that ask anything.
    any: Variants,
    constant: Variants,
    by_name: Vec<(OpName, Variants)>,
}

/// An operand of the root, or an operand of the op that defines that.
#[derive(Clone, Copy)]
struct Place(usize, Option<usize>);

/// What a test needs, where that is quicker to look at than the test is to ask.
#[derive(Clone, Copy)]
enum Need {
    Same(Place, Place),
    Constant(Place),
    /// A constant that may be this number.
    Integer(Place, i128),
}

/// Many variants share a test, so one failure rules out all of them.
#[derive(Default)]
pub(crate) struct Filter {
    /// The rule that each variant belongs to, and its place there.
    variants: Vec<(usize, usize)>,
    all: Variants,
    /// For each query, the variants that have it as a test.
    testers: Vec<Variants>,
    /// By the place of the operand.
    demands: Vec<Demands>,
    /// For each variant, what its tests need, with all variants that share each test.
    needs: Vec<Vec<(Need, Variants)>>,
    /// The answer to each query that is a literal.
    pub(super) literals: Vec<Option<Attribute>>,
}

impl Filter {
    /// `None` if the group has too many variants. `ops` are its names.
    pub(super) fn of(group: &RuleGroup, ops: &[OpName], env: &Env<'_>) -> Option<Self> {
        let literal = |query: &Query| match query {
            Query::Literal(literal) => Some(literal.build(env)),
            _ => None,
        };
        let mut filter = Self {
            literals: group.queries.iter().map(literal).collect(),
            testers: vec![0; group.queries.len()],
            ..Self::default()
        };
        for (index, rule) in group.rules.iter().enumerate() {
            for (place, variant) in rule.variants.iter().enumerate() {
                let bit = Variants::checked_shl(1, filter.variants.len() as u32)?;
                variant
                    .tests
                    .iter()
                    .for_each(|&test| filter.testers[test] |= bit);
                filter.variants.push((index, place));
                filter.all |= bit;
                filter.needs.push(Vec::new());
            }
        }
        for test in 0..group.queries.len() {
            filter.add_short_cut(env.ctx, group, ops, test);
        }
        Some(filter)
    }

    /// Notes a test that the operands near the root decide, or can make fail.
    fn add_short_cut(
        &mut self,
        ctx: &Context,
        group: &RuleGroup,
        ops: &[OpName],
        test: usize,
    ) -> Option<()> {
        let testers = Some(self.testers[test]).filter(|&testers| testers != 0)?;
        let place = |value| Place::of(ctx, group, ops, value);
        let (constant, number) = match group.queries[test] {
            Query::Same(a, b) => {
                self.add_need(Need::Same(place(a)?, place(b)?), testers);
                return Some(());
            }
            Query::Definer(value, name) => {
                let Place(operand, None) = place(value)? else {
                    return None;
                };
                let by_name = &mut self.demand(operand, testers).by_name;
                match by_name.iter_mut().find(|demand| demand.0 == ops[name]) {
                    Some(demand) => demand.1 |= testers,
                    None => by_name.push((ops[name], testers)),
                }
                return Some(());
            }
            Query::Constant(value) | Query::IsConstant(value) => (place(value)?, None),
            Query::IsNumber(constant, ref number) => match group.queries[constant] {
                Query::Constant(value) => (place(value)?, Some(number)),
                _ => return None,
            },
            _ => return None,
        };
        if let Place(operand, None) = constant {
            self.demand(operand, testers).constant |= testers;
        }
        match (constant, number) {
            (_, Some(&Number::Integer(number))) => {
                self.add_need(Need::Integer(constant, number), testers)
            }
            (Place(_, Some(_)), _) => self.add_need(Need::Constant(constant), testers),
            (Place(_, None), _) => {}
        }
        Some(())
    }

    fn add_need(&mut self, need: Need, testers: Variants) {
        for (variant, needs) in self.needs.iter_mut().enumerate() {
            needs.extend((testers >> variant & 1 == 1).then_some((need, testers)));
        }
    }

    /// The demands on an operand, which `testers` now make too.
    fn demand(&mut self, operand: usize, testers: Variants) -> &mut Demands {
        self.demands
            .resize_with(self.demands.len().max(operand + 1), Demands::default);
        let demands = &mut self.demands[operand];
        demands.any |= testers;
        demands
    }

    /// The variants that the operands near `root` leave.
    #[inline]
    pub(super) fn candidates(&self, ir: &Ir, root: OpId) -> Variants {
        let operands = ir.operands(root);
        let mut left = self.all;
        for (demands, &operand) in self.demands.iter().zip(operands) {
            left &= !demands.any | demands.met_by(ir, operand);
        }
        // The deeper needs are tested only until one variant meets them, since later ones are seldom tried.
        while let Some(needs) = self.needs.get(left.trailing_zeros() as usize)
            && let Some((_, testers)) = needs.iter().find(|need| !need.0.is_met(ir, operands))
        {
            left &= !testers;
        }
        left
    }

    /// The first rule with a variant among those `left` that passes all of its tests.
    pub(super) fn first_rule(&self, asker: &mut Asker<'_>, mut left: Variants) -> Option<usize> {
        let group = asker.group;
        loop {
            let &(rule, place) = self.variants.get(left.trailing_zeros() as usize)?;
            let tests = &group.rules[rule].variants[place].tests;
            match tests.iter().find(|&&test| !asker.passes(test)) {
                Some(&failed) => left &= !self.testers[failed],
                None => return Some(rule),
            }
        }
    }
}

impl Place {
    /// Where the answer to the query `value` is, if its op has it at a fixed place.
    fn of(ctx: &Context, group: &RuleGroup, ops: &[OpName], value: usize) -> Option<Self> {
        let Query::Value(op, Field::Operand(field)) = group.queries[value] else {
            return None;
        };
        let index = |name: OpName| {
            let layout = &ctx.op_info(name).definition.as_deref()?.layout;
            match layout.operands.get(field)?.position {
                Position::FromStart(index) => Some(index),
                _ => None,
            }
        };
        match group.queries[op] {
            Query::Root => Some(Self(index(ops[0])?, None)),
            Query::Definer(outer, name) => match Self::of(ctx, group, ops, outer)? {
                Self(outer, None) => Some(Self(outer, Some(index(ops[name])?))),
                Self(_, Some(_)) => None,
            },
            _ => None,
        }
    }

    /// If the defining op is not the one that a pattern names, the value is wrong, but then every
    /// test of it fails anyway.
    #[inline(always)]
    fn value(self, ir: &Ir, operands: &[Value]) -> Option<Value> {
        let outer = *operands.get(self.0)?;
        match self.1 {
            Some(inner) => ir.operands(ir.defining_op(outer)?).get(inner).copied(),
            None => Some(outer),
        }
    }
}

impl Need {
    #[inline]
    fn is_met(self, ir: &Ir, operands: &[Value]) -> bool {
        let constant = |place: Place| ir.constant(place.value(ir, operands)?);
        match self {
            Self::Same(a, b) => a.value(ir, operands) == b.value(ir, operands),
            Self::Constant(place) => constant(place).is_some(),
            // Bits that read as a negative number also spell an unsigned one.
            Self::Integer(place, number) => constant(place).is_some_and(|found| {
                let found = found.as_integer(ir).and_then(|found| found.to_i64());
                found.is_none_or(|found| found < 0 || i128::from(found) == number)
            }),
        }
    }
}

impl Demands {
    #[inline]
    fn met_by(&self, ir: &Ir, operand: Value) -> Variants {
        // An analysis may take any value to be constant.
        let mut met = if ir.assumed.is_empty() {
            0
        } else {
            self.constant
        };
        let Some(definer) = ir.defining_op(operand) else {
            return met;
        };
        let name = ir.op_name(definer);
        if ir.op_info(name).traits.contains(Traits::CONSTANT_LIKE) {
            met = self.constant;
        }
        let named = self.by_name.iter().find(|demand| demand.0 == name);
        named.map_or(met, |demand| met | demand.1)
    }
}
