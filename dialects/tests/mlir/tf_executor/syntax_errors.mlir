func.func @two_blocks() {
  // expected-error@+1 {{expects a single block region}}
  tf_executor.graph {
    tf_executor.fetch
  ^next:
    tf_executor.fetch
  }
  return
}

// -----

func.func @wrong_terminator() {
  // expected-error@+1 {{expects a tf_executor.fetch terminator}}
  tf_executor.graph {
    tf_executor.yield
  }
  return
}

// -----

// expected-error@+1 {{unknown tf_executor type: edge}}
func.func private @unknown_type(!tf_executor.edge)

// -----

func.func @no_predicate(%x: tensor<f32>, %i: tensor<i32>) {
  tf_executor.graph {
    // expected-error@+1 {{expected ','}}
    %0:3 = tf_executor.Switch %x : tensor<f32>
  }
  return
}

// -----

func.func @no_outputs(%x: tensor<f32>, %i: tensor<i32>) {
  tf_executor.graph {
    // expected-error@+1 {{expects `$num_outs >= 1`}}
    %0 = tf_executor._SwitchN %x, %i of 0 : tensor<f32>
  }
  return
}

// -----

func.func @absurd_outputs(%x: tensor<f32>, %i: tensor<i32>) {
  tf_executor.graph {
    // expected-error@+1 {{would have more than the limit of 65536 repeated types}}
    %0:2 = tf_executor._SwitchN %x, %i of 4000000000 : tensor<f32>
  }
  return
}

// -----

func.func @short_merge_of_one(%x: tensor<f32>, %i: tensor<i32>) {
  tf_executor.graph {
    // expected-error@+1 {{has 1 operands, but 2 types for them}}
    %0:3 = tf_executor.Merge %x : tensor<f32>
  }
  return
}

// -----

func.func @exit_of_nothing(%x: tensor<f32>, %i: tensor<i32>) {
  tf_executor.graph {
    // expected-error@+1 {{expected SSA operand}}
    %0:2 = tf_executor.Exit : tensor<f32>
  }
  return
}

// -----

func.func @wraps_a_custom_form(%x: tensor<f32>, %i: tensor<i32>) {
  tf_executor.graph {
    // expected-error@+1 {{expected operation name in quotes}}
    %0 = tf_executor.island wraps tf_device.send %x "k" "h" : tensor<f32>
  }
  return
}
