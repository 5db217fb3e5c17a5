// flags: --pass-pipeline='builtin.module(tf-device-cluster-outlining)'

// Arguments come in order of first use, nested ops first.
func.func @captures(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<f32>) -> (tensor<f32>) {
  %0 = "tf_device.cluster"() ({
    %1 = "tf.If"(%a) ({
      "tf.Use"(%b, %b) : (tensor<f32>, tensor<f32>) -> ()
    }) : (tensor<f32>) -> tensor<f32>
    "tf.Use"(%c, %a) : (tensor<f32>, tensor<f32>) -> ()
    tf_device.return {tag} %1 : tensor<f32>
  }) {policy = "p", func = "stale"} : () -> (tensor<f32>)
  return %0 : tensor<f32>
}

// -----

func.func private @_func_0()

func.func @names() {
  "tf_device.cluster"() ({
    "tf_device.cluster"() ({
      tf_device.return
    }) : () -> ()
    tf_device.return
  }) : () -> ()
  "tf_device.cluster"() ({
    tf_device.return
  }) {_cluster_outlined_function_name = "mine"} : () -> ()
  "tf_device.cluster"() ({
    tf_device.return
  }) {_cluster_outlined_function_name = "mine"} : () -> ()
  return
}

// -----

func.func @block_argument() {
  // expected-error@+1 {{uses block argument #0, which has no value}}
  %0 = "tf_device.cluster"() ({
    ^bb0(%x: tensor<f32>):
    tf_device.return %x : tensor<f32>
  }) : () -> (tensor<f32>)
  return
}
