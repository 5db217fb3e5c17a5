//! Makes random ops that a rule's pattern is likely to match.
//!
//! The pattern's tests say which ops, constants and attributes it wants. Types and all the rest are
//! drawn by chance, and the caller tries again until the rule applies.

use hashbrown::HashMap;
use ods_program::{Arity, Comparison, Field, Query, RuleGroup, RuleVariant, TypeTest};

use super::maker::Maker;
use crate::core::definition::{DialectDefinition, OpDefinition};
use crate::core::links::Env;
use crate::engine::exports::OperationState;
use crate::engine::{Build, View, element_or_self};
use crate::rewrite::materialize_in;
use crate::rewrite::rules::{Answer, Asker, Memo, splat};
use crate::{
    Attribute, BlockId, Builder, Float, Integer, Ir, NamedAttribute, NewOp, OpId, OpName, Type,
    Value,
};

/// How often an op is drawn again before its operands count as unfit.
const DRAWS: usize = 12;

pub(super) struct MatchMaker<'c> {
    pub(super) maker: Maker<'c>,
    pub(super) dialect: &'c DialectDefinition,
    pub(super) group: &'c RuleGroup,
    pub(super) variant: &'c RuleVariant,
    pub(super) ir: Ir,
    pub(super) block: BlockId,
    /// The value that stands for each query so far.
    pub(super) values: HashMap<usize, Value>,
}

/// An op whose result is not a constant.
pub(super) const SOURCE: &str = "test.source";

impl Maker<'_> {
    /// A number for each element of the type, which is often one at an edge.
    pub(super) fn edge_constant(&mut self, ty: Type) -> Option<Attribute> {
        let (ctx, element) = (self.ctx, element_or_self(self.ctx, ty));
        let (small, bits) = (self.dice.below(9) as i64 - 3, self.dice.bits());
        let scalar = match (element.as_float(ctx), element.integer_storage(ctx)) {
            (Some(kind), _) => {
                let value = self.dice.pick([
                    0.0,
                    -0.0,
                    1.0,
                    -1.0,
                    f64::INFINITY,
                    f64::NEG_INFINITY,
                    f64::NAN,
                    small as f64,
                    small as f64 / 3.0,
                    bits as f64,
                ]);
                Attribute::of_float(ctx, Float::from_f64(kind, value))
            }
            (_, Some((width, _))) => {
                let value = match self.dice.below(8) {
                    0 => Integer::signed_min(width),
                    1 => Integer::signed_max(width),
                    2 | 3 => Integer::from_u64(width, bits),
                    4 => Integer::from_i64(width, self.dice.pick([0, 1, -1])),
                    _ => Integer::from_i64(width, small),
                };
                Attribute::of_integer(ctx, element, value)
            }
            (None, None) => return None,
        };
        splat(ctx, ty, scalar)
    }
}

/// Makes the constant in whichever dialect can, the rule's own first.
pub(super) fn create_constant(
    builder: &mut Builder<'_>,
    dialect: &DialectDefinition,
    value: Attribute,
    ty: Type,
) -> Option<Value> {
    let ctx = builder.context().clone();
    let dialects = [dialect]
        .into_iter()
        .chain(ctx.registered().iter().map(|other| &**other));
    materialize_in(builder, dialects, &|_| true, value, ty).map(|op| builder.results(op)[0])
}

impl<'c> MatchMaker<'c> {
    fn find(&self, query: &Query) -> Option<usize> {
        self.group.queries.iter().position(|known| known == query)
    }

    /// What `pick` gives for the first test of the rule that it takes.
    fn tested<T>(&self, pick: impl Fn(usize, &'c Query) -> Option<T>) -> Option<T> {
        self.variant
            .tests
            .iter()
            .find_map(|&test| pick(test, &self.group.queries[test]))
    }

    /// The queries that the rule wants to be the same as this one.
    fn twins(&self, query: usize) -> impl Iterator<Item = usize> + use<'c> {
        let (tests, queries) = (self.variant.tests.iter(), &self.group.queries);
        tests.filter_map(move |&test| match queries[test] {
            Query::Same(a, b) if a == query || b == query => Some(a + b - query),
            _ => None,
        })
    }

