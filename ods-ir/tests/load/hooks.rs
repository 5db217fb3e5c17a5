//! A hook that is skipped refuses nothing, and lets no pass do more.

use std::sync::Arc;

use ods_ir::load::Spec;
use ods_ir::pass::{Canonicalize, PassManager};
use ods_ir::{Context, Ir, Order, Source};

use crate::{dialect, reprint};

#[test]
fn each_kind_of_hook_is_listed() {
    let spec = "dialect d;
        type T { verify; }
        constraint C = hook \"c\";
        trait Checked hook; trait Marker; interface Cost;
        op A: Checked, Marker, Cost { operand x: C; verify; verify regions; verify symbols; fold; canonicalize; names; }
        op B { attr n: I32Attr; verify; format custom<N>($n) attr-dict; }";
    let loaded = Context::new().load([Spec::new("d.ods", spec)]).unwrap();
    insta::assert_snapshot!(loaded[0].warning().unwrap());
}

#[test]
fn a_constraint_with_no_hook_accepts_also_where_it_is_negated() {
    let context = dialect("constraint Odd = AnyInteger & hook \"odd\"; op A { result x: Odd; result y: AnyType & !Odd; }").unwrap();
    reprint(&context, "\"d.a\"() : () -> (i8, i8)").unwrap();
    reprint(&context, "\"d.a\"() : () -> (f32, i8)").unwrap_err();
}

#[test]
fn an_op_with_a_custom_directive_is_generic() {
    let context = dialect("op A { attr n: I32Attr; format custom<N>($n) attr-dict; }").unwrap();
    let generic = "\"d.a\"() <{n = 1 : i32}> : () -> ()";
    assert_eq!(reprint(&context, generic).unwrap(), generic);
    assert!(
        reprint(&context, "d.a 1")
            .unwrap_err()
            .contains("needs a `custom<>` hook")
    );
}

#[test]
fn a_constant_whose_fold_is_skipped_has_no_known_value() {
    for (hook, is_known) in [("", true), ("fold;", false)] {
        let context = dialect(&format!(
            "op C: ConstantLike, Pure {{ attr value: I32Attr; result r: I32; format $value attr-dict; {hook} }}"
        ));
        let (ir, module) = Ir::parse(context.unwrap(), Source::new("in.mlir", "d.c 1")).unwrap();
        let op = ir.walk(module, Order::Pre).last().unwrap();
        assert_eq!(ir.constant(ir.results(op)[0]).is_some(), is_known);
    }
}

#[test]
fn passes_use_the_traits_of_a_loaded_op() {
    let context = dialect("op Calm: Pure { result r: I1; format attr-dict; } op Loud { result r: I1; format attr-dict; }").unwrap();
    let (mut ir, module) = Ir::parse(
        Arc::clone(&context),
        Source::new("in.mlir", "d.calm\nd.loud"),
    )
    .unwrap();
    PassManager::new()
        .add(Canonicalize::default())
        .run(&mut ir, module)
        .unwrap();
    assert_eq!(
        ir.display(module).to_string().trim(),
        "module {\n  %0 = d.loud\n}"
    );
}
