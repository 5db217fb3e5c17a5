//! The `stablehlo` dialect: operations on whole tensors, as JAX and others export them.

mod convolution;
mod custom_call;
mod dot;
mod lists;

use ods_ir::{Attribute, Context, DYNAMIC, Diagnostic, Inputs, Ir, Names, Type, TypeKind, hooks};

/// The `stablehlo` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/stablehlo/stablehlo.ods")]
pub struct Stablehlo;

impl hooks::NameValues for ConstantOp {
    fn name_values(self, ir: &Ir, names: &mut Names) {
        let output = self.output(ir);
        let element = ir.type_of(output).element_type(ir);
        let is_integer = element.is_some_and(|element| element.as_integer(ir).is_some());
        names.set(output, if is_integer { "c" } else { "cst" });
    }
}

impl hooks::NameValues for WhileOp {
    fn name_values(self, ir: &Ir, names: &mut Names) {
        for &argument in self.tested(ir).iter().chain(self.carried(ir)) {
            names.set(argument, "iterArg");
        }
    }
}

impl hooks::TypeConstraint for Bounded {
    fn accepts(ctx: &Context, ty: Type) -> bool {
        let TypeKind::Tensor {
            shape,
            encoding: Some(encoding),
            ..
        } = ty.kind(ctx)
        else {
            return false;
        };
        let older = || Some(TypeExtensionsAttr::cast(ctx, *encoding)?.bounds(ctx));
        let bounds = BoundsAttr::cast(ctx, *encoding).map(|bounds| bounds.bounds(ctx));
        let bounds = bounds.or_else(older).unwrap_or_default();
        let dynamic = Vec::from_iter((0..shape.len()).filter(|&at| shape[at] == DYNAMIC));
        matches!(dynamic[..], [at] if bounds.get(at).is_some_and(|&bound| bound != DYNAMIC))
    }
}

impl hooks::AttributeConstraint for QualifiedName {
    fn accepts(ctx: &Context, name: Attribute) -> bool {
        let is_word = |part: &str, others: &str| {
            !part.is_empty()
                && part
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || others.contains(c))
        };
        let parts = name.as_str(ctx).and_then(|name| name.split_once('.'));
        parts.is_some_and(|(namespace, rest)| {
            namespace.starts_with(|c: char| c.is_ascii_alphabetic())
                && is_word(namespace, "_")
                && rest.split('.').all(|part| is_word(part, "_$"))
        })
    }
}

impl hooks::VerifyParameters for ResultAccuracyAttr {
    fn verify(self, ctx: &Context) -> Result<(), String> {
        let tolerances = [self.atol(ctx), self.rtol(ctx), self.ulps(ctx) as f64];
        let mode = self.mode(ctx).value(ctx);
        if tolerances.iter().any(|&tolerance| tolerance < 0.0) {
            Err("a tolerance cannot be negative".to_owned())
        } else if mode != Accuracy::Tolerance && tolerances != [0.0; 3] {
            Err(format!("the mode {mode} takes no tolerances"))
        } else {
            Ok(())
        }
    }
}

impl hooks::VerifyRegions for AsyncStartOp {
    fn verify_regions(self, ir: &Ir) -> Result<(), Diagnostic> {
        let mut ops = ir.blocks(self.body(ir)).flat_map(|block| ir.ops(block));
        let (Some(_), Some(last), None) = (ops.next(), ops.next(), ops.next()) else {
            return Err(ir.op_error(self.id(), "needs a region of one op and a return"));
        };
        let future = FutureType::cast(ir, ir.type_of(self.result(ir)));
        if future.map(|future| future.types(ir)) != Some(ir.types_of(ir.operands(last))) {
            return Err(ir.op_error(
                self.id(),
                "needs a future of the types that its region gives",
            ));
        }
        Ok(())
    }
}

impl hooks::InferTypes for AsyncDoneOp {
    fn infer_types(inputs: &Inputs<'_>) -> Result<Vec<Type>, String> {
        let future = FutureType::cast(inputs.context(), inputs.ty("operand"));
        Ok(future.map_or_else(Vec::new, |future| future.types(inputs.context())))
    }
}
