//! The dialect whose types are built from numbers, and what its builders work out.

use ods_ir::opt::Tool;
use ods_ir::testing::{check_folder, check_random_ops};
use ods_ir::{Builder, Context, DYNAMIC, Ir, Signedness, Type, Value};

#[derive(ods_ir::Dialect)]
#[ods(spec = "sized.ods")]
pub(crate) struct WithSizes;

/// IR, and in it a value of each type.
fn values<const N: usize>(types: [&str; N]) -> (Ir, [Value; N]) {
    let mut context = Context::new();
    context.register::<WithSizes>();
    let mut ir = Ir::new(context.into());
    let block = ir.create_block();
    let values = types.map(|text| {
        let ty = Type::parse(&ir, text).unwrap();
        ir.add_argument(block, ty, ods_ir::Location::UNKNOWN)
    });
    (ir, values)
}

#[test]
fn files_print_and_fail_as_expected() {
    let tool = Tool::new("sized-opt")
        .dialect::<WithSizes>()
        .allow_unregistered_dialect("t");
    check_folder(&tool, "tests/language/sized").unwrap();
}

#[test]
fn random_ops_read_back() {
    let coverage = check_random_ops::<WithSizes>(&Context::new(), 0..4).unwrap();
    for op in ["sized.concat", "sized.drive", "sized.product"] {
        assert!(!coverage.ops_without_instance().contains(&op), "{coverage}");
    }
}

#[test]
fn builders_work_out_widths_and_shapes() {
    let (mut ir, [byte, left, right]) = values(["i8", "tensor<2x?xf32>", "tensor<3x?xf32>"]);
    let builder = &mut Builder::new(&mut ir);
    let joined = ConcatOp::new(builder, byte, byte).joined(builder);
    let product = ProductOp::new(builder, left, right).out(builder);
    let permuted = PermuteOp::new(builder, left, &[1, 0]).output(builder);
    assert_eq!(
        ir.type_of(joined),
        Type::integer(&ir, 16, Signedness::Signless)
    );
    assert_eq!(ir.type_of(product).shape(&ir), Some(&[2, DYNAMIC][..]));
    assert_eq!(ir.type_of(permuted).shape(&ir), Some(&[DYNAMIC, 2][..]));
}

#[test]
fn a_type_that_a_builder_cannot_make_is_an_error_at_the_op() {
    let (mut ir, [wide]) = values(["i300"]);
    let op = DriveOp::new(&mut Builder::new(&mut ir), wide);
    let errors = ir.verify(op.id()).unwrap_err();
    let messages = Vec::from_iter(errors.iter().map(|error| error.message()));
    assert_eq!(
        messages,
        ["'sized.drive' op cannot make the type of 'bus': 300 does not fit in 'i8'"]
    );
}