    fn definer(&self, value: Option<usize>) -> Option<(usize, usize)> {
        self.tested(|test, query| {
            if let Query::Definer(of, name) = *query {
                (Some(of) == value).then_some((test, name))
            } else {
                None
            }
        })
    }

    /// Makes the op that `query` stands for, whose name has this index.
    pub(super) fn op(&mut self, query: usize, name: usize) -> Option<OpId> {
        let (ctx, name) = (
            self.maker.ctx,
            OpName::new(self.maker.ctx, &self.group.ops[name]),
        );
        let Some(definition) = ctx.op_info(name).definition.as_deref() else {
            return self.unregistered_op(query, name);
        };
        let (layout, env) = (&definition.layout, definition.env(ctx));
        // Inner ops come first and stay, so that the other operands can take after them.
        for (index, field) in layout.operands.iter().enumerate() {
            let operand = self.find(&Query::Value(query, Field::Operand(index)));
            if self.definer(operand).is_some() {
                self.value(operand, env, &field.test)?;
            }
        }
        let settled = self.values.clone();
        (0..DRAWS).find_map(|_| {
            self.values.clone_from(&settled);
            self.registered_op(query, definition)
        })
    }

    fn registered_op(&mut self, query: usize, definition: &'c OpDefinition) -> Option<OpId> {
        let (layout, env) = (&definition.layout, definition.env(self.maker.ctx));
        let mut state = OperationState::new(definition);
        for (index, field) in layout.operands.iter().enumerate() {
            let values = match field.arity {
                Arity::Single => vec![self.value(
                    self.find(&Query::Value(query, Field::Operand(index))),
                    env,
                    &field.test,
                )?],
                _ => self.members(query, Field::Operand(index), env, &field.test)?,
            };
            state.operands(index, &[&values]);
        }
        for (index, field) in layout
            .attributes
            .iter()
            .enumerate()
            .filter(|(_, field)| !field.sizes)
        {
            let is_default = self
                .tested(|_, test| (*test == Query::IsDefault(query, index)).then_some(()))
                .is_some();
            let value = match self.wanted_attribute(self.find(&Query::Attribute(query, index))) {
                Some(wanted) => wanted,
                None if is_default => None,
                None => self
                    .maker
                    .within(env, |maker| maker.field_value(field))
                    .map(|value| self.telling_number(value)),
            };
            state.attribute(index, value);
        }
        for (index, field) in layout.results.iter().enumerate() {
            if layout
                .inferred
                .iter()
                .all(|derivation| derivation.field != Field::Result(index))
            {
                state.results(
                    index,
                    &[&[self
                        .maker
                        .within(env, |maker| maker.value_type(&field.test))?]],
                );
            }
        }
        let op = state.create(&mut Builder::at_end(&mut self.ir, self.block));
        if definition.verify(&self.ir, op).is_err() {
            self.ir.erase_op(op);
            return None;
        }
        self.maker
            .recent
            .extend(self.ir.types_of(self.ir.results(op)));
        Some(op)
    }

    /// Often puts a width, or a small number, in place of an integer: those are what rules compare.
    fn telling_number(&mut self, value: Attribute) -> Attribute {
        let ctx = self.maker.ctx;
        let widths = self.maker.recent.iter().filter_map(|ty| ty.bit_width(ctx));
        match (
            value.as_integer(ctx).and(value.ty(ctx)),
            self.maker.dice.choose(widths.chain([0, 1])),
        ) {
            (Some(ty), Some(number)) if self.maker.dice.chance(60) => {
                Attribute::integer(ctx, ty, number.into())
            }
            _ => value,
        }
    }

    /// The value, or the absence, that the rule fixes for an attribute.
    fn wanted_attribute(&self, query: Option<usize>) -> Option<Option<Attribute>> {
        self.twins(query?)
            .find_map(|twin| match &self.group.queries[twin] {
                Query::Literal(literal) => {
                    Some(Some(literal.build(&self.dialect.env(self.maker.ctx))))
                }
                Query::Absent => Some(None),
                _ => None,
            })
    }

