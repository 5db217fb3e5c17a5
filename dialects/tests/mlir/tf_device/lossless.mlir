// The custom form has room for one type only, so these stay generic.
func.func @compatible_types(%x: tensor<4xf32>) {
  "tf_device.replicate"(%x) <{n = 2 : i32, operandSegmentSizes = array<i32: 0, 1>}> ({
  ^bb0(%y: tensor<?xf32>):
    tf_device.return
  }) : (tensor<4xf32>) -> ()
  %0:2 = "tf_device.replicate"() <{n = 2 : i32, operandSegmentSizes = array<i32: 0, 0>}> ({
    tf_device.return %x : tensor<4xf32>
  }) : () -> (tensor<*xf32>, memref<4xf32>)
  return
}
