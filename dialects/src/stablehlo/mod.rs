//! The `stablehlo` dialect: operations on whole tensors, as JAX and others export them.

mod collectives;
mod convolution;
mod custom_call;
mod dot;
mod lists;

use ods_ir::{Attribute, Context, Ir, Names, hooks};

/// The `stablehlo` dialect.
#[derive(ods_ir::Dialect)]
#[ods(spec = "src/stablehlo/stablehlo.ods", local_hooks)]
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
