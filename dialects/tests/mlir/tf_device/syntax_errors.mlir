func.func @no_as(%x: tensor<f32>) {
  // expected-error@+1 {{expected 'as'}}
  tf_device.replicate([%x, %x] %y: tensor<f32>) {n = 2 : i32} {}
  return
}

// -----

func.func @no_count(%x: tensor<f32>) {
  // expected-error@+1 {{expects `$n >= 2`}}
  tf_device.replicate {} {}
  return
}

// -----

func.func @one_replica(%x: tensor<f32>) {
  // expected-error@+1 {{expects `$n >= 2`}}
  tf_device.replicate {n = 1 : i32} {}
  return
}

// -----

func.func @short_run(%x: tensor<f32>) {
  // expected-error@+1 {{expects as many operands here as 'n' says, but got 1}}
  tf_device.replicate([%x] as %y: tensor<f32>) {n = 2 : i32} {}
  return
}

// -----

func.func @absurd_results(%x: tensor<f32>) {
  // expected-error@+1 {{would have more than the limit of 65536 repeated types}}
  %0 = tf_device.replicate {n = 2000000000 : i32} { tf_device.return %x : tensor<f32> }
  return
}

// -----

func.func @wrong_terminator() {
  // expected-error@+1 {{expects a tf_device.return terminator}}
  tf_device.replicate {n = 2 : i32} { func.return }
  return
}
