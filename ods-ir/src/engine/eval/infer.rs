//! Asks an op's `infer;` hook for the types of its results.
//!
//! Invariant: a hook sees only inputs that meet their constraints, also while the op is being read.

use std::fmt;

use ods_program::{Arity, Field, Layout, ranges, singles};
use smallvec::SmallVec;

use super::constraints::Accepts;
use super::terms::{Fields, Stuck, Types, invalid};
use crate::{Attribute, Context, Type};

/// What an `infer;` hook may read of an op that perhaps does not exist yet.
///
/// A method panics if the op has no such field, or if the spec's `infer(...)` does not list it.
pub struct Inputs<'a> {
    ctx: &'a Context,
    layout: &'a Layout,
    operands: SmallVec<[(usize, Types); 4]>,
    attributes: SmallVec<[(usize, Option<Attribute>); 4]>,
}

impl<'a> Inputs<'a> {
    /// The context of the types and attributes.
    pub fn context(&self) -> &'a Context {
        self.ctx
    }

    /// The type of a single operand.
    #[track_caller]
    pub fn ty(&self, operand: &str) -> Type {
        match *self.types(operand) {
            [ty] => ty,
            _ => panic!("the operand `{operand}` is not single: ask for its `types`"),
        }
    }

    /// The types of an operand that has any number of values.
    #[track_caller]
    pub fn types(&self, operand: &str) -> &[Type] {
        match self
            .operands
            .iter()
            .find(|(at, _)| self.layout.operands[*at].name == operand)
        {
            Some((_, types)) => types,
            None => panic!("`infer` has no operand `{operand}`"),
        }
    }

    /// An attribute, or its default. Only an optional one may have neither.
    #[track_caller]
    pub fn attribute(&self, name: &str) -> Option<Attribute> {
        match self
            .attributes
            .iter()
            .find(|(at, _)| self.layout.attributes[*at].name == name)
        {
            Some(&(_, value)) => value,
            None => panic!("`infer` has no attribute `{name}`"),
        }
    }

    fn gather(of: &'a dyn Fields, fields: &[Field]) -> Result<Self, Stuck> {
        let (env, layout) = (of.env(), of.layout());
        let mut inputs = Self {
            ctx: env.ctx,
            layout,
            operands: SmallVec::new(),
            attributes: SmallVec::new(),
        };
        for &field in fields {
            if let Field::Attribute(index) = field {
                let (declared, value) = (&layout.attributes[index], of.attribute(index));
                match value {
                    None if !declared.optional => return Err(Stuck::Unknown),
                    Some(value) if !declared.test.accepts(env, value) => {
                        return Err(Stuck::Mismatch);
                    }
                    _ => inputs.attributes.push((index, value)),
                }
            } else if let Field::Operand(index) = field {
                let (declared, mut types) = (&layout.operands[index], Types::new());
                of.value_types(field, &mut types)?;
                if declared.arity == Arity::Single && types.len() != 1
                    || !types.iter().all(|&ty| declared.test.accepts(env, ty))
                {
                    return Err(Stuck::Mismatch);
                }
                inputs.operands.push((index, types));
            }
        }
        Ok(inputs)
    }
}

impl fmt::Debug for Inputs<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Inputs")
            .field(&self.operands)
            .field(&self.attributes)
            .finish()
    }
}

/// Appends the types that the hook of the op called `name` gives to one result field.
pub(super) fn append(
    of: &dyn Fields,
    name: &str,
    inputs: &[Field],
    result: usize,
    out: &mut Types,
) -> Result<(), Stuck> {
    let (ctx, results) = (of.env().ctx, &of.layout().results);
    let definition = ctx.op_info(ctx.intern_op_name(name)).definition.as_deref();
    let hook = definition
        .and_then(|found| found.code.infer)
        .ok_or(Stuck::NoHook)?;
    let types = hook(&Inputs::gather(of, inputs)?).map_err(|why| invalid(ctx, why))?;
    let fields = || ranges(results, None, types.len());
    if types.len() < singles(results) || fields().last().is_some_and(|last| last.end < types.len())
    {
        return Err(invalid(
            ctx,
            format_args!("its `infer` hook gives {} types", types.len()),
        ));
    }
    out.extend_from_slice(&types[fields().nth(result).unwrap_or_default()]);
    Ok(())
}
