//! Works out all that a rule would create, once its tests have passed.
//!
//! Invariant: a plan owns what it needs, so that the IR can be edited by it.

use std::ops::Range;

use ods_program::{Creation, Field, Replacement, RuleValue, RuleVariant, Text};

use smallvec::SmallVec;

use super::{Answer, Asker, RuleArgument, RuleHook};
use crate::engine::Types;
use crate::{Attribute, BlockId, NamedAttribute, OpId, OpName, RegionId, Type, Value};

pub(super) struct Plan<'r> {
    /// The ops of the pattern, other than the root.
    pub(super) matched: SmallVec<[OpId; 4]>,
    pub(super) consumed: &'r [Text],
    pub(super) ops: Vec<Planned>,
    pub(super) ending: Ending<'r>,
}

pub(super) enum Planned {
    /// A value, its type, and the op that will use it.
    Constant(Attribute, Type, Option<OpName>),
    Op(PlannedOp),
}

pub(super) struct PlannedOp {
    pub(super) name: OpName,
    pub(super) operands: Vec<Vec<Input>>,
    pub(super) attributes: Vec<NamedAttribute>,
    pub(super) results: Vec<Types>,
    pub(super) regions: Vec<Option<RegionId>>,
    pub(super) successors: Vec<Vec<BlockId>>,
}

/// Values that a plan uses.
pub(super) enum Input {
    /// A value of the IR, or these of the values that it converts to.
    Old(Value, Option<Range<usize>>),
    Created(usize, Field),
}

pub(super) enum Ending<'r> {
    Values(Vec<Input>),
    Hook(&'r RuleHook, Vec<RuleArgument>),
}

impl<'a> Asker<'a> {
    /// The plan, or why there is none.
    pub(super) fn plan<'r>(
        &mut self,
        variant: &'r RuleVariant,
        hooks: &'r [RuleHook],
    ) -> Result<Plan<'r>, String> {
        const DECLINED: &str = "a function gives nothing, or a type cannot be converted";
        let ops = variant
            .creations
            .iter()
            .map(|creation| self.planned(creation))
            .collect::<Result<_, _>>()?;
        let ending = match &variant.replacement {
            Replacement::Values(values) => Ending::Values(self.inputs(values).ok_or(DECLINED)?),
            Replacement::Hook(hook, arguments) => Ending::Hook(
                hooks.get(*hook).ok_or("its hook is not loaded")?,
                self.arguments(arguments).ok_or(DECLINED)?,
            ),
            Replacement::Types(_) => unreachable!("only a `type` rule gives types"),
        };
        let matched = variant
            .matched
            .iter()
            .filter_map(|&op| self.op(op))
            .collect();
        Ok(Plan {
            matched,
            consumed: &variant.consumed,
            ops,
            ending,
        })
    }

    fn inputs(&mut self, values: &[RuleValue]) -> Option<Vec<Input>> {
        let mut inputs = Vec::new();
        for &value in values {
            match value {
                RuleValue::Created(index, field) => inputs.push(Input::Created(index, field)),
                RuleValue::Matched(query) => match self.ask(query)? {
                    Answer::Value(value) => inputs.push(Input::Old(value, None)),
                    Answer::Part(value, start, ty) => inputs.push(Input::Old(
                        value,
                        Some(start..start + self.converted(ty)?.len()),
                    )),
                    _ => inputs.extend(
                        self.values(query)?
                            .iter()
                            .map(|&value| Input::Old(value, None)),
                    ),
                },
            }
        }
        Some(inputs)
    }

    fn planned(&mut self, creation: &Creation) -> Result<Planned, String> {
        let ir = self.ir;
        match creation {
            Creation::Constant { value, ty, user } => {
                let Some(Answer::Type(ty)) = self.ask(*ty) else {
                    return Err("a constant has no single type".to_owned());
                };
                let constant = self.constant(value, ty).ok_or_else(|| {
                    format!("its constant cannot be computed in '{}'", ty.display(ir))
                })?;
                Ok(Planned::Constant(
                    constant,
                    ty,
                    user.map(|user| self.ops[user]),
                ))
            }
            Creation::Op {
                name,
                operands,
                attributes,
                results,
                regions,
                successors,
            } => {
                let name = self.ops[*name];
                let lacks =
                    |what: &str| format!("the {what} of '{}' cannot be made", name.as_str(ir));
                let mut given = Vec::new();
                for (key, query) in attributes {
                    if self.ask(*query) != Some(Answer::Absent) {
                        given.push(NamedAttribute {
                            name: ir.identifier(key),
                            value: self.attribute(*query).ok_or_else(|| lacks(key))?,
                        });
                    }
                }
                let region = |query: &Option<usize>| {
                    if let Answer::Region(region) = self.ask((*query)?)? {
                        Some(region)
                    } else {
                        None
                    }
                };
                Ok(Planned::Op(PlannedOp {
                    name,
                    attributes: given,
                    regions: regions.iter().map(region).collect(),
                    operands: operands
                        .iter()
                        .map(|values| self.inputs(values))
                        .collect::<Option<_>>()
                        .ok_or_else(|| lacks("operands"))?,
                    results: results
                        .iter()
                        .map(|&types| self.types(types))
                        .collect::<Option<_>>()
                        .ok_or_else(|| lacks("result types"))?,
                    successors: successors
                        .iter()
                        .map(|&blocks| self.blocks(blocks).unwrap_or_default().to_vec())
                        .collect(),
                }))
            }
        }
    }
}
