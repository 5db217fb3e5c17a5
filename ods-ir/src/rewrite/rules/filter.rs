//! Finds out quickly that none of a group's rules fits an op, which is the usual case.
//!
//! Invariant: it rules a variant out only if one of that variant's tests would fail.

use ods_program::{Field, Layout, Position, Query, RuleGroup};

use super::Asker;
use crate::core::links::Env;
use crate::engine::Build;
use crate::{Attribute, Ir, OpId, OpName, Traits, Value};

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

/// Many variants share a test, so one failure rules out all of them.
#[derive(Default)]
pub(crate) struct Filter {
    /// The rule that each variant belongs to, and its place there.
    variants: Vec<(usize, usize)>,
    /// For each query, the variants that have it as a test.
    testers: Vec<Variants>,
    /// By the place of the operand.
    demands: Vec<Demands>,
    /// The variants that need the operands at two places to be the same.
    twins: Vec<([usize; 2], Variants)>,
    /// The answer to each query that is a literal.
    pub(super) literals: Vec<Option<Attribute>>,
}

impl Filter {
    /// `None` if the group has too many variants. `ops` are its names, and `layout` is its root's.
    pub(super) fn of(
        group: &RuleGroup,
        ops: &[OpName],
        layout: &Layout,
        env: &Env<'_>,
    ) -> Option<Self> {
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
            }
        }
        for test in 0..group.queries.len() {
            filter.add_short_cut(group, ops, layout, test);
        }
        Some(filter)
    }

    /// Notes a test that the root's operands decide, or can make fail.
    fn add_short_cut(&mut self, group: &RuleGroup, ops: &[OpName], layout: &Layout, test: usize) {
        let place = |value: usize| match group.queries[value] {
            Query::Value(op, Field::Operand(field)) if matches!(group.queries[op], Query::Root) => {
                match layout.operands.get(field)?.position {
                    Position::FromStart(place) => Some(place),
                    _ => None,
                }
            }
            _ => None,
        };
        let testers = self.testers[test];
        let (value, name) = match group.queries[test] {
            _ if testers == 0 => return,
            Query::Same(a, b) => {
                let places = place(a).zip(place(b));
                return self.twins.extend(places.map(|(a, b)| ([a, b], testers)));
            }
            Query::Definer(value, name) => (value, Some(ops[name])),
            Query::Constant(value) | Query::IsConstant(value) => (value, None),
            Query::IsNumber(constant, _) => match group.queries[constant] {
                Query::Constant(value) => (value, None),
                _ => return,
            },
            _ => return,
        };
        let Some(place) = place(value) else {
            return;
        };
        self.demands
            .resize_with(self.demands.len().max(place + 1), Demands::default);
        let demands = &mut self.demands[place];
        demands.any |= testers;
        match name {
            Some(name) => demands.by_name.push((name, testers)),
            None => demands.constant |= testers,
        }
    }

    /// The variants that the operands of `root` leave.
    #[inline]
    pub(super) fn candidates(&self, ir: &Ir, root: OpId) -> Variants {
        let operands = ir.operands(root);
        let mut left = Variants::MAX.unbounded_shr(Variants::BITS - self.variants.len() as u32);
        for (demands, &operand) in self.demands.iter().zip(operands) {
            left &= !demands.any | demands.met_by(ir, operand);
        }
        for &([a, b], testers) in &self.twins {
            if operands.get(a) != operands.get(b) {
                left &= !testers;
            }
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
        if ir.has_traits(definer, Traits::CONSTANT_LIKE) {
            met = self.constant;
        }
        let name = ir.op_name(definer);
        let named = self.by_name.iter().filter(|demand| demand.0 == name);
        named.fold(met, |met, demand| met | demand.1)
    }
}
