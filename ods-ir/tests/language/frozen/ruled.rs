//! The hooks of `ruled.ods`, and what its passes do.

use ods_ir::pass::{Pass, PassManager};
use ods_ir::rewrite::{Converter, Rewriter};
use ods_ir::{Attribute, Context, Folded, Ir, NewOp, OpName, Source, Type, Value, hooks};

#[derive(ods_ir::Dialect)]
#[ods(spec = "ruled.ods")]
pub(crate) struct Ruled;

fn fold(ir: &Ir, operands: [Value; 2], compute: fn(i64, i64) -> i64) -> Option<Folded> {
    let [a, b] = operands.map(|operand| ir.constant(operand)?.as_i64(ir));
    let ty = ir.type_of(operands[0]);
    (ty.bit_width(ir)? <= 64).then_some(Attribute::integer(ir, ty, compute(a?, b?)).into())
}

impl hooks::Fold for AddOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        fold(ir, [self.lhs(ir), self.rhs(ir)], i64::wrapping_add)
    }
}

impl hooks::Fold for SubOp {
    fn fold(self, ir: &Ir) -> Option<Folded> {
        fold(ir, [self.lhs(ir), self.rhs(ir)], i64::wrapping_sub)
    }
}

impl hooks::Function<bool> for IsOdd {
    fn call(self, ir: &Ir) -> Option<bool> {
        Some(self.number.as_i64(ir)? % 2 != 0 && self.ty != Type::I1)
    }
}

impl hooks::Rewrite for Whole {
    fn rewrite(self, rewriter: &mut Rewriter<'_>) -> bool {
        assert_eq!(rewriter.users(self.other).next(), Some(self.op));
        rewriter.replace_with_value(self.x);
        true
    }
}

impl hooks::Convert for PlainLog {
    fn convert(self, converter: &mut Converter<'_>) -> bool {
        let (name, values) = (
            OpName::new(converter, "t.log"),
            converter.all_values(&self.values),
        );
        converter.create(NewOp::new(name).operands(&values));
        converter.replace(&[]);
        true
    }
}

fn after(pass: impl Pass + 'static, text: &str) -> String {
    let mut context = Context::new();
    context.allow_unregistered_dialect("t");
    pass.register_dialects(&mut context);
    let (mut ir, module) = Ir::parse(context.into(), Source::new("in.mlir", text)).unwrap();
    PassManager::new().add(pass).run(&mut ir, module).unwrap();
    ir.display(module).to_string()
}

#[test]
fn a_pass_is_a_struct() {
    assert_eq!(
        (Spell.name(), Spell.description()),
        ("ruled-spell", "Spells ops out")
    );
    let spelled = after(
        Spell,
        r#"%0 = "t.in"() : () -> i32  %1:2 = ruled.halves %0  "t.out"(%1#1) : (i32) -> ()"#,
    );
    assert!(
        spelled.contains("\"t.low\"(%0) {t.kind = 1 : i64}")
            && spelled.contains("ruled.sub %0, %1"),
        "{spelled}"
    );
}

#[test]
fn a_conversion_calls_its_hook() {
    let plain = after(
        Plain,
        r#"%0 = "t.in"() : () -> i8  %1 = ruled.wrap %0 : i8  ruled.log %1 : !ruled.word<8>"#,
    );
    assert!(
        plain.contains("\"t.log\"(%0) : (i8) -> ()") && !plain.contains("ruled."),
        "{plain}"
    );
}

#[test]
fn a_partial_conversion_leaves_casts() {
    let loose = after(
        Loose,
        r#"%0 = "t.in"() : () -> i32  %1 = ruled.round %0 up  "t.out"(%1) : (i32) -> ()"#,
    );
    assert!(
        loose.contains("%0 : i64 to i32") && loose.contains("ruled.round %1 up"),
        "{loose}"
    );
}

#[test]
fn rules_are_tested_with_random_ops() {
    let coverage = ods_ir::testing::check_random_ops::<Ruled>(&Context::new(), 0..10).unwrap();
    assert!(coverage.rules_without_instance().is_empty(), "{coverage}");
}

#[test]
fn a_wrong_rule_has_a_counterexample() {
    let mut context = Context::new();
    context.register::<Ruled>();
    let wrong = "dialect wrong; use crate::frozen::ruled::Ruled; rule Sub($x, $y) when $x != $y => Add($y, $x);";
    context
        .load([ods_ir::load::Spec::new("wrong.ods", wrong)])
        .unwrap();
    let error = ods_ir::testing::check_random_ops_of("wrong", &context, 0..10)
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with("'wrong.ods:1: Sub($x, $y)")
            && error.contains("it changes the value from"),
        "{error}"
    );
}
