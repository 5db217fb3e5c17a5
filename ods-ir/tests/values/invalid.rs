//! The verifier refuses what Rust code can make and no text can say.

use std::sync::Arc;

use ods_ir::{
    AffineExpr, AffineMap, AffineOperator, Attribute, Context, DYNAMIC, Ir, Location,
    NamedAttribute, NewOp, OpName, Resource, Source, Type,
};

use crate::context;

/// The verifier's message for an op that `complete` gives its parts.
#[track_caller]
fn refusal(
    ctx: &Arc<Context>,
    name: &str,
    complete: impl FnOnce(&mut Ir, NewOp<'_>) -> ods_ir::OpId,
) -> String {
    let mut ir = Ir::new(ctx.clone());
    let op = complete(&mut ir, NewOp::new(OpName::new(ctx, name)));
    ir.verify(op).unwrap_err()[0].message().to_owned()
}

fn map(ctx: &Context, dimensions: u32, result: AffineExpr) -> Attribute {
    let (symbols, results) = (0, vec![result]);
    Attribute::affine_map(
        ctx,
        AffineMap {
            dimensions,
            symbols,
            results,
        },
    )
}

#[test]
fn an_invalid_type_is_found_in_results_arguments_and_attributes() {
    let ctx = &Arc::new(context());
    let (real, row) = (Type::F32, Type::tensor(ctx, &[2], Type::F32));
    let identity = map(ctx, 1, AffineExpr::dimension(ctx, 0));
    let strides = Attribute::strided_layout(ctx, &[1], 0);
    let memref = |layout, space| Type::memref(ctx, &[2, 2], real, layout, space);
    for (ty, fault) in [
        (
            Type::tensor(ctx, &[-1, 2], real),
            "invalid tensor dimension size",
        ),
        (Type::tensor(ctx, &[2], row), "invalid tensor element type"),
        (
            Type::unranked_tensor(ctx, Type::NONE),
            "invalid tensor element type",
        ),
        (Type::vector(ctx, &[0], real), "positive constant sizes"),
        (
            Type::vector(ctx, &[DYNAMIC], real),
            "positive constant sizes",
        ),
        (Type::vector(ctx, &[2], row), "VectorElementTypeInterface"),
        (
            Type::complex(ctx, Type::NONE),
            "invalid element type for complex",
        ),
        (
            Type::memref(ctx, &[-2], real, None, None),
            "invalid memref size",
        ),
        (
            Type::unranked_memref(ctx, row, None),
            "invalid memref element type",
        ),
        (memref(Some(identity), None), "rank and affine map: 2 != 1"),
        (memref(Some(strides), None), "number of strides"),
        (
            memref(Some(Attribute::TRUE), None),
            "unsupported memref layout",
        ),
        (memref(None, Some(strides)), "unsupported memory space"),
    ] {
        let expected = format!("'t.op' op has the invalid type '{}': ", ty.display(ctx));
        let nested = Attribute::of_type(ctx, Type::tuple(ctx, &[real, ty]));
        for message in [
            refusal(ctx, "t.op", |ir, new| ir.create_op(new.result_types(&[ty]))),
            refusal(ctx, "t.op", |ir, new| {
                ir.create_op(new.opaque_properties(nested))
            }),
            refusal(ctx, "t.op", |ir, new| {
                let region = ir.create_region();
                ir.add_block(region, &[ty], Location::UNKNOWN);
                ir.create_op(new.regions(&[region]))
            }),
        ] {
            assert!(
                message.starts_with(&expected) && message.contains(fault),
                "{message}"
            );
        }
    }
}

#[test]
fn invalid_attributes_names_and_locations_are_refused() {
    let ctx = &Arc::new(context());
    let first = AffineExpr::dimension(ctx, 0);
    let square = AffineExpr::binary(ctx, AffineOperator::Mul, first, first);
    let resource = Resource::new(ctx, "r", 1, vec![]);
    let not_location = "a part of the location is not a location";
    for (name, value, fault) in [
        ("", Attribute::UNIT, "an attribute's name may not be empty"),
        ("a", map(ctx, 0, first), "a dimension that is not declared"),
        (
            "a",
            map(ctx, 0, AffineExpr::symbol(ctx, 0)),
            "a symbol that is not declared",
        ),
        ("a", map(ctx, 1, square), "non-affine expression"),
        (
            "a",
            Attribute::dense_resource(ctx, Type::I8, resource),
            "expected a shaped type",
        ),
        (
            "a",
            Attribute::name_location(ctx, "n", Some(Attribute::TRUE)),
            not_location,
        ),
        (
            "a",
            Attribute::fused_location(ctx, &[Attribute::TRUE], None),
            not_location,
        ),
    ] {
        let entries = [NamedAttribute {
            name: ctx.identifier(name),
            value,
        }];
        let message = refusal(ctx, "t.op", |ir, new| {
            ir.create_op(new.attributes(&entries))
        });
        assert!(message.ends_with(fault), "{message}");
    }
    let plain = |name| refusal(ctx, name, |ir, new| ir.create_op(new));
    assert_eq!(plain(""), "empty operation name is invalid");
    assert_eq!(
        plain("t.\0"),
        "null character not allowed in operation name"
    );
    let (ctx, location) = (
        &Arc::new(context()),
        Location::from_attribute(Attribute::TRUE),
    );
    assert_eq!(
        refusal(ctx, "t.op", |ir, new| ir.create_op(new.location(location))),
        "'t.op' op expected location, but found 'true'"
    );
}

#[test]
fn an_unreachable_block_may_not_use_a_value_from_inside_an_op() {
    let text = r#""t.f"() ({
        "t.end"() : () -> ()
    ^unreachable:
        "t.use"(%inner) : (i1) -> ()
        "t.holder"() ({ %inner = "t.def"() : () -> i1 }) : () -> ()
    }) : () -> ()"#;
    let (ir, module) = Ir::parse(context().into(), Source::new("in.mlir", text)).unwrap();
    let errors = ir.verify(module).unwrap_err();
    assert_eq!(errors[0].message(), "operand #0 does not dominate this use");
}
