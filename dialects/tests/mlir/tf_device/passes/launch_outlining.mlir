// flags: --pass-pipeline='builtin.module(tf-device-launch-outlining)'

func.func @nested(%x: tensor<f32>) -> (tensor<f32>) {
  %0 = "tf_device.launch"() <{device = "outer"}> ({
    %1 = "tf_device.launch"() <{device = "inner"}> ({
      %2 = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
      tf_device.return %2 : tensor<f32>
    }) : () -> (tensor<f32>)
    tf_device.return %1 : tensor<f32>
  }) {tag} : () -> (tensor<f32>)
  return %0 : tensor<f32>
}

// -----

func.func @results_are_not_what_is_returned(%x: tensor<f32>) {
  %0 = "tf_device.launch"() <{device = "d"}> ({
    // expected-error@+1 {{type of return operand 0 ('tensor<f32>') doesn't match function result type ('tensor<i32>') in function @_func}}
    tf_device.return %x : tensor<f32>
  }) : () -> (tensor<i32>)
  return
}

// -----

// A function joins the table in which its call looks for it, registered or not.
module @inner {
  func.func private @_func()
  func.func @f() {
    "tf_device.launch"() <{device = "d"}> ({
      func.call @_func() : () -> ()
      tf_device.return
    }) : () -> ()
    return
  }
}
"tf.Table"() ({
  func.func @g() {
    "tf.Region"() ({
      "tf_device.launch"() <{device = "d"}> ({
        func.call @g() : () -> ()
        tf_device.return
      }) : () -> ()
    }) : () -> ()
    return
  }
  "tf.End"() : () -> ()
}) : () -> ()
