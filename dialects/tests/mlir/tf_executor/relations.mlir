func.func @broadcasting(%x: tensor<4x?x1xf32>, %ref: tensor<2x!tf_type.f32ref>, %handle: tensor<!tf_type.resource<tensor<2xf32>>>) {
  tf_executor.graph {
    %0:2 = tf_executor.Enter %x frame "f" : (tensor<4x?x1xf32>) -> (tensor<3x5xf32>, !tf_executor.control)
    %1:2 = tf_executor.Enter %ref frame "f" : (tensor<2x!tf_type.f32ref>) -> (tensor<f32>, !tf_executor.control)
    %2:2 = tf_executor.Enter %handle frame "f" : (tensor<!tf_type.resource<tensor<2xf32>>>) -> (tensor<!tf_type.resource>, !tf_executor.control)
    %3:2 = tf_executor.Enter %handle frame "f" : (tensor<!tf_type.resource<tensor<2xf32>>>) -> (tensor<!tf_type.variant<tensor<f32>, tensor<i32>>>, !tf_executor.control)
    // A merge ignores subtypes altogether.
    %4:3 = tf_executor.Merge %handle : (tensor<!tf_type.resource<tensor<2xf32>>>) -> (tensor<!tf_type.resource<tensor<i32>>>, tensor<i32>, !tf_executor.control)
    %5:3 = tf_executor.Merge %ref, %x : (tensor<2x!tf_type.f32ref>, tensor<4x?x1xf32>) -> (tensor<*xf32>, tensor<i32>, !tf_executor.control)
  }
  return
}
