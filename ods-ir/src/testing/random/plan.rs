//! An op before it has values: the types, attributes and counts of its fields.
//!
//! Invariant: each field on its own passes its constraint. How the fields relate is left to `repair`.

use ods_program::{Arity, Field, Layout, Side, TypeTest, ValueField};

use super::maker::Maker;
use crate::core::links::Env;
use crate::engine::{Accepts, Build, Fields, Stuck, Types, member_count};
use crate::{Attribute, Ir, RegionId, Type};

/// An operand or result field.
#[derive(Clone, Default)]
pub(super) struct Values {
    pub(super) types: Vec<Type>,
    /// For a variadic of variadics, how many groups the values divide into.
    pub(super) groups: usize,
}

#[derive(Clone, Default)]
pub(super) struct RegionPlan {
    pub(super) blocks: usize,
    pub(super) arguments: Vec<Type>,
    /// What the terminator passes on.
    pub(super) yields: Vec<Type>,
    /// Whether it is one op whose results a bare terminator passes on.
    pub(super) is_wrapped: bool,
}

#[derive(Clone)]
pub(super) struct Plan<'c> {
    pub(super) env: Env<'c>,
    pub(super) layout: &'c Layout,
    pub(super) operands: Vec<Values>,
    pub(super) results: Vec<Values>,
    pub(super) attributes: Vec<Option<Attribute>>,
    /// Whether the op gets an attribute that it does not declare.
    pub(super) is_annotated: bool,
    pub(super) regions: Vec<RegionPlan>,
    pub(super) successors: usize,
}

impl<'c> Plan<'c> {
    pub(super) fn side(&self, side: Side) -> &[Values] {
        match side {
            Side::Operands => &self.operands,
            Side::Results => &self.results,
        }
    }

    pub(super) fn types(&self, side: Side) -> Vec<Type> {
        self.side(side)
            .iter()
            .flat_map(|values| &values.types)
            .copied()
            .collect()
    }

    /// The field must be one operand or one result.
    pub(super) fn values_mut(&mut self, field: Field) -> Option<&mut Values> {
        match field {
            Field::Operand(index) => self.operands.get_mut(index),
            Field::Result(index) => self.results.get_mut(index),
            _ => None,
        }
    }

    /// Gives an operand or result these types, if it may have them.
    pub(super) fn set_types(&mut self, field: Field, types: &[Type]) -> Option<()> {
        let declared = self.layout.value_field(field)?;
        let fits = match declared.arity {
            Arity::Single => types.len() == 1,
            Arity::Optional => types.len() <= 1,
            _ => types.len() <= MAX_MEMBERS,
        };
        (fits && types.iter().all(|&ty| declared.test.accepts(&self.env, ty))).then_some(())?;
        let values = self.values_mut(field)?;
        values.types = types.to_vec();
        values.groups = values.groups.max(usize::from(!types.is_empty()));
        Some(())
    }

    /// Sets an attribute, if it may have this value.
    pub(super) fn set_attribute(&mut self, index: usize, value: Attribute) -> Option<()> {
        let passes = self.layout.attributes[index].test.accepts(&self.env, value);
        passes.then(|| self.attributes[index] = Some(value))
    }

    pub(super) fn attribute_named(&self, name: &str) -> Option<usize> {
        self.layout
            .attributes
            .iter()
            .position(|field| field.name == name)
    }

    /// The inputs and results of an op that is like a function.
    pub(super) fn signature(&self) -> Option<(&[Type], &[Type])> {
        let held = self.attributes[self.attribute_named("function_type")?]?;
        held.as_type(&self.env)?.as_function(&self.env)
    }
}

/// The most members that a rule may give a list.
pub(super) const MAX_MEMBERS: usize = 64;

