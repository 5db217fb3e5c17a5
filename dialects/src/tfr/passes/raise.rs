//! Turns each `tfr.call` that has a signature into the `tf` op that it stands for.
//!
//! Invariant: a call is planned in full before anything is built.

use std::collections::HashMap;

use ods_ir::pass::Pass;
use ods_ir::rewrite::Rewriter;
use ods_ir::{
    Attribute, Context, Diagnostics, Ir, NamedAttribute, NewOp, OpId, OpName, Order, Type, Value,
};

use super::inline::without_keys;
use super::{Library, MAX_GROWTH, Room, driver, placement, simplify};
use crate::tfr::canonicalize::{can_cast, dense};
use crate::tfr::signature::keys;
use crate::tfr::{
    BuildListOp, CallOp, FuncOp, cast, element, list_type, members, tensor_type, tf, uncast,
};

/// The most tensors in a list that a call gives.
const MAX_RESULTS: i64 = 1 << 16;

/// `tfr-raise-to-tf`: replaces a call of `@tf__my_op` by a `tf.MyOp`, if the module has the signature
/// `@tf__my_op_`, and each argument is a cast, a list of casts or a constant.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RaiseToTf;

impl Pass for RaiseToTf {
    fn name(&self) -> &'static str {
        "tfr-raise-to-tf"
    }

    fn description(&self) -> &'static str {
        "Replace tfr calls by the tf ops that their signatures describe"
    }

    fn register_dialects(&self, context: &mut Context) {
        super::register_dialects(context);
    }

    fn recovers(&self) -> bool {
        true
    }

    fn run(
        &mut self,
        ir: &mut Ir,
        root: OpId,
        report: &mut Diagnostics,
    ) -> Result<(), Diagnostics> {
        let (library, functions) = Library::with_functions(ir, root);
        let driver = driver().pattern(|rewriter, call| raise(rewriter, call, &library).is_some());
        for function in functions {
            simplify(ir, function, &driver, &mut Room(MAX_GROWTH))?;
            for call in ir.find_all::<CallOp>(function, Order::Pre) {
                if let Some(Err(key)) =
                    Plan::of(ir, call, &library).map(|plan| plan.result_elements(ir))
                {
                    let message =
                        format_args!("type {key} can't be resolved for the signature of the op");
                    report.push(ir.error_at(call.id(), message));
                }
            }
        }
        Ok(())
    }
}

/// The element type that a key stands for by its name alone.
fn fixed_element(key: &str) -> Option<Type> {
    Some(match key {
        "i1_" => Type::I1,
        "i32_" => Type::I32,
        "i64_" => Type::I64,
        "f32_" => Type::F32,
        _ => return None,
    })
}

/// The op that a call is to become.
struct Plan {
    signature: FuncOp,
    /// Each with the element type that it must have.
    operands: Vec<(Value, Type)>,
    attributes: Vec<NamedAttribute>,
    /// What each key stands for.
    bindings: HashMap<String, Attribute>,
}

impl Plan {
    fn of(ir: &Ir, call: CallOp, library: &Library) -> Option<Self> {
        let signature = library.signature(&call.callee(ir))?;
        let ((inputs, outputs), arguments) = (ir.signature(signature.id())?, call.args(ir));
        let plain = |ty| without_keys(ir, ty);
        let results = call.outs(ir).iter().map(|&out| plain(ir.type_of(out)));
        if arguments.len() > inputs.len() || !results.eq(outputs.iter().copied().map(plain)) {
            return None;
        }
        let mut plan = Self {
            signature,
            operands: Vec::new(),
            attributes: Vec::new(),
            bindings: HashMap::new(),
        };
        for (index, &ty) in inputs.iter().enumerate() {
            let argument = arguments.get(index).copied();
            if plain(ty) == tensor_type(ir) {
                plan.add_tensor(ir, ty, uncast(ir, argument?)?)?;
            } else if plain(ty) == list_type(ir) {
                let tensors = members(ir, argument?)?
                    .iter()
                    .map(|&member| uncast(ir, member));
                plan.add_list(ir, ty, &tensors.collect::<Option<Vec<_>>>()?)?;
            } else {
                plan.add_attribute(ir, index, argument)?;
            }
        }
        Some(plan)
    }

    fn bind(&mut self, key: &str, value: Attribute) {
        self.bindings.entry(key.to_owned()).or_insert(value);
    }

    fn add_tensor(&mut self, ir: &Ir, ty: Type, tensor: Value) -> Option<()> {
        let mut wanted = element(ir, tensor)?;
        if let [key] = &keys(ir, ty)[..] {
            wanted = fixed_element(key).unwrap_or(wanted);
            self.bind(key, Attribute::of_type(ir, wanted));
        }
        self.operands.push((tensor, wanted));
        Some(())
    }

    fn add_list(&mut self, ir: &Ir, ty: Type, tensors: &[Value]) -> Option<()> {
        let keys = keys(ir, ty);
        let first = tensors.first().and_then(|&first| element(ir, first));
        let wanted = keys.last().and_then(|key| fixed_element(key)).or(first);
        let held = wanted.map(|wanted| Attribute::of_type(ir, wanted));
        match &keys[..] {
            [types] => self.bind(
                types,
                Attribute::array(ir, &Vec::from_iter(tensors.iter().filter_map(|_| held))),
            ),
            [count, element] => {
                self.bind(
                    count,
                    Attribute::integer(ir, Type::I64, tensors.len() as i64),
                );
                held.into_iter().for_each(|held| self.bind(element, held));
            }
            _ => {}
        }
        for &tensor in tensors {
            self.operands.push((tensor, wanted?));
        }
        Some(())
    }

