//! Starting implementations of the hooks that a spec declares.
//!
//! Invariant: each compiles without a warning, says `TODO`, and loses nothing: it accepts every op,
//! changes none, and leaves to the generic form what it cannot print.

use std::collections::BTreeSet;
use std::fmt::Write;

use ods_spec::model::{Dialect, Hook, RuleHookKind, TraitKind, TraitUse, VariableKind};

/// A trait of `ods_ir::hooks`: its name, what its signatures need from `ods_ir`, and its methods.
struct Stub(&'static str, &'static [&'static str], &'static str);

const VERIFY: Stub = Stub(
    "Verify",
    &["Diagnostic", "Ir"],
    "
    fn verify(self, _ir: &Ir) -> Result<(), Diagnostic> {
        // TODO: check the op, and return `Err(ir.op_error(self.id(), message))` if it is wrong.
        Ok(())
    }",
);

const VERIFY_REGIONS: Stub = Stub(
    "VerifyRegions",
    &["Diagnostic", "Ir"],
    "
    fn verify_regions(self, _ir: &Ir) -> Result<(), Diagnostic> {
        // TODO: check the op against the ops in its regions.
        Ok(())
    }",
);

const VERIFY_SYMBOLS: Stub = Stub(
    "VerifySymbols",
    &["Diagnostic", "Ir", "SymbolTables"],
    "
    fn verify_symbols(self, _ir: &Ir, _symbols: &mut SymbolTables) -> Result<(), Diagnostic> {
        // TODO: check the symbols that the op refers to.
        Ok(())
    }",
);

const INFER_TYPES: Stub = Stub(
    "InferTypes",
    &["Inputs", "Type"],
    "
    fn infer_types(_inputs: &Inputs<'_>) -> Result<Vec<Type>, String> {
        // TODO: return the types of the results. Until then no op is valid.
        Err(String::from(\"its hook is not written yet\"))
    }",
);

const FOLD: Stub = Stub(
    "Fold",
    &["Folded", "Ir"],
    "
    fn fold(self, _ir: &Ir) -> Option<Folded> {
        // TODO: return the values or constants that can replace the results.
        None
    }",
);

const EFFECTS: Stub = Stub(
    "Effects",
    &["Ir", "meaning"],
    "
    fn effects(self, _ir: &Ir, effects: &mut Vec<meaning::Effect>) {
        // TODO: list the effects that this op has. Until then it may do anything.
        effects.extend(meaning::Effect::ANY);
    }",
);

const SPECULATE: Stub = Stub(
    "Speculate",
    &["Ir"],
    "
    fn is_speculatable(self, _ir: &Ir) -> bool {
        // TODO: return whether this op always ends, and never traps.
        false
    }",
);

const CHOOSE: Stub = Stub(
    "Choose",
    &["Ir", "meaning"],
    "
    fn choose(self, _ir: &Ir) -> Option<meaning::Destination> {
        // TODO: return where control goes, if the constant operands decide that.
        None
    }",
);

const CANONICALIZE: Stub = Stub(
    "Canonicalize",
    &["rewrite"],
    "
    fn canonicalize(self, _rewriter: &mut rewrite::Rewriter<'_>) -> bool {
        // TODO: rewrite the op to something simpler, and return whether it changed.
        false
    }",
);

const NAME_VALUES: Stub = Stub(
    "NameValues",
    &["Ir", "Names"],
    "
    fn name_values(self, _ir: &Ir, _names: &mut Names) {
        // TODO: call `names.set(value, name)` for each value that should not be numbered.
    }",
);

const VERIFY_PARAMETERS: Stub = Stub(
    "VerifyParameters",
    &["Context"],
    "
    fn verify(self, _ctx: &Context) -> Result<(), String> {
        // TODO: check the parameters.
        Ok(())
    }",
);

const VERIFY_TRAIT: Stub = Stub(
    "VerifyTrait",
    &["Diagnostic", "Ir", "OpId"],
    "
    fn verify(self, _ir: &Ir, _op: OpId) -> Result<(), Diagnostic> {
        // TODO: check an op that has this trait.
        Ok(())
    }",
);

const PREDICATE: Stub = Stub(
    "Predicate",
    &["Diagnostic", "Ir", "OpId"],
    "
    fn holds(self, _ir: &Ir, _op: OpId) -> Result<bool, Diagnostic> {
        // TODO: return whether the trait holds of the op.
        Ok(true)
    }",
);

const TYPE_CONSTRAINT: Stub = Stub(
    "TypeConstraint",
    &["Context", "Type"],
    "
    fn accepts(_ctx: &Context, _ty: Type) -> bool {
        // TODO: return whether the type passes.
        true
    }",
);

const ATTRIBUTE_CONSTRAINT: Stub = Stub(
    "AttributeConstraint",
    &["Attribute", "Context"],
    "
    fn accepts(_ctx: &Context, _attribute: Attribute) -> bool {
        // TODO: return whether the attribute passes.
        true
    }",
);

const CUSTOM_SYNTAX: Stub = Stub(
    "CustomSyntax",
    &["syntax"],
    r#"
    fn parse(parser: &mut syntax::CustomParser<'_, '_>) -> syntax::ParseResult {
        // TODO: read the directive's fields here, write them in `print`, and remove `fits`.
        Err(parser.error("this custom directive is not written yet"))
    }

    fn print(_printer: &mut syntax::CustomPrinter<'_, '_>) {}

    fn fits(_fields: &syntax::CustomFields<'_>) -> bool {
        false
    }"#,
);

const REWRITE: Stub = Stub(
    "Rewrite",
    &["rewrite"],
    "
    fn rewrite(self, _rewriter: &mut rewrite::Rewriter<'_>) -> bool {
        // TODO: rewrite `self.op`, and return whether anything changed.
        false
    }",
);

const CONVERT: Stub = Stub(
    "Convert",
    &["rewrite"],
    "
    fn convert(self, _converter: &mut rewrite::Converter<'_>) -> bool {
        // TODO: convert `self.op`, and return whether that was done.
        false
    }",
);

/// The hook of a `function` that gives this Rust type.
macro_rules! function {
    ($ty:literal $(, $needed:literal)?) => {
        &Stub(concat!("Function<", $ty, ">"), &["Ir", $($needed)?], concat!("
    fn call(self, _ir: &Ir) -> Option<", $ty, "> {
        // TODO: return the function's value. Until then its rules do not apply.
        None
    }"))
    };
}

fn rule_stub(kind: RuleHookKind) -> &'static Stub {
    match kind {
        RuleHookKind::Rewrite => &REWRITE,
        RuleHookKind::Convert => &CONVERT,
        RuleHookKind::Function(VariableKind::Value) => function!("Value", "Value"),
        RuleHookKind::Function(VariableKind::Attribute) => function!("Attribute", "Attribute"),
        RuleHookKind::Function(VariableKind::OptionalAttribute) => {
            function!("Option<Attribute>", "Attribute")
        }
        RuleHookKind::Function(VariableKind::Type) => function!("Type", "Type"),
        RuleHookKind::Function(VariableKind::Integer) => function!("i64"),
        RuleHookKind::Function(VariableKind::Bool) => function!("bool"),
        RuleHookKind::Function(
            VariableKind::Values | VariableKind::Region | VariableKind::Blocks,
        ) => unreachable!("no function gives this"),
    }
}

/// Each hook of the dialect, with the struct that it is implemented on.
fn declared(dialect: &Dialect) -> Vec<(&Stub, &str)> {
    let mut hooks = Vec::new();
    for item in dialect
        .types
        .iter()
        .chain(&dialect.attributes)
        .filter(|item| item.verify)
    {
        hooks.push((&VERIFY_PARAMETERS, item.item.rust_name.as_str()));
    }
    for constraint in &dialect.constraints {
        let stub = if constraint.on_attributes {
            &ATTRIBUTE_CONSTRAINT
        } else {
            &TYPE_CONSTRAINT
        };
        hooks.extend(
            constraint
                .hook
                .iter()
                .map(|item| (stub, item.rust_name.as_str())),
        );
    }
    for declared in &dialect.traits {
        match declared.kind {
            TraitKind::Verified => hooks.push((&VERIFY_TRAIT, &declared.item.rust_name)),
            TraitKind::Predicate => hooks.push((&PREDICATE, &declared.item.rust_name)),
            TraitKind::Marker | TraitKind::Interface => {}
        }
    }
    hooks.extend(
        dialect
            .custom_directives
            .iter()
            .map(|name| (&CUSTOM_SYNTAX, name.as_str())),
    );
    for op in &dialect.ops {
        let stubs = op.hooks.iter().map(|hook| match hook {
            Hook::Verify => &VERIFY,
            Hook::VerifyRegions => &VERIFY_REGIONS,
            Hook::VerifySymbols => &VERIFY_SYMBOLS,
            Hook::Fold => &FOLD,
            Hook::Canonicalize => &CANONICALIZE,
            Hook::Names => &NAME_VALUES,
            Hook::Infer => &INFER_TYPES,
            Hook::Effects => &EFFECTS,
            Hook::Speculate => &SPECULATE,
            Hook::Choose => &CHOOSE,
        });
        hooks.extend(stubs.map(|stub| (stub, op.rust_name.as_str())));
    }
    hooks.extend(
        dialect
            .rule_hooks
            .iter()
            .map(|hook| (rule_stub(hook.kind), hook.rust_name.as_str())),
    );
    hooks
}

/// The text of `hooks.rs`, and how many hooks it has.
pub fn module(dialect: &Dialect) -> (String, usize) {
    let hooks = declared(dialect);
    let mut text = String::from(
        "//! What the spec leaves to Rust. Declare a hook there, and rustc shows the signature to write here.\n",
    );
    if !hooks.is_empty() {
        let needed = hooks
            .iter()
            .flat_map(|(Stub(_, needed, _), _)| needed.iter().copied());
        let imports = Vec::from_iter(needed.chain(["hooks"]).collect::<BTreeSet<_>>());
        let _ = writeln!(text, "\nuse ods_ir::{{{}}};", imports.join(", "));
    }
    for (Stub(name, _, methods), subject) in &hooks {
        let _ = writeln!(
            text,
            "\nimpl hooks::{name} for crate::{subject} {{{methods}\n}}"
        );
    }
    for op in &dialect.ops {
        for used in &op.traits {
            if let TraitUse::Declared {
                kind: TraitKind::Interface,
                item,
                ..
            } = used
            {
                let _ = writeln!(
                    text,
                    "\nimpl crate::{} for crate::{} {{}}",
                    item.rust_name, op.rust_name
                );
            }
        }
    }
    (text, hooks.len())
}

/// The Rust trait of each `interface`, which must stand beside the derive.
pub fn interfaces(dialect: &Dialect) -> String {
    let interfaces = dialect
        .traits
        .iter()
        .filter(|declared| declared.kind == TraitKind::Interface);
    interfaces.fold(String::new(), |text, interface| {
        let name = &interface.item.rust_name;
        text + &format!(
            "\n/// The spec's `interface {name}`.\npub trait {name} {{\n    \
             // TODO: declare its methods, and write them for each op in `hooks.rs`.\n}}\n"
        )
    })
}
