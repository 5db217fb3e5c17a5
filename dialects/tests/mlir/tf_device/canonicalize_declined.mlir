// flags: --canonicalize

func.func @too_few_values(%s: tensor<!tf_type.string>) -> (tensor<!tf_type.string>, tensor<!tf_type.string>) {
  %0 = "tf_device.launch"() <{device = "d"}> ({
    tf_device.return
  }) : () -> (tensor<!tf_type.string>)
  %1:2 = "tf_device.cluster"() ({
    tf_device.return %s : tensor<!tf_type.string>
  }) : () -> (tensor<!tf_type.string>, tensor<!tf_type.string>)
  return %0, %1#1 : tensor<!tf_type.string>, tensor<!tf_type.string>
}

// -----

func.func @block_argument() -> (tensor<f32>) {
  %0 = "tf_device.launch"() <{device = "d"}> ({
    ^bb0(%x: tensor<f32>):
    tf_device.return %x : tensor<f32>
  }) : () -> (tensor<f32>)
  return %0 : tensor<f32>
}
