// `while x < limit { x = x * x }`, as a TensorFlow dataflow graph.
func.func @square_until(%start: tensor<f32>, %limit: tensor<f32>) -> tensor<f32> {
  %result = tf_executor.graph {
    // Values enter the loop's frame. A constant one is there in every iteration.
    %first, %started = tf_executor.Enter %start frame "square" : tensor<f32>
    %bound, %bounded = tf_executor.Enter %limit frame "square" constant : tensor<f32>

    // `x` is the start value, or else what the previous iteration sent back.
    %previous, %back_edge, %received = tf_executor.NextIteration.Source : tensor<f32>
    %x, %which, %merged = tf_executor.Merge %first, %previous : tensor<f32>

    // The condition routes `x` out of the loop or into its body.
    %less, %compared = tf_executor.island wraps "tf.Less"(%x, %bound) : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %more, %decided = tf_executor.LoopCond %less : tensor<i1>
    %last, %current, %routed = tf_executor.Switch %x, %more : tensor<f32>

    // The body prints `x`. A control edge holds back the next iteration until it has.
    %printed = tf_executor.island wraps "tf.PrintV2"(%current) : (tensor<f32>) -> ()
    %next, %squared = tf_executor.island wraps "tf.Square"(%current) : (tensor<f32>) -> tensor<f32>
    tf_executor.NextIteration.Sink[%back_edge] %next, %printed : tensor<f32>

    %out, %left = tf_executor.Exit %last : tensor<f32>
    tf_executor.fetch %out : tensor<f32>
  }
  return %result : tensor<f32>
}
