//! The dialect whose types are built from numbers, and what its builders work out.

use ods_ir::builtin::ModuleOp;
use ods_ir::opt::Tool;
use ods_ir::testing::{check_folder, check_random_ops};
use ods_ir::{
    Attribute, Builder, Context, DYNAMIC, Inputs, Ir, Signedness, Source, Type, Value, hooks,
};

#[derive(ods_ir::Dialect)]
#[ods(spec = "sized.ods")]
pub(crate) struct WithSizes;

pub(crate) trait Measured {
    fn bits(&self, ctx: &Context) -> i64;
}

impl Measured for BitType {
    fn bits(&self, _: &Context) -> i64 {
        1
    }
}

impl Measured for LengthAttr {
    fn bits(&self, ctx: &Context) -> i64 {
        self.value(ctx)
    }
}

impl Measured for ModuleOp {
    fn bits(&self, _: &Context) -> i64 {
        0
    }
}

/// The width of a built-in type.
impl Measured for u32 {
    fn bits(&self, _: &Context) -> i64 {
        (*self).into()
    }
}

/// The value of a built-in attribute.
impl Measured for i64 {
    fn bits(&self, _: &Context) -> i64 {
        *self
    }
}

fn implement(context: &mut Context) {
    context.implement_for_op::<dyn Measured, ModuleOp>(|op| op);
    context.implement_for_type::<dyn Measured, _>(|ctx, ty| ty.bit_width(ctx), |width| width);
    context
        .implement_for_attribute::<dyn Measured, _>(|ctx, value| value.as_i64(ctx), |value| value);
}

impl hooks::InferTypes for WidenOp {
    fn infer_types(inputs: &Inputs<'_>) -> Result<Vec<Type>, String> {
        let ctx = inputs.context();
        let least = inputs
            .attribute("least")
            .and_then(|least| least.as_i64(ctx));
        let width = i64::from(inputs.ty("input").bit_width(ctx).unwrap()).max(least.unwrap_or(0));
        match width {
            ..=64 => Ok(vec![Type::integer(
                ctx,
                (width as u32).next_power_of_two(),
                Signedness::Signless,
            )]),
            _ => Err(format!("{width} bits are too many")),
        }
    }
}

impl hooks::InferTypes for HalvesOp {
    fn infer_types(inputs: &Inputs<'_>) -> Result<Vec<Type>, String> {
        Ok(inputs
            .ty("input")
            .as_tuple(inputs.context())
            .unwrap()
            .to_vec())
    }
}

/// IR, and in it a value of each type.
fn values<const N: usize>(types: [&str; N]) -> (Ir, [Value; N]) {
    let mut context = Context::new();
    context.register::<WithSizes>();
    implement(&mut context);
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
        .prepare(implement)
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

#[test]
fn builders_ask_the_hook() {
    let (mut ir, [narrow, pair]) = values(["i5", "tuple<i1, f32, f64>"]);
    let builder = &mut Builder::new(&mut ir);
    let (wide, halves) = (
        WidenOp::new(builder, narrow, None),
        HalvesOp::new(builder, pair),
    );
    assert_eq!(ir.type_of(wide.output(&ir)), Type::I8);
    assert_eq!(ir.types_of(halves.rest(&ir)), [Type::F32, Type::F64]);
}

#[test]
fn types_attributes_and_foreign_items_have_traits_and_interfaces() {
    let (ir, []) = values([]);
    let (ctx, bit) = (ir.context(), Type::from(BitType::new(&ir)));
    let bits = |ty: Type| ty.interface::<dyn Measured>(ctx).map(|ty| ty.bits(ctx));
    assert_eq!(
        [bit, Type::F32, Type::INDEX].map(bits),
        [Some(1), Some(32), None]
    );
    assert_eq!(
        [bit, Type::F32].map(|ty| ty.has_trait::<Scalar>(ctx)),
        [true, false]
    );

    let attributes =
        ["#sized.length<7>", "9", "#sized.shared"].map(|text| Attribute::parse(ctx, text).unwrap());
    let bits = |value: Attribute| {
        value
            .interface::<dyn Measured>(ctx)
            .map(|value| value.bits(ctx))
    };
    assert_eq!(attributes.map(bits), [Some(7), Some(9), None]);
    assert_eq!(
        attributes.map(|value| value.has_trait::<Scalar>(ctx)),
        [false, false, true]
    );

    let mut context = Context::new();
    implement(&mut context);
    let (ir, module) = Ir::parse(context.into(), Source::new("empty.mlir", "")).unwrap();
    assert_eq!(
        ir.interface::<dyn Measured>(module).map(|op| op.bits(&ir)),
        Some(0)
    );
}

#[test]
fn without_its_hook_an_op_keeps_its_result_type_in_generic_form() {
    let text = r#"%0 = "t.value"() : () -> i5  %1 = "sized.widen"(%0) : (i5) -> i8"#;
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let flags = [
        "--ods-load=tests/language/frozen/sized.ods",
        "--allow-unregistered-dialect",
    ];
    let _ = Tool::new("opt").run(flags, text.as_bytes(), &mut output, &mut errors);
    assert!(
        String::from_utf8(output)
            .unwrap()
            .contains(r#""sized.widen"(%0) : (i5) -> i8"#)
    );
}
