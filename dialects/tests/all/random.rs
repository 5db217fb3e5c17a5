//! Every op of every dialect has random instances, which read back the same from both forms.

use ods_dialects::{
    affine, arith, cf, chlo, func, index, math, memref, quant, scf, shape, stablehlo, tensor,
    tf_device, tf_executor, tf_type, tfr, ub, vector,
};
use ods_ir::testing::check_random_ops;
use ods_ir::{Dialect, Ir, Order, Source};

/// `ODS_SEEDS=2000` makes a longer search.
#[track_caller]
fn assert_sound<D: Dialect>() {
    let seeds = std::env::var("ODS_SEEDS").map_or(10, |count| count.parse().unwrap());
    let coverage = check_random_ops::<D>(&crate::context(), 0..seeds).unwrap();
    println!("{coverage}");
    assert_eq!(coverage.ops_without_instance(), [""; 0]);
    assert_eq!(coverage.ops_without_custom_instance(), [""; 0]);
}

macro_rules! dialects {
    ($($module:ident::$dialect:ident),*) => {$(
        #[test]
        fn $module() {
            assert_sound::<$module::$dialect>();
        }
    )*};
}

dialects!(
    affine::Affine,
    arith::Arith,
    cf::Cf,
    chlo::Chlo,
    func::Func,
    index::Index,
    math::Math,
    memref::MemRef,
    quant::Quant,
    scf::Scf,
    shape::Shape,
    stablehlo::Stablehlo,
    tensor::Tensor,
    tf_device::TfDevice,
    tf_executor::TfExecutor,
    tf_type::TfType,
    tfr::Tfr,
    ub::Ub,
    vector::Vector
);

#[test]
fn every_rule_of_arith_applies_and_keeps_the_value() {
    let coverage = check_random_ops::<arith::Arith>(&crate::context(), 100..112).unwrap();
    assert_eq!(coverage.rules_without_instance(), [""; 0]);
}

#[test]
fn an_invalid_op_or_constant_is_not_folded() {
    let text = r#"
        %narrow = arith.constant 1 : i8
        %wide = arith.constant 1 : i64
        %false = "arith.constant"() <{value = 1 : i8}> : () -> i64
        %0 = "arith.addi"(%narrow, %wide) : (i8, i64) -> i64
        %1 = arith.addi %false, %wide : i64
        %2 = arith.addi %wide, %wide : i64"#;
    let (ir, module) = Ir::parse(crate::context(), Source::new("test.mlir", text)).unwrap();
    let sums = ir.find_all::<arith::AddIOp>(module, Order::Pre).into_iter();
    let folds: Vec<_> = sums.map(|sum| ir.fold(sum.id()).is_some()).collect();
    assert_eq!(folds, [false, false, true]);
}
