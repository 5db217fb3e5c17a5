//! A debug build panics at an id of another `Ir` or `Context`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use ods_ir::{Attribute, Context, Ir, NewOp, OpId, Order, Resource, Source, Type, Value};

use crate::context;

const TEXT: &str = r#"%0 = "t.a"() {a = 5} : () -> i77  "t.b"(%0) : (i77) -> ()"#;

/// The IR of the one text, with its module and its two ops.
fn parse(ctx: &Arc<Context>) -> (Ir, [OpId; 3]) {
    let (ir, module) = Ir::parse(ctx.clone(), Source::new("in.mlir", TEXT)).unwrap();
    let ops = Vec::from_iter(ir.walk(module, Order::Pre));
    (ir, ops.try_into().unwrap())
}

#[track_caller]
fn assert_foreign<T>(owner: &str, action: impl FnOnce() -> T) {
    let panic = catch_unwind(AssertUnwindSafe(action))
        .err()
        .expect("no panic");
    let literal = panic.downcast_ref::<&str>().map(|text| text.to_string());
    let message = literal.or_else(|| panic.downcast_ref().cloned()).unwrap();
    assert!(
        message.ends_with(&format!("belongs to another `{owner}`")),
        "{message}"
    );
}

#[test]
fn ids_and_locations_of_another_ir_panic() {
    let ctx = Arc::new(context());
    let ((mut ir, [_, _, user]), (other, [module, definition, _])) = (parse(&ctx), parse(&ctx));
    let (value, location) = (other.results(definition)[0], other.location(definition));
    assert_foreign("Ir", || ir.name(definition).len());
    assert_foreign("Ir", || ir.is_erased(definition));
    assert_foreign("Ir", || ir.set_operand(user, 0, value));
    assert_foreign("Ir", || ir.entry_block(other.regions(module)[0]));
    assert_foreign("Ir", || {
        ir.first_op(other.parent_block(definition).unwrap())
    });
    assert_foreign("Ir", || ir.set_location(user, location));
    assert_foreign("Ir", || ir.resolve_location(location));
    assert_eq!(size_of::<(Option<OpId>, Value, Type, Attribute)>(), 16);
}

#[test]
fn a_clone_shares_only_the_ids_that_existed() {
    let (mut ir, [module, definition, _]) = parse(&Arc::new(context()));
    let mut clone = ir.clone();
    clone.set_location(module, ir.location(definition));
    let new = NewOp::new(ir.op_name(definition));
    let (ours, theirs) = (ir.create_op(new), clone.create_op(new));
    assert!(definition < ours && definition < theirs);
    assert_foreign("Ir", || ir.is_erased(theirs));
    assert_foreign("Ir", || clone.is_erased(ours));
}

#[test]
fn handles_of_another_context_panic_but_the_constants_are_shared() {
    let (mut ir, [_, op, _]) = parse(&Arc::new(context()));
    let (other, [_, foreign, _]) = parse(&Arc::new(context()));
    let (ty, value) = (other.type_of(other.results(foreign)[0]), ir.results(op)[0]);
    let attribute = other.attribute(foreign, "a").unwrap();
    let new = NewOp::new(ir.op_name(op));
    Resource::new(&ir, "ours", 1, vec![]);
    assert_foreign("Context", || ir.set_type(value, ty));
    assert_foreign("Context", || ir.set_attribute(op, "a", attribute));
    assert_foreign("Context", || Type::tensor(&ir, &[], ty));
    assert_foreign("Context", || other.identifier("a").as_str(&ir).len());
    assert_foreign("Context", || {
        Resource::new(&other, "theirs", 1, vec![]).name(&ir).len()
    });
    assert_foreign("Context", || {
        ir.create_op(NewOp::new(other.op_name(foreign)))
    });
    assert_foreign("Context", || ir.create_op(new.opaque_properties(attribute)));
    assert_foreign("Context", || ir.create_op(new.result_types(&[ty])));
    assert_eq!(
        Type::parse(&other, "f32").unwrap().display(&ir).to_string(),
        "f32"
    );
}
