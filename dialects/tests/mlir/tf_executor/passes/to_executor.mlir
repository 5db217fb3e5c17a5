// flags: --pass-pipeline='builtin.module(func.func(tf-functional-to-executor-conversion))'

func.func @with_results(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %0 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
  return %0, %x : tensor<f32>, tensor<f32>
}

// -----

func.func @without_results() {
  "tf.NoOp"() : () -> ()
  return
}

// -----

func.func @empty() {
  return
}

// -----

func.func private @skipped_declaration()

func.func @skipped_blocks() {
  "tf.Jump"()[^next] : () -> ()
  ^next:
  return
}

func.func @skipped_terminator() {
  "tf.Trap"() : () -> ()
}

func.func @skipped_graph() {
  tf_executor.graph {
    tf_executor.fetch
  }
  return
}
