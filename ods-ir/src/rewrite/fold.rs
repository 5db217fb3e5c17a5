//! Folds one op, and turns the constants that come of it into ops.
//!
//! Invariant: a fold replaces every result by a value of the same type, or leaves no trace.
//! A hook that gives what could never replace a result is an error.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::core::context::OpInfo;
use crate::core::definition::{DialectDefinition, OpDefinition};

use crate::{
    Attribute, Builder, Diagnostic, FoldResult, Folded, Ir, OpId, OpName, Traits, Type, Value,
};

impl Ir {
    /// The constant that `value` is, if a valid `ConstantLike` op defines it.
    ///
    /// In a `fold` or `choose` hook that `--sccp` calls, an operand that it has found to be constant
    /// counts too.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<Attribute> {
        if !self.assumed.is_empty()
            && let Some(&constant) = self.assumed.get(&value)
        {
            return Some(constant);
        }
        let op = self.defining_op(value)?;
        if !self.has_traits(op, Traits::CONSTANT_LIKE) {
            return None;
        }
        self.known_constants[op.index()].or_else(|| self.value_of_constant(op))
    }

    /// Saves [`Ir::constant`] from checking and folding the op again, until that is edited.
    #[inline]
    pub(super) fn remember_constant(&mut self, op: OpId) {
        if self.operands(op).is_empty()
            && self.has_traits(op, Traits::CONSTANT_LIKE)
            && self.is_flat(op)
            && self.known_constants[op.index()].is_none()
        {
            self.known_constants[op.index()] = self.value_of_constant(op);
        }
    }

    #[inline(never)]
    fn value_of_constant(&self, op: OpId) -> Option<Attribute> {
        let code = &self.definition(op)?.code;
        if code.fold.is_none() && !code.lacks_fold {
            return self
                .attribute(op, "value")
                .filter(|_| self.passes_own_checks(op));
        }
        match self.fold_by_hook(op)?.results() {
            &[FoldResult::Constant(constant)] => Some(constant),
            _ => None,
        }
    }

    /// What the op's fold hook makes of it, or else a rule outside any pass that builds nothing but
    /// constants. An op whose own checks fail does not fold. The IR does not change.
    pub fn fold(&self, op: OpId) -> Option<Folded> {
        self.fold_by_hook(op).or_else(|| {
            let has_rules = !self.op_info(self.op_name(op)).rules.is_empty();
            // A hook that declines an op of nothing but constants has found it to be undefined.
            let is_declined = || {
                self.definition(op)
                    .is_some_and(|definition| definition.code.fold.is_some())
                    && self
                        .operands(op)
                        .iter()
                        .all(|&operand| self.constant(operand).is_some())
            };
            (has_rules && !is_declined() && self.passes_own_checks(op))
                .then(|| super::rules::fold_by_rules(self, op))?
        })
    }

    pub(crate) fn fold_by_hook(&self, op: OpId) -> Option<Folded> {
        self.definition(op)?.fold(self, op)
    }

    /// Lets fold hooks rely on the op's constraints, traits and `verify` hook.
    pub(crate) fn passes_own_checks(&self, op: OpId) -> bool {
        self.definition(op)
            .is_none_or(|definition| definition.verify(self, op).is_ok())
    }
}

impl OpDefinition {
    #[inline]
    fn fold(&self, ir: &Ir, op: OpId) -> Option<Folded> {
        let fold = self.code.fold?;
        self.verify(ir, op).ok()?;
        fold(ir, op)
    }
}

/// Folds the op, or else moves its constant operands last. Says whether the IR changed.
///
/// A driver that `runs_rules` tries those itself, in their order.
#[inline]
pub(super) fn apply(
    ir: &mut Ir,
    op: OpId,
    info: &OpInfo,
    runs_rules: bool,
) -> Result<bool, Diagnostic> {
    if info.traits.contains(Traits::CONSTANT_LIKE) {
        return Ok(false);
    }
    let folded = match runs_rules {
        true => info
            .definition
            .as_ref()
            .and_then(|found| found.fold(ir, op)),
        false => ir.fold(op),
    };
    if let Some(folded) = folded {
        let (given, wanted) = (folded.results().len(), ir.results(op).len());
        if given != wanted {
            let message = format_args!("has {wanted} results, but its fold hook gave {given}");
            return Err(ir.op_error(op, message));
        }
        if replace(ir, op, folded.results())? {
            return Ok(true);
        }
    }
    Ok(info.traits.contains(Traits::COMMUTATIVE) && move_constants_last(ir, op))
}