    fn add_attribute(&mut self, ir: &Ir, index: usize, argument: Option<Value>) -> Option<()> {
        let annotation = |key| self.signature.annotation(ir, index, key);
        let mut value = argument.map_or_else(
            || annotation("tfr.default"),
            |argument| ir.constant(argument),
        )?;
        if annotation("tfr.type").and_then(|kind| kind.as_str(ir)) == Some("tensor") {
            value = dense(ir, &[], &[value]).unwrap_or(value);
        }
        let name = self.signature.argument_name(ir, index)?;
        self.bind(name, value);
        self.attributes.push(NamedAttribute {
            name: ir.identifier(name),
            value,
        });
        Some(())
    }

    /// For each result of the signature, the element types of its tensors. The error is a key.
    fn result_elements(&self, ir: &Ir) -> Result<Vec<Vec<Type>>, String> {
        let bound = |key: &str| self.bindings.get(key).copied();
        let element = |key: &str| {
            bound(key)
                .and_then(|held| held.as_type(ir))
                .or(fixed_element(key))
                .ok_or(key.to_owned())
        };
        let (_, outputs) = ir.signature(self.signature.id()).unwrap_or_default();
        let elements = outputs.iter().map(|&ty| {
            match (&keys(ir, ty)[..], without_keys(ir, ty) == list_type(ir)) {
                ([key], false) => Ok(vec![element(key)?]),
                ([key], true) => {
                    let types = bound(key).and_then(|types| types.as_array(ir));
                    let types =
                        types.and_then(|types| types.iter().map(|held| held.as_type(ir)).collect());
                    types.ok_or(key.to_string())
                }
                ([count, key], true) => {
                    let number = bound(count).and_then(|number| number.as_i64(ir));
                    let number = number
                        .filter(|number| (0..=MAX_RESULTS).contains(number))
                        .ok_or(count.to_string())?;
                    Ok(vec![element(key)?; number as usize])
                }
                _ => Err(ty.display(ir).to_string()),
            }
        });
        elements.collect()
    }
}

fn raise(rewriter: &mut Rewriter<'_>, call: CallOp, library: &Library) -> Option<()> {
    let mut plan = Plan::of(rewriter, call, library)?;
    let (name, elements) = (
        tf::op_name(&call.callee(rewriter))?,
        plan.result_elements(rewriter).ok()?,
    );
    let types = Vec::from_iter(
        elements
            .iter()
            .flatten()
            .map(|&element| Type::unranked_tensor(rewriter, element)),
    );
    let outs = call.outs(rewriter).to_vec();
    let tensor = tensor_type(rewriter);
    if !name.starts_with("tf.") || !types.iter().all(|&ty| can_cast(rewriter, ty)) {
        return None;
    }
    let placement = placement(rewriter, call.id());
    let results = match plan
        .attributes
        .iter()
        .find(|entry| entry.name.as_str(rewriter) == "value")
    {
        Some(entry)
            if name == "tf.Const"
                && placement.is_empty()
                && is_constant_of(rewriter, entry.value, &elements) =>
        {
            vec![tf::constant(rewriter, call.id(), entry.value)?]
        }
        _ => {
            let operands = Vec::from_iter(plan.operands.iter().map(|&(operand, wanted)| {
                let ty = rewriter.type_of(operand);
                match ty.with_element_type(rewriter, wanted) {
                    same if same == ty => operand,
                    other => tf::cast(rewriter, operand, other),
                }
            }));
            let placement = placement.into_iter().map(|(name, value)| NamedAttribute {
                name: rewriter.identifier(name),
                value,
            });
            plan.attributes.extend(placement);
            let new = NewOp::new(OpName::new(rewriter, &name))
                .operands(&operands)
                .result_types(&types);
            let op = rewriter.create(new.attributes(&plan.attributes));
            rewriter.results(op).to_vec()
        }
    };
    let mut results = results.into_iter();
    let values = Vec::from_iter(outs.iter().zip(&elements).map(|(&out, elements)| {
        let ty = rewriter.type_of(out);
        let is_list = without_keys(rewriter, ty) != tensor;
        let own = results.by_ref().take(elements.len());
        let casts = Vec::from_iter(
            own.map(|result| cast(rewriter, result, if is_list { tensor } else { ty })),
        );
        if is_list {
            BuildListOp::new(rewriter, &casts, ty).out(rewriter)
        } else {
            casts[0]
        }
    }));
    rewriter.replace_op(call.id(), &values);
    Some(())
}

/// Whether `value` is a tensor that can be the only result.
fn is_constant_of(ir: &Ir, value: Attribute, elements: &[Vec<Type>]) -> bool {
    let ty = value
        .as_dense_elements(ir)
        .map(|dense| dense.ty())
        .filter(|ty| ty.is_tensor(ir));
    ty.and_then(|ty| ty.element_type(ir))
        .is_some_and(|element| elements == [vec![element]])
}
