//! The rules for the arguments and results of a `tfr.func`.
//!
//! The order of tensors and lists matters only while a key is undefined: TensorFlow's own
//! signatures define every key, and list their tensors in any order.

use std::borrow::Cow;

use ods_ir::hooks::Verify;
use ods_ir::{Diagnostic, Ir, Type};

use super::{FuncOp, TensorListType, TensorType};

/// What an argument or a result is, in the order in which they should come.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Tensor,
    List,
    Attribute,
}

fn kind(ir: &Ir, ty: Type) -> Kind {
    match (TensorType::cast(ir, ty), TensorListType::cast(ir, ty)) {
        (Some(_), _) => Kind::Tensor,
        (_, Some(_)) => Kind::List,
        _ => Kind::Attribute,
    }
}

pub(super) fn keys(ir: &Ir, ty: Type) -> Vec<Cow<'_, str>> {
    let of_tensor = TensorType::cast(ir, ty).map(|tensor| tensor.keys(ir));
    of_tensor
        .or_else(|| Some(TensorListType::cast(ir, ty)?.keys(ir)))
        .unwrap_or_default()
}

/// Checks that there is at most one list, after the tensors. `what` is "argument" or "result".
fn check_list_order(kinds: &[Kind], what: &str) -> Result<(), String> {
    if !kinds.is_sorted() {
        return Err(format!(
            "tfr.tensor {what} should be before tfr.tensor_list {what}."
        ));
    }
    if kinds.iter().filter(|&&kind| kind == Kind::List).count() > 1 {
        return Err(format!(
            "More than one tfr.tensor_list {what} isn't allowed."
        ));
    }
    Ok(())
}

impl FuncOp {
    /// The keys in `types` that name no attribute of the function.
    fn undefined_keys<'a>(self, ir: &'a Ir, types: &[Type]) -> Vec<Cow<'a, str>> {
        let keys = types.iter().flat_map(|&ty| keys(ir, ty));
        keys.filter(|key| ir.attribute(self.id(), key).is_none())
            .collect()
    }

    fn argument_is_named(self, ir: &Ir, index: usize) -> bool {
        let name = self
            .arg_attrs(ir)
            .and_then(|all| all.get(index)?.get(ir, "tfr.name"));
        name.is_some_and(|name| name.as_bytes(ir).is_some())
    }

    fn check_signature(self, ir: &Ir) -> Result<(), String> {
        let (inputs, outputs) = self.function_type(ir).as_function(ir).unwrap_or_default();
        let kinds = |types: &[Type]| types.iter().map(|&ty| kind(ir, ty)).collect::<Vec<_>>();

        let arguments = kinds(inputs);
        for (index, ty) in inputs.iter().enumerate() {
            if ty.is_tensor(ir) {
                return Err("Builtin TensorType isn't allowed as the argument.".into());
            }
            if arguments[index] == Kind::Attribute && !self.argument_is_named(ir, index) {
                return Err(format!(
                    "{index} attribute argument doesn't have a tfr.name attribute."
                ));
            }
        }
        if !arguments.is_sorted_by_key(|&kind| kind == Kind::Attribute) {
            return Err(
                "tfr.tensor/tfr.tensor_list argument should be before non tensor arguments.".into(),
            );
        }
        let in_arguments = self.undefined_keys(ir, inputs);
        if !in_arguments.is_empty() {
            check_list_order(&arguments, "argument")?;
        }

        let results = kinds(outputs);
        if results.contains(&Kind::Attribute) {
            return Err(
                "None tfr.tensor/tfr.tensor_list results aren't allowed as a result.".into(),
            );
        }
        let first_list = results.iter().position(|&kind| kind == Kind::List);
        let in_results =
            self.undefined_keys(ir, first_list.map_or(outputs, |list| &outputs[..=list]));
        if !in_results.is_empty() {
            check_list_order(&results, "result")?;
        }

        let undefined = [in_arguments, in_results].concat();
        if !undefined.is_empty() {
            return Err(format!(
                "Undefined attributes are used: {}",
                undefined.join(",")
            ));
        }
        Ok(())
    }
}

impl Verify for FuncOp {
    fn verify(self, ir: &Ir) -> Result<(), Diagnostic> {
        self.check_signature(ir)
            .map_err(|problem| ir.error_at(self.id(), problem))
    }
}
