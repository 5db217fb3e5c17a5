func.func @no_device() {
  // expected-error@+1 {{requires attribute 'device'}}
  "tf_device.launch"() ({
    tf_device.return
  }) : () -> ()
  return
}

// -----

func.func @wrong_terminator() {
  // expected-error@+2 {{expects regions to end with 'tf_device.return', found 'tf.NoOp'}}
  // expected-note@+1 {{in custom textual format, the absence of terminator implies 'tf_device.return'}}
  "tf_device.cluster"() ({
    "tf.NoOp"() : () -> ()
  }) : () -> ()
  return
}

// -----

func.func @undefined_callee() {
  // expected-error@+1 {{'func' attribute refers to an undefined function: missing}}
  "tf_device.cluster_func"() {func = @missing} : () -> ()
  return
}

// -----

module @other {}

func.func @callee_is_no_function() {
  // expected-error@+1 {{'func' attribute refers to an undefined function: other}}
  "tf_device.cluster_func"() {func = @other} : () -> ()
  return
}

// -----

func.func @no_regions() {
  // expected-error@+1 {{must have at least one region.}}
  "tf_device.parallel_execute"() : () -> ()
  return
}

// -----

func.func @returned_type(%x: tensor<f32>) {
  // expected-error@+1 {{output types must be a concatenated list of output types for each regions.}}
  %0 = "tf_device.parallel_execute"() ({
    tf_device.return %x : tensor<f32>
  }) : () -> (tensor<i32>)
  return
}

// -----

func.func @too_many_returned(%x: tensor<f32>) {
  // expected-error@+1 {{output types must be a concatenated list of output types for each regions.}}
  "tf_device.parallel_execute"() ({
    tf_device.return %x : tensor<f32>
  }) : () -> ()
  return
}

// -----

func.func @too_few_returned() {
  // expected-error@+1 {{number of output types (1) must match the total number of outputs from all regions (0).}}
  %0 = "tf_device.parallel_execute"() ({
    tf_device.return
  }) : () -> (tensor<i32>)
  return
}

// -----

func.func @one_replica() {
  // expected-error@+1 {{attribute 'n' failed to satisfy constraint: 32-bit signless integer attribute whose minimum value is 2}}
  "tf_device.replicate"() <{n = 1 : i32, operandSegmentSizes = array<i32: 0, 0>}> ({
    tf_device.return
  }) : () -> ()
  return
}

// -----

func.func @segments() {
  // expected-error@+1 {{operand count (0) does not match with the total size (2) specified in attribute 'operandSegmentSizes'}}
  "tf_device.replicate"() <{n = 2 : i32, operandSegmentSizes = array<i32: 2, 0>}> ({
    tf_device.return
  }) : () -> ()
  return
}

// -----

func.func @devices_not_a_list() {
  // expected-error@+1 {{expects 'devices' to be a map alias and device name list.}}
  tf_device.replicate {devices = {A = "d"}, n = 2 : i32} {}
  return
}

// -----

func.func @devices_not_strings() {
  // expected-error@+1 {{expects 'devices' to be a consists of string list as values.}}
  tf_device.replicate {devices = {A = [1, 2]}, n = 2 : i32} {}
  return
}

// -----

func.func @device_count() {
  // expected-error@+1 {{expects number of devices (1) to be equal to 'n' (2)}}
  tf_device.replicate {devices = {A = ["d"]}, n = 2 : i32} {}
  return
}

// -----

func.func @partial_run(%x: tensor<f32>) {
  // expected-error@+1 {{expects number of replicated inputs (1) to be evenly divisible by 'n' (2)}}
  "tf_device.replicate"(%x) <{n = 2 : i32, operandSegmentSizes = array<i32: 1, 0>}> ({
    tf_device.return
  }) : (tensor<f32>) -> ()
  return
}

// -----

func.func @argument_count(%x: tensor<f32>) {
  // expected-error@+1 {{expects number of block arguments (0) to be equal to number of replicated inputs (0) / 'n' (2) + number of packed inputs (1)}}
  "tf_device.replicate"(%x) <{n = 2 : i32, operandSegmentSizes = array<i32: 0, 1>}> ({
    tf_device.return
  }) : (tensor<f32>) -> ()
  return
}

// -----

func.func @argument_type(%x: tensor<f32>, %y: tensor<2xf32>) {
  // expected-error@+1 {{expects operand 2 ('tensor<2xf32>') and block argument 1 ('tensor<3xf32>') to have compatible types}}
  "tf_device.replicate"(%x, %x, %y) <{n = 2 : i32, operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%a: tensor<f32>, %b: tensor<3xf32>):
    tf_device.return
  }) : (tensor<f32>, tensor<f32>, tensor<2xf32>) -> ()
  return
}

// -----

func.func @result_count(%x: tensor<f32>) {
  // expected-error@+1 {{expects number of results (1) to be equal to 'n' * number of terminator operands (2 * 1)}}
  %0 = "tf_device.replicate"() <{n = 2 : i32, operandSegmentSizes = array<i32: 0, 0>}> ({
    tf_device.return %x : tensor<f32>
  }) : () -> (tensor<f32>)
  return
}

// -----

func.func @result_type(%x: tensor<f32>) {
  // expected-error@+1 {{incompatible types for result 1 and terminator operand 0}}
  %0:2 = "tf_device.replicate"() <{n = 2 : i32, operandSegmentSizes = array<i32: 0, 0>}> ({
    tf_device.return %x : tensor<f32>
  }) : () -> (tensor<f32>, tensor<i32>)
  return
}
