//! The edits that take one line: those whose arguments read the IR, signatures, and dense constants.

use super::{assert_ir, context, find, function, new_op, parse, result};
use crate::rewrite::Rewriter;
use crate::{Attribute, Builder, DYNAMIC, Ir, OpId, Signedness, Type, Value};

/// Reads as a generated getter does.
fn input(op: OpId, ir: &Ir) -> Value {
    ir.operands(op)[0]
}

/// Builds as a generated `new` does.
fn new_y(b: &mut Builder<'_>, input: Value) -> OpId {
    b.create(
        new_op(b, "t.y")
            .operands(&[input])
            .result_types(&[Type::I32]),
    )
}

#[test]
fn the_arguments_of_an_edit_may_read_the_rewriter() {
    let before = function(r#"%x = "t.x"(%a) : (i32) -> i32 "t.end"(%x) : (i32) -> ()"#);
    let bypassed = function(r#""t.end"(%a) : (i32) -> ()"#);
    let check = |after: &str, edit: fn(&mut Rewriter<'_>, OpId)| {
        let (mut ir, root) = parse(&before);
        let x = find(&ir, root, "t.x");
        edit(&mut Rewriter::new(&mut ir, x), x);
        assert_ir(&ir, root, after);
    };
    check(&bypassed, |r, x| r.replace_op(x, &[input(x, r)]));
    check(&bypassed, |r, x| r.replace_op_with_value(x, input(x, r)));
    check(&bypassed, |r, x| r.replace_with_value(input(x, r)));
    check(&bypassed, |r, x| {
        r.edit(|ir| Ir::replace_op(ir, x, &[input(x, ir)]))
    });
    check(&before.replace("t.x", "t.y"), |r, x| {
        r.replace_with_new(|b| new_y(b, input(x, b)))
    });
}

#[test]
fn the_arguments_of_an_edit_may_read_the_builder() {
    let (mut ir, root) = parse(r#""t.x"() ({ "t.end"() : () -> () }, {}) : () -> ()"#);
    let x = find(&ir, root, "t.x");
    let mut b = Builder::new(&mut ir);
    b.move_blocks(b.regions(x)[0], b.regions(x)[1]);
    assert_ir(
        &ir,
        root,
        r#""t.x"() ({}, { "t.end"() : () -> () }) : () -> ()"#,
    );
}

fn function_of(ty: &str, rest: &str, body: &str) -> String {
    format!(r#""t.f"() ({{ {body} }}) {{function_type = {ty} {rest}}} : () -> ()"#)
}

#[test]
fn an_entry_block_follows_the_signature() {
    let ty = "(i32, f32) -> i1";
    let (mut ir, root) = parse(&function_of(ty, "", ""));
    let f = find(&ir, root, "t.f");
    assert_eq!(ir.signature(root), None);
    assert_eq!(
        ir.signature(f),
        Some((&[Type::I32, Type::F32][..], &[Type::I1][..]))
    );
    let entry = ir.add_entry_block(f);
    assert_eq!(ir.entry_block(ir.regions(f)[0]), Some(entry));
    assert_eq!(ir.types_of(ir.arguments(entry)), [Type::I32, Type::F32]);
}

#[test]
fn a_new_signature_keeps_arguments_and_their_attributes_in_step() {
    let body = |arguments| format!(r#"^entry({arguments}): "t.end"() : () -> ()"#);
    let lists = ", arg_attrs = [{}, {t.b}], res_attrs = [{t.r}]";
    let (mut ir, root) = parse(&function_of(
        "(i1, i1) -> i1",
        lists,
        &body("%a: i1, %b: i1"),
    ));
    let f = find(&ir, root, "t.f");

    ir.set_signature(f, &[Type::I8, Type::I1, Type::F32], &[]);
    let (lists, longer) = (
        ", arg_attrs = [{}, {t.b}, {}]",
        body("%a: i8, %b: i1, %c: f32"),
    );
    assert_ir(
        &ir,
        root,
        &function_of("(i8, i1, f32) -> ()", lists, &longer),
    );

    ir.set_signature(f, &[Type::I8], &[]);
    assert_ir(&ir, root, &function_of("(i8) -> ()", "", &body("%a: i8")));
}

#[test]
#[should_panic(expected = "'t.x' is not a function")]
fn only_a_function_gets_an_entry_block() {
    let (mut ir, root) = parse(r#"%x = "t.x"() ({}) : () -> i1"#);
    ir.add_entry_block(ir.defining_op(result(&ir, root, "t.x")).unwrap());
}

#[test]
fn dense_constants_come_from_slices_and_go_back() {
    let ctx = &*context();
    let tensor = |shape: &[_], element| Type::tensor(ctx, shape, element);
    let shown = |dense: Option<Attribute>| dense.unwrap().display(ctx).to_string();

    let numbers = Attribute::dense_from_slice(ctx, tensor(&[4], Type::I16), &[1_i16, -2, 3, 4]);
    assert_eq!(shown(numbers), "dense<[1, -2, 3, 4]> : tensor<4xi16>");
    let square = numbers.unwrap().reshaped(ctx, tensor(&[2, 2], Type::I16));
    assert_eq!(shown(square), "dense<[[1, -2], [3, 4]]> : tensor<2x2xi16>");
    let elements = square.unwrap().as_dense_elements(ctx).unwrap();
    assert!(elements.values::<i16>(ctx).unwrap().eq([1, -2, 3, 4]));
    assert!(elements.values::<i32>(ctx).is_none());

    let splat = Attribute::dense_from_slice(ctx, tensor(&[3], Type::F64), &[0.5]);
    let elements = splat.unwrap().as_dense_elements(ctx).unwrap();
    assert!(elements.values::<f64>(ctx).unwrap().eq([0.5; 3]));
    let bits = Attribute::dense_from_slice(ctx, tensor(&[2], Type::I1), &[true, false]);
    assert_eq!(shown(bits), "dense<[true, false]> : tensor<2xi1>");

    let unsigned = Type::integer(ctx, 16, Signedness::Unsigned);
    for (shape, element) in [
        (3, Type::I16),
        (DYNAMIC, Type::I16),
        (4, Type::F16),
        (4, unsigned),
    ] {
        let ty = tensor(&[shape], element);
        assert_eq!(
            Attribute::dense_from_slice(ctx, ty, &[1_i16, 2, 3, 4]),
            None
        );
        assert_eq!(numbers.unwrap().reshaped(ctx, ty), None);
    }
}
