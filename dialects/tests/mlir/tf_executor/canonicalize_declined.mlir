// flags: --canonicalize

func.func @block_argument() -> (tensor<f32>) {
  %0 = tf_executor.graph {
  ^bb0(%x: tensor<f32>):
    tf_executor.fetch %x : tensor<f32>
  }
  return %0 : tensor<f32>
}

// -----

// A module is a graph region, so an op may use its own result there.
%0 = tf_executor.graph {
  tf_executor.fetch %0 : tensor<f32>
}
"tf.Use"(%0) : (tensor<f32>) -> ()