    fn unregistered_op(&mut self, query: usize, name: OpName) -> Option<OpId> {
        let (ctx, env) = (self.maker.ctx, Env::unlinked(self.maker.ctx));
        let (operands, ty) = (
            self.members(query, Field::Operands, env, &TypeTest::Any)?,
            self.maker.value_type(&TypeTest::Any)?,
        );
        let mut attributes = Vec::new();
        for (index, asked) in self
            .group
            .queries
            .iter()
            .enumerate()
            .filter(|(index, _)| self.variant.tests.contains(index))
        {
            if let Query::NamedAttribute(op, key) = asked
                && *op == query
            {
                let value = self
                    .wanted_attribute(Some(index))
                    .flatten()
                    .or_else(|| self.maker.attribute(&[]))?;
                attributes.push(NamedAttribute {
                    name: ctx.identifier(key),
                    value,
                });
            }
        }
        let types = [ty];
        Some(
            Builder::at_end(&mut self.ir, self.block).create(
                NewOp::new(name)
                    .operands(&operands)
                    .result_types(&types)
                    .attributes(&attributes),
            ),
        )
    }

    fn members(
        &mut self,
        op: usize,
        field: Field,
        env: Env<'c>,
        test: &'c TypeTest,
    ) -> Option<Vec<Value>> {
        let (list, spare) = (self.find(&Query::Values(op, field)), self.maker.length());
        let count = self.tested(|_, query| match *query {
            Query::Length(of, comparison, count) if Some(of) == list => {
                Some(if comparison == Comparison::Equal {
                    count
                } else {
                    count + spare
                })
            }
            _ => None,
        });
        (0..count.unwrap_or(spare))
            .map(|index| {
                self.value(
                    list.and_then(|list| self.find(&Query::Member(list, index))),
                    env,
                    test,
                )
            })
            .collect()
    }

    /// A value for a place of the pattern, or with `None` for one that no rule asks about.
    fn value(&mut self, query: Option<usize>, env: Env<'c>, test: &'c TypeTest) -> Option<Value> {
        let known = query
            .into_iter()
            .flat_map(|query| [query].into_iter().chain(self.twins(query)))
            .find_map(|query| self.values.get(&query).copied());
        let value = match (known, self.definer(query)) {
            (Some(value), _) => value,
            (None, Some((definer, name))) => {
                let op = self.op(definer, name)?;
                let field = self.twins(query?).find_map(|twin| {
                    if let Query::Value(of, field) = self.group.queries[twin] {
                        (of == definer).then_some(field)
                    } else {
                        None
                    }
                });
                *View::of_op(&self.ir, op)
                    .values(
                        field
                            .filter(|field| matches!(field, Field::Result(_)))
                            .unwrap_or(Field::Results),
                    )
                    .first()?
            }
            (None, None) => self.leaf(query, env, test)?,
        };
        self.values.extend(query.map(|query| (query, value)));
        Some(value)
    }

    fn leaf(&mut self, query: Option<usize>, env: Env<'c>, test: &'c TypeTest) -> Option<Value> {
        let (ctx, own_type) = (
            self.maker.ctx,
            query.and_then(|query| self.find(&Query::TypeOf(query))),
        );
        let wanted = self.tested(|_, query| {
            if let Query::Accepts(of, test) = query {
                (Some(*of) == own_type).then_some(test)
            } else {
                None
            }
        });
        let (env, test) = wanted.map_or((env, test), |wanted| (self.dialect.env(ctx), wanted));
        let ty = self.maker.within(env, |maker| maker.value_type(test))?;
        let Some(constant) = self.tested(|index, test| {
            (Some(test) == query.map(Query::Constant).as_ref()).then_some(index)
        }) else {
            let source = Builder::at_end(&mut self.ir, self.block)
                .create(NewOp::new(OpName::new(ctx, SOURCE)).result_types(&[ty]));
            return Some(self.ir.results(source)[0]);
        };
        let value = match self.tested(|_, query| {
            if let Query::IsNumber(of, number) = query {
                (*of == constant).then_some(number)
            } else {
                None
            }
        }) {
            Some(number) => {
                let mut memo = Memo::default();
                memo.start(self.group);
                Asker {
                    literals: &[],
                    ir: &self.ir,
                    dialect: self.dialect,
                    group: self.group,
                    ops: &[],
                    root: Answer::Absent,
                    conversion: None,
                    memo: &mut memo,
                }
                .constant(number, ty)
            }
            None => self.maker.edge_constant(ty),
        };
        create_constant(
            &mut Builder::at_end(&mut self.ir, self.block),
            self.dialect,
            value?,
            ty,
        )
    }
}
