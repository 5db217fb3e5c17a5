// Generic ops, each of which has a custom form.
func.func @f(%x: tensor<4xf32>, %any: tensor<*xf32>, %zero: tensor<f32>) {
  %0 = "chlo.erf"(%any) : (tensor<*xf32>) -> tensor<*xf32>
  %1 = "chlo.zeta"(%x, %x) : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %2 = "chlo.broadcast_compare"(%x, %zero) <{comparison_direction = #chlo<comparison_direction LT>}>
      : (tensor<4xf32>, tensor<f32>) -> tensor<4xi1>
  %3:2 = "chlo.top_k"(%x) <{k = 2}> : (tensor<4xf32>) -> (tensor<2xf32>, tensor<2xi32>)
  %4:2 = "chlo.scan"(%x, %zero) <{dimension = 0, is_reverse = true,
      operandSegmentSizes = array<i32: 1, 1>, resultSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%next: tensor<f32>, %sum: tensor<f32>):
    %more = stablehlo.add %next, %sum : tensor<f32>
    stablehlo.return %more, %more : tensor<f32>, tensor<f32>
  }) : (tensor<4xf32>, tensor<f32>) -> (tensor<4xf32>, tensor<f32>)
  return
}
