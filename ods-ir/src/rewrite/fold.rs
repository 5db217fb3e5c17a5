//! Folds one op, and turns the constants that come of it into ops.
//!
//! Invariant: a fold replaces every result by a value of the same type, or leaves no trace.
//! A hook that gives what could never replace a result is an error.

use smallvec::{SmallVec, smallvec};

use crate::definition::DialectDefinition;
use crate::{Attribute, Builder, Diagnostic, FoldResult, Folded, Ir, OpId, Traits, Type, Value};

impl Ir {
    /// The constant that `value` is, if a valid `ConstantLike` op defines it.
    pub fn constant(&self, value: Value) -> Option<Attribute> {
        let op = self.defining_op(value)?;
        if !self.has_traits(op, Traits::CONSTANT_LIKE) {
            return None;
        }
        if self.definition(op)?.fold.is_none() {
            return self
                .attribute(op, "value")
                .filter(|_| self.passes_own_checks(op));
        }
        match self.fold(op)?.results() {
            &[FoldResult::Constant(constant)] => Some(constant),
            _ => None,
        }
    }

    /// What the op's fold hook makes of it, unless its own checks fail. The IR does not change.
    pub fn fold(&self, op: OpId) -> Option<Folded> {
        let fold = self.definition(op)?.fold?;
        self.passes_own_checks(op).then(|| fold(self, op))?
    }

    /// Lets fold hooks rely on the op's constraints, traits and `verify` hook.
    fn passes_own_checks(&self, op: OpId) -> bool {
        let verify = self.definition(op).and_then(|definition| definition.verify);
        verify.is_none_or(|verify| verify(self, op).is_ok())
    }
}

/// Folds the op, or else moves its constant operands last. Says whether the IR changed.
pub(super) fn apply(ir: &mut Ir, op: OpId) -> Result<bool, Diagnostic> {
    if ir.has_traits(op, Traits::CONSTANT_LIKE) {
        return Ok(false);
    }
    if let Some(folded) = ir.fold(op) {
        let (given, wanted) = (folded.results().len(), ir.results(op).len());
        if given != wanted {
            let message = format_args!("has {wanted} results, but its fold hook gave {given}");
            return Err(ir.op_error(op, message));
        }
        if replace(ir, op, folded.results())? {
            return Ok(true);
        }
    }
    Ok(ir.has_traits(op, Traits::COMMUTATIVE) && move_constants_last(ir, op))
}

fn replace(ir: &mut Ir, op: OpId, folded: &[FoldResult]) -> Result<bool, Diagnostic> {
    let dialect = ir.op_info(ir.op_name(op)).dialect;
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
                let made = dialect.and_then(|own| materialize(&mut builder, own, constant, ty));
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

/// Asks `dialect` and then its dependencies, nearest first, for an op with one result of type `ty`.
pub(super) fn materialize(
    builder: &mut Builder<'_>,
    dialect: &'static DialectDefinition,
    constant: Attribute,
    ty: Type,
) -> Option<OpId> {
    let mut dialects: SmallVec<[&DialectDefinition; 8]> = smallvec![dialect];
    let mut asked = 0;
    while let Some(&dialect) = dialects.get(asked) {
        asked += 1;
        if let Some(op) = dialect
            .materialize_constant
            .and_then(|make| make(builder, constant, ty))
        {
            match builder.results(op) {
                &[result] if builder.type_of(result) == ty => return Some(op),
                _ => builder.erase_op(op),
            }
        }
        for dependency in dialect.dependencies.iter().map(|definition| definition()) {
            if !dialects.iter().any(|known| known.name == dependency.name) {
                dialects.push(dependency);
            }
        }
    }
    None
}

fn move_constants_last(ir: &mut Ir, op: OpId) -> bool {
    let is_constant = |&value: &Value| ir.constant(value).is_some();
    if ir.operands(op).is_sorted_by_key(is_constant) {
        return false;
    }
    let mut operands = ir.operands(op).to_vec();
    operands.sort_by_cached_key(is_constant);
    ir.set_operands(op, &operands);
    true
}