#[inline(never)]
fn replace(ir: &mut Ir, op: OpId, folded: &[FoldResult]) -> Result<bool, Diagnostic> {
    let name = ir.op_name(op);
    let mut created = SmallVec::<[OpId; 2]>::new();
    let mut values = SmallVec::<[Value; 2]>::new();
    for (index, &result) in folded.iter().enumerate() {
        let ty = ir.type_of(ir.results(op)[index]);
        let value = match result {
            // In a graph region, an op's operand may be its own result.
            FoldResult::Value(value) => {
                (ir.type_of(value) == ty && ir.defining_op(value) != Some(op)).then_some(value)
            }
            FoldResult::Constant(constant) => {
                let mut builder = Builder::before(ir, op);
                let made = materialize(&mut builder, name, constant, ty);
                created.extend(made);
                made.map(|made| ir.results(made)[0])
            }
        };
        let Some(value) = value else {
            created.into_iter().for_each(|made| ir.erase_op(made));
            return check_type(ir, op, index, result).map(|()| false);
        };
        values.push(value);
    }
    ir.replace_op(op, &values);
    Ok(true)
}

/// Fails if it is its type that keeps `given` from replacing the op's result at `index`.
fn check_type(ir: &Ir, op: OpId, index: usize, given: FoldResult) -> Result<(), Diagnostic> {
    let wanted = ir.type_of(ir.results(op)[index]);
    let (what, found) = match given {
        FoldResult::Value(value) => ("a value", ir.type_of(value)),
        // A dialect's type may have constants of any type, such as numbers.
        FoldResult::Constant(constant) => match constant.ty(ir) {
            Some(ty) if wanted.dialect(ir) == "builtin" => ("a constant", ty),
            _ => return Ok(()),
        },
    };
    if found == wanted {
        return Ok(());
    }
    let (found, wanted) = (found.display(ir), wanted.display(ir));
    let message = format_args!(
        "has result #{index} of type '{wanted}', but its fold hook gave {what} of type '{found}'"
    );
    Err(ir.op_error(op, message))
}

/// Builds a constant of type `ty` in the dialect of the op `near`, or else in the nearest that it uses.
pub(crate) fn materialize(
    builder: &mut Builder<'_>,
    near: OpName,
    constant: Attribute,
    ty: Type,
) -> Option<OpId> {
    let ctx = Arc::clone(builder.context());
    materialize_in(
        builder,
        ctx.op_info(near).dialect.as_deref(),
        &|_| true,
        constant,
        ty,
    )
}

/// The same for the nearest to any of `near` whose name `is_allowed`.
pub(crate) fn materialize_in<'d>(
    builder: &mut Builder<'_>,
    near: impl IntoIterator<Item = &'d DialectDefinition>,
    is_allowed: &dyn Fn(&str) -> bool,
    constant: Attribute,
    ty: Type,
) -> Option<OpId> {
    let ctx = Arc::clone(builder.context());
    let mut dialects = SmallVec::<[&DialectDefinition; 8]>::new();
    near.into_iter().for_each(|dialect| dialects.push(dialect));
    let mut asked = 0;
    while let Some(&dialect) = dialects.get(asked) {
        asked += 1;
        if is_allowed(&dialect.name)
            && let Some(op) = crate::engine::materialize_constant(dialect, builder, constant, ty)
        {
            return Some(op);
        }
        for used in dialect.uses.iter().map(|used| used.definition(&ctx)) {
            if !dialects.iter().any(|known| known.name == used.name) {
                dialects.push(used);
            }
        }
    }
    None
}

fn move_constants_last(ir: &mut Ir, op: OpId) -> bool {
    let is_constant = |&value: &Value| ir.constant(value).is_some();
    let is_sorted = match *ir.operands(op) {
        [first, second] => !is_constant(&first) || is_constant(&second),
        ref operands => operands.is_sorted_by_key(is_constant),
    };
    if is_sorted {
        return false;
    }
    let mut operands = ir.operands(op).to_vec();
    operands.sort_by_cached_key(is_constant);
    ir.set_operands(op, &operands);
    true
}
