// flags: --pass-pipeline='builtin.module(func.func(tf-launch-to-device-attribute))'

func.func @devices(%x: tensor<f32>) -> (tensor<f32>) {
  %0 = "tf_device.launch"() <{device = "d"}> ({
    %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    "tf.Empty"() {device = ""} : () -> ()
    "tf.Same"() ({
      "tf.Nested"() : () -> ()
    }) {device = "d"} : () -> ()
    tf_device.send %y "k" "h" : tensor<f32>
    tf_device.return %y : tensor<f32>
  }) {_parallel_execution_ids = "r0:0"} : () -> (tensor<f32>)
  return %0 : tensor<f32>
}

// -----

func.func @islands(%x: tensor<f32>) {
  tf_executor.graph {
    %0:3 = tf_executor.island {
      %r = "tf_device.launch"() <{device = "d"}> ({
        %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
        %z = "tf.Exp"(%y) : (tensor<f32>) -> tensor<f32>
        tf_device.return %z : tensor<f32>
      }) : () -> (tensor<f32>)
      tf_executor.yield %r, %x : tensor<f32>, tensor<f32>
    }
    %1 = tf_executor.island {}
    %2:2 = tf_executor.island {
      tf_executor.yield %0#0 : tensor<f32>
    }
    %3:3 = tf_executor.island {
      tf_executor.yield %0#0, %0#1 : tensor<f32>, tensor<f32>
    }
    tf_executor.fetch %1, %0#2 : !tf_executor.control, !tf_executor.control
  }
  return
}
