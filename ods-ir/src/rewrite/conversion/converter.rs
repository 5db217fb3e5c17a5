//! What a pattern of a conversion reads converted values through, and edits the IR with.

use std::fmt;
use std::ops::{Deref, DerefMut};

use super::TypeConverter;
use crate::builtin::UnrealizedConversionCastOp;
use crate::{BlockId, Builder, Ir, OpId, Type, Value};

/// A [`Builder`] that starts just before the matched op, with that op's location, and that knows
/// what types and values convert to.
pub struct Converter<'a> {
    builder: Builder<'a>,
    matched: OpId,
    types: &'a TypeConverter<'a>,
}

impl<'a> Converter<'a> {
    pub(crate) fn new(ir: &'a mut Ir, matched: OpId, types: &'a TypeConverter<'a>) -> Self {
        Self {
            builder: Builder::before(ir, matched),
            matched,
            types,
        }
    }

    pub(crate) fn type_converter(&self) -> &'a TypeConverter<'a> {
        self.types
    }

    /// What the types convert to, one after another. One that cannot be converted stays.
    pub fn types(&self, types: &[Type]) -> Vec<Type> {
        types
            .iter()
            .flat_map(|&ty| self.types.convert_or_keep(self, ty))
            .collect()
    }

    /// The values that stand for `value`, one for each type that its own converts to.
    pub fn values(&mut self, value: Value) -> Vec<Value> {
        let ty = self.type_of(value);
        let types = self.types.convert_or_keep(self, ty);
        match (
            &types[..],
            self.defined_by::<UnrealizedConversionCastOp>(value),
        ) {
            (&[only], _) if only == ty => vec![value],
            ([], _) => Vec::new(),
            (_, Some(cast))
                if cast.outputs(self).len() == 1
                    && self.types_of(cast.inputs(self)) == types[..] =>
            {
                cast.inputs(self).to_vec()
            }
            _ => UnrealizedConversionCastOp::new(self, &[value], &types)
                .outputs(self)
                .to_vec(),
        }
    }

    /// The values that stand for each of `values`, one after another.
    pub fn all_values(&mut self, values: &[Value]) -> Vec<Value> {
        values
            .iter()
            .flat_map(|&value| self.values(value))
            .collect()
    }

    /// The values that stand for the operands of `op`.
    pub fn operands_of(&mut self, op: impl Into<OpId>) -> Vec<Value> {
        let operands = self.operands(op.into()).to_vec();
        self.all_values(&operands)
    }

    /// Replaces the matched op's results by converted values, and erases the matched op.
    ///
    /// # Panics
    ///
    /// Unless there is one value for each type that the results convert to.
    #[track_caller]
    pub fn replace(&mut self, values: &[Value]) {
        let (op, results) = (self.matched, self.results(self.matched).to_vec());
        let wanted = self.types(&self.types_of(&results)).len();
        assert!(
            values.len() == wanted,
            "the results of '{}' convert to {wanted} values, but {} were given",
            self.name(op),
            values.len()
        );
        self.stand_in(&results, values);
        self.erase_op(op);
    }

    /// Replaces the matched op's results by those of `new`, as [`Converter::replace`] does.
    ///
    /// # Panics
    ///
    /// Unless `new` has one result for each type that the matched op's convert to.
    #[track_caller]
    pub fn replace_with(&mut self, new: impl Into<OpId>) {
        let results = self.results(new.into()).to_vec();
        self.replace(&results);
    }

    /// Gives the uses of each of `old` to its share of `new`, through a cast if the types differ.
    fn stand_in(&mut self, old: &[Value], mut new: &[Value]) {
        for &value in old {
            let (ty, own);
            ty = self.type_of(value);
            (own, new) = new.split_at(self.types.convert_or_keep(self, ty).len());
            let replacement = match *own {
                [only] if self.type_of(only) == ty => only,
                _ if !self.is_used(value) => continue,
                _ => UnrealizedConversionCastOp::new(self, own, &[ty]).outputs(self)[0],
            };
            self.replace_all_uses(value, replacement);
        }
    }

    /// Gives a block arguments of the converted types. The driver does this for the regions of each op
    /// that it keeps or that a pattern creates, so only a block that moves elsewhere needs it.
    pub fn convert_arguments(&mut self, block: BlockId) {
        let old = self.arguments(block).to_vec();
        if old
            .iter()
            .all(|&argument| !self.types.changes(self, self.type_of(argument)))
        {
            return;
        }
        let mut new = Vec::new();
        for &argument in &old {
            let location = self.value_location(argument);
            for ty in self.types.convert_or_keep(self, self.type_of(argument)) {
                new.push(self.add_argument(block, ty, location));
            }
        }
        let point = self.insertion_point();
        self.set_point_at_start(block);
        self.stand_in(&old, &new);
        self.set_insertion_point(point);
        self.retain_arguments(block, |index, _| index >= old.len());
    }
}

impl<'a> Deref for Converter<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl DerefMut for Converter<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}

impl fmt::Debug for Converter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Converter")
            .field("matched", &self.matched)
            .finish_non_exhaustive()
    }
}
