//! What the `.mlir` files cannot test of `stablehlo` and `chlo`: their builders, and the example model.

use ods_ir::{Order, Type};

use crate::{context, parse};

const CLASSIFIER: &str = include_str!("../../../examples/mlir/classifier.mlir");

#[test]
fn the_example_model_prints_back_as_jax_wrote_it() {
    let (ir, module) = parse(&context(), CLASSIFIER);
    let model = &CLASSIFIER[CLASSIFIER.find("module @").unwrap()..];
    assert_eq!(ir.display(module).to_string().trim_end(), model.trim_end());
}

/// A builder and `infer_result_types` work types out in the same way.
#[test]
fn result_types_follow_from_the_operands() {
    let text = r#"
        func.func @f(%m: tensor<2x6xf32>, %s: tensor<f32>, %at: tensor<4x1xi32>, %i: tensor<i32>) {
          %0 = stablehlo.transpose %m, dims = [1, 0] : (tensor<2x6xf32>) -> tensor<6x2xf32>
          %1 = stablehlo.slice %m [0:1, 1:6:2] : (tensor<2x6xf32>) -> tensor<1x3xf32>
          %2 = stablehlo.concatenate %m, %m, dim = 1 : (tensor<2x6xf32>, tensor<2x6xf32>) -> tensor<2x12xf32>
          %3 = stablehlo.pad %m, %s, low = [1, -1], high = [0, 0], interior = [0, 1]
            : (tensor<2x6xf32>, tensor<f32>) -> tensor<3x10xf32>
          %4 = stablehlo.fft %m, type = RFFT, length = [6] : (tensor<2x6xf32>) -> tensor<2x4xcomplex<f32>>
          %5 = stablehlo.fft %4, type = IRFFT, length = [7] : (tensor<2x4xcomplex<f32>>) -> tensor<2x7xf32>
          %6 = stablehlo.abs %4 : (tensor<2x4xcomplex<f32>>) -> tensor<2x4xf32>
          %7 = stablehlo.compare LT, %m, %m : (tensor<2x6xf32>, tensor<2x6xf32>) -> tensor<2x6xi1>
          %8 = stablehlo.dynamic_slice %m, %i, %i, sizes = [1, 2]
            : (tensor<2x6xf32>, tensor<i32>, tensor<i32>) -> tensor<1x2xf32>
          %9 = "stablehlo.gather"(%m, %at) <{slice_sizes = array<i64: 1, 6>, dimension_numbers = #stablehlo.gather<
            offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}>
            : (tensor<2x6xf32>, tensor<4x1xi32>) -> tensor<4x6xf32>
          %10 = stablehlo.constant dense<1> : tensor<3xi8>
          %11 = chlo.broadcast_add %m, %s : (tensor<2x6xf32>, tensor<f32>) -> tensor<2x6xf32>
          %12:2 = chlo.top_k(%m, k = 2) : tensor<2x6xf32> -> (tensor<2x2xf32>, tensor<2x2xi32>)
          return
        }"#;
    let (mut ir, module) = parse(&context(), text);
    let ops = Vec::from_iter(
        ir.walk(module, Order::Pre)
            .filter(|&op| !ir.results(op).is_empty()),
    );
    assert_eq!(ops.len(), 13);
    for op in ops {
        let results = ir.results(op).to_vec();
        let written = ir.types_of(&results);
        results
            .iter()
            .for_each(|&result| ir.set_type(result, Type::NONE));
        ir.infer_result_types(op);
        assert_eq!(ir.types_of(&results), written, "{}", ir.name(op));
    }
}