impl<'c> Maker<'c> {
    /// Fills in each field. Fails if nothing can be found for a required one.
    pub(super) fn plan(&mut self, layout: &'c Layout) -> Option<Plan<'c>> {
        let mut lists = Vec::new();
        let mut plan = Plan {
            env: self.env,
            layout,
            operands: self.plan_side(layout, Side::Operands, &mut lists)?,
            results: self.plan_side(layout, Side::Results, &mut lists)?,
            attributes: layout
                .attributes
                .iter()
                .map(|field| self.field_value(field))
                .collect(),
            is_annotated: self.dice.chance(30),
            regions: Vec::new(),
            successors: 0,
        };
        for (index, field) in layout.regions.iter().enumerate() {
            for _ in 0..if field.variadic { self.length() } else { 1 } {
                plan.regions.push(self.plan_region(layout, index));
            }
        }
        for field in &layout.successors {
            plan.successors += match field.forwards {
                Some(operand) if field.variadic => plan.operands[operand].groups,
                _ if field.variadic => self.length(),
                _ => 1,
            };
        }
        Some(plan)
    }

    /// `lists` are the types of earlier variadic fields, which a later one often mirrors.
    fn plan_side(
        &mut self,
        layout: &'c Layout,
        side: Side,
        lists: &mut Vec<Vec<Type>>,
    ) -> Option<Vec<Values>> {
        let fields = layout.fields(side);
        let sharers = fields
            .iter()
            .filter(|field| field.arity != Arity::Single)
            .count();
        let shared = (sharers > 1 && layout.sizes(side).is_none()).then(|| self.length());
        let values = fields.iter().map(|field| {
            let count = shared.unwrap_or_else(|| self.length());
            let (count, groups) = match field.arity {
                Arity::Single => (1, 0),
                Arity::Optional => (count.min(1), 0),
                Arity::Variadic => (count, 0),
                Arity::Groups(_) => (count * self.dice.below(3), count),
            };
            if field.arity != Arity::Variadic || shared.is_some() {
                return Some(Values {
                    types: self.value_types(field, count)?,
                    groups,
                });
            }
            let passes =
                |list: &&Vec<Type>| list.iter().all(|&ty| field.test.accepts(&self.env, ty));
            let earlier = self.dice.choose(lists.iter().filter(passes)).cloned();
            let earlier = earlier.filter(|_| self.dice.chance(self.mood.reuse / 2));
            let types = earlier.or_else(|| self.value_types(field, count))?;
            lists.push(types.clone());
            Some(Values { types, groups })
        });
        values.collect()
    }

    pub(super) fn value_types(&mut self, field: &'c ValueField, count: usize) -> Option<Vec<Type>> {
        (0..count).map(|_| self.value_type(&field.test)).collect()
    }

    pub(super) fn any_types(&mut self) -> Vec<Type> {
        (0..self.length())
            .filter_map(|_| self.value_type(&TypeTest::Any))
            .collect()
    }

    pub(super) fn plan_region(&mut self, layout: &Layout, index: usize) -> RegionPlan {
        let (least, most) = layout.regions[index].blocks;
        let wanted = if self.is_full() {
            self.dice.pick([1, 1, 1, 2])
        } else {
            self.dice.below(2)
        };
        let blocks = wanted
            .max(least as usize)
            .min(most.map_or(usize::MAX, |most| most as usize));
        RegionPlan {
            blocks,
            yields: self.any_types(),
            ..RegionPlan::default()
        }
    }
}

impl Fields for Plan<'_> {
    fn env(&self) -> &Env<'_> {
        &self.env
    }

    fn layout(&self) -> &Layout {
        self.layout
    }

    fn value_types(&self, field: Field, out: &mut Types) -> Result<(), Stuck> {
        match field.values().ok_or(Stuck::Mismatch)? {
            (side, Some(index)) => out.extend_from_slice(&self.side(side)[index].types),
            (side, None) => out.extend(self.types(side)),
        }
        Ok(())
    }

    fn attribute(&self, index: usize) -> Option<Attribute> {
        let default = || {
            Some(
                self.layout.attributes[index]
                    .default
                    .as_ref()?
                    .build(&self.env),
            )
        };
        self.attributes[index].or_else(default)
    }

    fn region(&self, _: usize) -> Option<(&Ir, RegionId)> {
        None
    }

    fn yielded(&self, region: usize, out: &mut Types) -> Result<(), Stuck> {
        out.extend_from_slice(&self.regions.get(region).ok_or(Stuck::Unknown)?.yields);
        Ok(())
    }

    fn arguments(&self, region: usize, out: &mut Types) -> Result<(), Stuck> {
        out.extend_from_slice(&self.regions.get(region).ok_or(Stuck::Unknown)?.arguments);
        Ok(())
    }

    fn member_count(&self, field: Field) -> Result<usize, Stuck> {
        let layout = self.layout;
        Ok(match field {
            Field::Attribute(index) => match self.attribute(index) {
                Some(list) => member_count(&self.env, list).ok_or(Stuck::Mismatch)?,
                None => 0,
            },
            Field::Region(index) if layout.regions[index].variadic => self.regions.len() - index,
            Field::Successor(index) if layout.successors[index].variadic => self.successors - index,
            Field::Region(_) | Field::Successor(_) => 1,
            _ => match field.values().ok_or(Stuck::Mismatch)? {
                (side, Some(index)) => match layout.fields(side)[index].arity {
                    Arity::Groups(_) => self.side(side)[index].groups,
                    _ => self.side(side)[index].types.len(),
                },
                (side, None) => self.types(side).len(),
            },
        })
    }

    fn dictionary_len(&self) -> usize {
        usize::from(self.is_annotated)
    }
}
