//! Finds what an op calls, and what a function takes and returns.

use std::ops::Range;

use ods_program::Side;

use crate::engine::{field_attribute, field_range};
use crate::{Attribute, Ir, OpId, RegionId, SymbolTables, Traits, Type, Value};

/// What an op's `call` says of one op. [`Ir::call`] makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// The symbol reference that names the function.
    pub callee: Attribute,
    /// The indices of the operands that are the arguments.
    pub operands: Range<usize>,
    /// The indices of the results that the function gives.
    pub results: Range<usize>,
    /// Whether the verifier compares these with the function's signature.
    pub is_checked: bool,
}

impl Ir {
    /// The call that the op makes, if its spec has a `call` and it names a symbol.
    pub fn call(&self, op: OpId) -> Option<Call> {
        let call = self.definition(op)?.call?;
        Some(Call {
            callee: field_attribute(self, op, call.callee)
                .filter(|name| name.as_symbol_ref(self).is_some())?,
            operands: field_range(self, op, Side::Operands, call.operands),
            results: field_range(self, op, Side::Results, call.results),
            is_checked: call.is_checked,
        })
    }

    /// The `FunctionLike` op that the op calls.
    pub fn callee(&self, op: OpId, symbols: &mut SymbolTables) -> Option<OpId> {
        let callee = symbols.resolve(self, op, self.call(op)?.callee);
        callee.filter(|&callee| self.has_traits(callee, Traits::FUNCTION_LIKE))
    }

    /// The `ReturnLike` ops that end blocks of the region, and so hand values to its op.
    pub fn returns(&self, region: RegionId) -> Vec<OpId> {
        let ends = self.blocks(region).filter_map(|block| self.last_op(block));
        ends.filter(|&end| self.has_traits(end, Traits::RETURN_LIKE))
            .collect()
    }

    /// Whether control leaves the region only through its [`Ir::returns`].
    pub(crate) fn always_returns(&self, region: RegionId) -> bool {
        self.blocks(region).all(|block| {
            self.last_op(block).is_some_and(|end| {
                self.has_traits(end, Traits::RETURN_LIKE) == self.successors(end).is_empty()
            })
        })
    }

    /// Whether the values are as many as the types, and each has its type.
    pub(crate) fn have_types(&self, values: &[Value], types: &[Type]) -> bool {
        values
            .iter()
            .map(|&value| self.type_of(value))
            .eq(types.iter().copied())
    }

    /// Whether the two lists are equally long, and agree in each type.
    pub(crate) fn agree_in_types(&self, a: &[Value], b: &[Value]) -> bool {
        a.len() == b.len()
            && a.iter()
                .zip(b)
                .all(|(&a, &b)| self.type_of(a) == self.type_of(b))
    }

    /// Whether the op passes and takes exactly what the signature of `function` says.
    pub(crate) fn fits_callee(&self, op: OpId, call: &Call, function: OpId) -> bool {
        self.signature(function).is_some_and(|(inputs, outputs)| {
            self.have_types(&self.operands(op)[call.operands.clone()], inputs)
                && self.have_types(&self.results(op)[call.results.clone()], outputs)
        })
    }

    /// The body of a function, if it has one that returns exactly what its signature says.
    pub(crate) fn exact_body(&self, function: OpId) -> Option<RegionId> {
        let (&[body], (inputs, outputs)) = (self.regions(function), self.signature(function)?)
        else {
            return None;
        };
        let fits = |&end: &OpId| self.have_types(self.operands(end), outputs);
        let is_exact = self.have_types(self.arguments(self.entry_block(body)?), inputs)
            && self.always_returns(body)
            && self.returns(body).iter().all(fits);
        is_exact.then_some(body)
    }
}
