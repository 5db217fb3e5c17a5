//! What the `.mlir` files cannot test of TensorFlow's dialects: their Rust API.

use ods_dialects::func::{FuncOp, ReturnOp};
use ods_dialects::tf_device::passes::LaunchToDeviceAttribute;
use ods_dialects::tf_executor::{
    EnterOp, FetchOp, GraphOp, IslandOp, MergeOp, NextIterationSinkOp, NextIterationSourceOp,
    YieldOp,
};
use ods_dialects::tf_type::{self, ResourceType, ShapeAttr};
use ods_ir::pass::Pass;
use ods_ir::{Attribute, Builder, DYNAMIC, Diagnostics, Ir, Location, Order, Type};

use crate::{context, parse};

const WHILE_LOOP: &str = include_str!("../../../examples/mlir/while_loop.mlir");

#[test]
fn builders_alone_make_a_graph() {
    let mut ir = Ir::new(context());
    let tensor = Type::tensor(&ir, &[4], Type::F32);
    let signature = Type::function(&ir, &[tensor], &[tensor]);
    let builder = &mut Builder::new(&mut ir);

    let function = FuncOp::new(builder, "identity", signature);
    let body = function.body(builder);
    let entry = builder.add_block(body, &[tensor], Location::UNKNOWN);
    let input = builder.arguments(entry)[0];
    builder.set_point_at_end(entry);
    let graph = GraphOp::new(builder, &[tensor]);
    builder.within(graph.block(builder), |nodes| {
        let island = IslandOp::new(nodes, &[tensor], &[]);
        nodes.within(island.block(nodes), |ops| YieldOp::new(ops, &[input]));
        FetchOp::new(nodes, &[island.outputs(nodes)[0], island.control(nodes)]);
    });
    ReturnOp::new(builder, &[graph.results(builder)[0]]);

    ir.verify(function.id()).unwrap();
    insta::assert_snapshot!(ir.display(function.id()), @r"
    func.func @identity(%arg0: tensor<4xf32>) -> tensor<4xf32> {
      %0 = tf_executor.graph {
        %outputs, %control = tf_executor.island {
          tf_executor.yield %arg0 : tensor<4xf32>
        }
        tf_executor.fetch %outputs, %control : tensor<4xf32>, !tf_executor.control
      }
      return %0 : tensor<4xf32>
    }
    ");
}

#[test]
fn accessors_follow_a_back_edge() {
    let (ir, module) = parse(&context(), WHILE_LOOP);
    let [sink] = ir.find_all::<NextIterationSinkOp>(module, Order::Pre)[..] else {
        panic!()
    };
    let source: NextIterationSourceOp = ir.cast(ir.defining_op(sink.token(&ir)).unwrap()).unwrap();
    assert!(
        ir.users(source.output(&ir))
            .all(|user| ir.is::<MergeOp>(user))
    );
    assert_eq!(sink.control_inputs(&ir).len(), 1);

    let enters = ir.find_all::<EnterOp>(module, Order::Pre).into_iter();
    let frames: Vec<_> = enters
        .map(|enter| {
            (
                enter.frame_name(&ir),
                enter.is_constant(&ir),
                enter.parallel_iterations(&ir),
            )
        })
        .collect();
    assert_eq!(
        frames,
        [("square".into(), false, 10), ("square".into(), true, 10)]
    );
}

#[test]
fn a_pass_is_a_value_with_options() {
    let text = "func.func @f() { tf_executor.graph { %0 = tf_executor.island {} } return }";
    for legacy in [true, false] {
        let (mut ir, module) = parse(&context(), text);
        let function = ir.find_all::<FuncOp>(module, Order::Pre)[0];
        let mut pass = LaunchToDeviceAttribute::default();
        pass.legacy_graph_export = legacy;
        pass.run(&mut ir, function.id(), &mut Diagnostics::new())
            .unwrap();
        assert_eq!(
            ir.find_all::<IslandOp>(module, Order::Pre)[0].is_empty(&ir),
            legacy
        );
    }
}

#[test]
fn constructors_check_their_parameters() {
    let ctx = &context();
    let resource = ResourceType::new(ctx, &[Type::unranked_tensor(ctx, Type::F32)]).unwrap();
    assert_eq!(
        Type::from(resource).display(ctx).to_string(),
        "!tf_type.resource<tensor<*xf32>>"
    );
    assert!(ResourceType::new(ctx, &[Type::F32]).is_err());

    let shape = ShapeAttr::new(ctx, Some(&[2, DYNAMIC])).unwrap();
    assert_eq!(
        Attribute::from(shape).display(ctx).to_string(),
        "#tf_type.shape<2x?>"
    );
    assert_eq!(ShapeAttr::new(ctx, None).unwrap().dimensions(ctx), None);
}

#[test]
fn refs_and_subtypes_drop_only_at_the_top() {
    let ctx = &context();
    let ty = |text| Type::parse(ctx, text).unwrap();
    let nested = ty("tensor<2x!tf_type.variant<tensor<!tf_type.f32ref>>>");
    assert_eq!(tf_type::drop_ref(ctx, nested), nested);
    assert_eq!(
        tf_type::drop_ref(ctx, ty("tensor<?x!tf_type.int4ref>")),
        ty("tensor<?xsi4>")
    );
    assert_eq!(tf_type::drop_ref(ctx, ty("!tf_type.boolref")), Type::I1);
    assert_eq!(
        tf_type::drop_subtypes(ctx, nested),
        ty("tensor<2x!tf_type.variant>")
    );
}
