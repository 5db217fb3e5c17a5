// Generic ops, each of which has a choice of custom forms.
func.func @types(%x: tensor<4xf32>, %y: tensor<?xf32>, %p: tensor<i1>) {
  %0 = "stablehlo.add"(%x, %x) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %1 = "stablehlo.add"(%x, %y) : (tensor<4xf32>, tensor<?xf32>) -> tensor<?xf32>
  %2 = "stablehlo.select"(%p, %x, %x) : (tensor<i1>, tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %3 = "stablehlo.select"(%p, %x, %y) : (tensor<i1>, tensor<4xf32>, tensor<?xf32>) -> tensor<4xf32>
  %4 = "stablehlo.complex"(%x, %x) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xcomplex<f32>>
  %5 = "stablehlo.compare"(%x, %y) <{comparison_direction = #stablehlo<comparison_direction GE>,
      compare_type = #stablehlo<comparison_type TOTALORDER>}> : (tensor<4xf32>, tensor<?xf32>) -> tensor<4xi1>
  %6 = "stablehlo.slice"(%x) <{start_indices = array<i64: 1>, limit_indices = array<i64: 4>, strides = array<i64: 2>}>
      : (tensor<4xf32>) -> tensor<2xf32>
  %7 = "stablehlo.slice"(%x) <{start_indices = array<i64: 1>, limit_indices = array<i64: 4>, strides = array<i64: 1>}>
      : (tensor<4xf32>) -> tensor<3xf32>
  %8 = "chlo.broadcast_add"(%x, %y) : (tensor<4xf32>, tensor<?xf32>) -> tensor<4xf32>
  return
}

func.func @reductions(%x: tensor<4xf32>, %zero: tensor<f32>) {
  %0 = "stablehlo.reduce"(%x, %zero) <{dimensions = array<i64: 0>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  %1 = "stablehlo.reduce"(%x, %zero) <{dimensions = array<i64: 0>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %b, %a : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return
}

func.func @products(%m: tensor<2x8x3xf32>, %k: tensor<2x3x5xf32>) {
  %0 = "stablehlo.dot_general"(%m, %k) <{dot_dimension_numbers = #stablehlo.dot<
      lhs_batching_dimensions = [0], rhs_batching_dimensions = [0],
      lhs_contracting_dimensions = [2], rhs_contracting_dimensions = [1]>,
      precision_config = [#stablehlo<precision HIGH>, #stablehlo<precision DEFAULT>]}>
      : (tensor<2x8x3xf32>, tensor<2x3x5xf32>) -> tensor<2x8x5xf32>
  %1 = "stablehlo.convolution"(%m, %k) <{batch_group_count = 1, feature_group_count = 1,
      dimension_numbers = #stablehlo.conv<raw input_batch_dimension = 0, input_feature_dimension = 2,
          input_spatial_dimensions = [1], kernel_input_feature_dimension = 1, kernel_output_feature_dimension = 2,
          kernel_spatial_dimensions = [0], output_batch_dimension = 0, output_feature_dimension = 1,
          output_spatial_dimensions = [2]>,
      padding = dense<[[1, 2]]> : tensor<1x2xi64>, rhs_dilation = array<i64: 2>, window_reversal = array<i1: true>}>
      : (tensor<2x8x3xf32>, tensor<2x3x5xf32>) -> tensor<2x5x9xf32>
  return
}
