// TensorFlow prints each of these in a form that reads back as another op, or not at all.
func.func @short_forms_would_lose_something(%x: tensor<4xf32>, %p: tensor<1xi1>, %i: tensor<i32>, %j: tensor<*xi32>) {
  tf_executor.graph {
    %0:3 = "tf_executor.Switch"(%x, %p) : (tensor<4xf32>, tensor<1xi1>) -> (tensor<4xf32>, tensor<4xf32>, !tf_executor.control)
    %1:3 = "tf_executor.Merge"(%x, %x) : (tensor<4xf32>, tensor<4xf32>) -> (tensor<4xf32>, tensor<*xi32>, !tf_executor.control)
    %2:2 = "tf_executor._SwitchN"(%x, %i) <{num_outs = 1}> : (tensor<4xf32>, tensor<i32>) -> (tensor<*xf32>, !tf_executor.control)
    %3:2 = "tf_executor._SwitchN"(%x, %j) <{num_outs = 1}> : (tensor<4xf32>, tensor<*xi32>) -> (tensor<4xf32>, !tf_executor.control)
    %4 = "tf_executor._SwitchN"(%x, %i) <{num_outs = 0}> : (tensor<4xf32>, tensor<i32>) -> !tf_executor.control
    %5:2 = "tf_executor.Exit"(%x) : (tensor<4xf32>) -> (tensor<*xf32>, !tf_executor.control)
    %6 = tf_executor.island {
      "tf.NoOp"() : () -> () loc("same")
      tf_executor.yield {tag} loc("same")
    } loc("same")
    // The first trigger must not take the names of the second for operands.
    %7 = tf_executor.ControlTrigger
    %8 = tf_executor.ControlTrigger %7
  }
  return
}
