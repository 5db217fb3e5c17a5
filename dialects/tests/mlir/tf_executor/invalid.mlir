func.func @foreign_node() {
  tf_executor.graph {
    // expected-error@+1 {{unallowed inside a tf_executor.graph region}}
    "tf.NoOp"() : () -> ()
  }
  return
}

// -----

func.func @nested_graph() {
  tf_executor.graph {
    // expected-error@+1 {{unallowed directly inside another tf_executor.graph}}
    tf_executor.graph {}
  }
  return
}

// -----

func.func @no_fetch() {
  "tf_executor.graph"() ({
    // expected-error@+1 {{invalid tf_executor.graph terminator, fetch expected}}
    %c = tf_executor.ControlTrigger
  }) : () -> ()
  return
}

// -----

func.func @too_few_fetches() {
  %0 = "tf_executor.graph"() ({
    // expected-error@+1 {{does not have enough operands to cover the graph returned values}}
    tf_executor.fetch
  }) : () -> (tensor<f32>)
  return
}

// -----

func.func @control_for_result() {
  %0 = "tf_executor.graph"() ({
    %c = tf_executor.ControlTrigger
    // expected-error@+1 {{operand #0 is a control type, can't be bound to a graph result}}
    tf_executor.fetch %c : !tf_executor.control
  }) : () -> (tensor<f32>)
  return
}

// -----

func.func @too_many_fetches(%x: tensor<f32>) {
  "tf_executor.graph"() ({
    // expected-error@+1 {{operand #0 does not have a graph results to bind}}
    tf_executor.fetch %x : tensor<f32>
  }) : () -> ()
  return
}

// -----

func.func @fetch_type(%x: tensor<f32>) {
  %0 = "tf_executor.graph"() ({
    // expected-error@+1 {{operand #0 type mismatch graph results ('tensor<i32>' != 'tensor<f32>')}}
    tf_executor.fetch %x : tensor<f32>
  }) : () -> (tensor<i32>)
  return
}

// -----

func.func @data_after_control(%x: tensor<f32>) {
  tf_executor.graph {
    %c = tf_executor.ControlTrigger
    // expected-error@+2 {{failed to verify that all control inputs must appear after any non-control input}}
    // expected-error@+1 {{found non-control operand #1 after control operand}}
    tf_executor.fetch %c, %x : !tf_executor.control, tensor<f32>
  }
  return
}

// -----

func.func @outside_a_graph() {
  // expected-error@+1 {{expects parent op 'tf_executor.graph'}}
  %c = tf_executor.ControlTrigger
  return
}

// -----

func.func @island_arguments() {
  tf_executor.graph {
    // expected-error@+1 {{expects body without any arguments}}
    %0 = "tf_executor.island"() ({
      ^bb0(%x: i32):
        tf_executor.yield
    }) : () -> (!tf_executor.control)
  }
  return
}

// -----

func.func @no_yield() {
  tf_executor.graph {
    %0 = "tf_executor.island"() ({
      // expected-error@+1 {{invalid tf_executor.island terminator, yield expected}}
      "tf.NoOp"() : () -> ()
    }) : () -> (!tf_executor.control)
  }
  return
}

// -----

func.func @yield_count() {
  tf_executor.graph {
    %0:2 = "tf_executor.island"() ({
      // expected-error@+1 {{has 0 operand, but island returns 1}}
      tf_executor.yield
    }) : () -> (tensor<f32>, !tf_executor.control)
  }
  return
}

// -----

func.func @yield_type(%x: tensor<f32>) {
  tf_executor.graph {
    %0:2 = "tf_executor.island"() ({
      // expected-error@+1 {{operand #0 type mismatch island results}}
      tf_executor.yield %x : tensor<f32>
    }) : () -> (tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @yielded_control() {
  tf_executor.graph {
    %c = tf_executor.ControlTrigger
    %0:2 = "tf_executor.island"() ({
      // expected-error@+1 {{unexpected control type for operand #0}}
      tf_executor.yield %c : !tf_executor.control
    }) : () -> (!tf_executor.control, !tf_executor.control)
  }
  return
}

// -----

func.func @data_for_control(%x: tensor<f32>) {
  tf_executor.graph {
    // expected-error@+1 {{operand #0 must be variadic of control, but got 'tensor<f32>'}}
    %0 = "tf_executor.ControlTrigger"(%x) : (tensor<f32>) -> !tf_executor.control
  }
  return
}

// -----

func.func @predicate_type(%x: tensor<f32>) {
  tf_executor.graph {
    // expected-error@+1 {{operand #1 must be tensor of 1-bit signless integer values, but got 'tensor<f32>'}}
    %0:3 = tf_executor.Switch %x, %x : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>, !tf_executor.control)
  }
  return
}

// -----

func.func @first_output(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    // expected-error@+1 {{data operand must be broadcastable to true result}}
    %0:3 = tf_executor.Switch %x, %p : (tensor<f32>, tensor<i1>) -> (tensor<i32>, tensor<f32>, !tf_executor.control)
  }
  return
}

// -----

func.func @second_output(%x: tensor<2xf32>, %p: tensor<i1>) {
  tf_executor.graph {
    // expected-error@+1 {{data operand must be broadcastable to false result}}
    %0:3 = tf_executor.Switch %x, %p : (tensor<2xf32>, tensor<i1>) -> (tensor<f32>, tensor<3xf32>, !tf_executor.control)
  }
  return
}

// -----

func.func @unshaped_data(%x: f32) {
  tf_executor.graph {
    // expected-error@+1 {{data operand must be broadcastable to result}}
    %0:2 = tf_executor.Exit %x : f32
  }
  return
}

// -----

func.func @subtypes_differ(%x: tensor<!tf_type.resource<tensor<f32>>>) {
  tf_executor.graph {
    // expected-error@+1 {{data operand must be broadcastable to result}}
    %0:2 = tf_executor.Enter %x frame "f" : (tensor<!tf_type.resource<tensor<f32>>>) -> (tensor<!tf_type.resource<tensor<i32>>>, !tf_executor.control)
  }
  return
}

// -----

func.func @no_frame(%x: tensor<f32>) {
  tf_executor.graph {
    // expected-error@+1 {{requires attribute 'frame_name'}}
    %0:2 = "tf_executor.Enter"(%x) : (tensor<f32>) -> (tensor<f32>, !tf_executor.control)
  }
  return
}

// -----

func.func @output_count(%x: tensor<f32>, %i: tensor<i32>) {
  tf_executor.graph {
    // expected-error@+1 {{expect `num_outs` (2) results but got 1}}
    %0:2 = "tf_executor._SwitchN"(%x, %i) <{num_outs = 2}> : (tensor<f32>, tensor<i32>) -> (tensor<f32>, !tf_executor.control)
  }
  return
}

// -----

func.func @scalar_data(%x: f32, %i: tensor<i32>) {
  tf_executor.graph {
    // expected-error@+1 {{expects data operand to have tensor type but got 'f32'}}
    %0:2 = tf_executor._SwitchN %x, %i of 1 : f32
  }
  return
}

// -----

func.func @scalar_output(%x: tensor<f32>, %i: tensor<i32>) {
  tf_executor.graph {
    // expected-error@+1 {{expects outputs to have tensor type but got 'f32'}}
    %0:2 = "tf_executor._SwitchN"(%x, %i) <{num_outs = 1}> : (tensor<f32>, tensor<i32>) -> (f32, !tf_executor.control)
  }
  return
}

// -----

func.func @output_gains_a_ref(%x: tensor<f32>, %i: tensor<i32>) {
  tf_executor.graph {
    // expected-error@+1 {{expects same operand and output element type but got 'tensor<f32>' vs 'tensor<!tf_type.f32ref>'}}
    %0:2 = "tf_executor._SwitchN"(%x, %i) <{num_outs = 1}> : (tensor<f32>, tensor<i32>) -> (tensor<!tf_type.f32ref>, !tf_executor.control)
  }
  return
}

// -----

func.func @output_element(%x: tensor<f32>, %i: tensor<i32>) {
  tf_executor.graph {
    // expected-error@+1 {{expects data operand to be broadcastable with all output types but got 'tensor<f32>' vs 'tensor<i32>'}}
    %0:2 = "tf_executor._SwitchN"(%x, %i) <{num_outs = 1}> : (tensor<f32>, tensor<i32>) -> (tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @merge_nothing() {
  tf_executor.graph {
    // expected-error@+1 {{expects at least one operand}}
    %0:3 = "tf_executor.Merge"() : () -> (tensor<f32>, tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @merge_controls() {
  tf_executor.graph {
    %c = tf_executor.ControlTrigger
    // expected-error@+1 {{expects a non-control input}}
    %0:3 = "tf_executor.Merge"(%c) : (!tf_executor.control) -> (tensor<f32>, tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @merge_scalar(%x: f32) {
  tf_executor.graph {
    // expected-error@+1 {{expects data operands to have tensor type but got 'f32'}}
    %0:3 = tf_executor.Merge %x : (f32) -> (tensor<f32>, tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @merge_gains_a_ref(%x: tensor<f32>) {
  tf_executor.graph {
    // expected-error@+1 {{expects same operand and output element type but got 'tensor<f32>' vs 'tensor<!tf_type.f32ref>'}}
    %0:3 = tf_executor.Merge %x : (tensor<f32>) -> (tensor<!tf_type.f32ref>, tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @merge_shapes(%x: tensor<2xf32>) {
  tf_executor.graph {
    // expected-error@+1 {{expects all operands to be broadcastable with output type but got 'tensor<2xf32>' vs 'tensor<3xf32>'}}
    %0:3 = tf_executor.Merge %x : (tensor<2xf32>) -> (tensor<3xf32>, tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @unused_token() {
  tf_executor.graph {
    // expected-error@+1 {{expects a single user for produced token}}
    %0:3 = tf_executor.NextIteration.Source : tensor<f32>
  }
  return
}

// -----

func.func @token_elsewhere() {
  tf_executor.graph {
    // expected-error@+1 {{token should be consumed by a sink op}}
    %0:3 = tf_executor.NextIteration.Source : tensor<f32>
    %1 = tf_executor.island wraps "tf.Use"(%0#1) : (!tf_executor.token) -> ()
  }
  return
}

// -----

func.func @token_argument(%t: !tf_executor.token, %x: tensor<f32>) {
  tf_executor.graph {
    // expected-error@+1 {{expects a token directly produced by a tf_executor.NextIteration.Source op:}}
    tf_executor.NextIteration.Sink[%t] %x : tensor<f32>
  }
  return
}

// -----

func.func @foreign_token(%x: tensor<f32>) {
  tf_executor.graph {
    %0:2 = tf_executor.island wraps "tf.Token"() : () -> !tf_executor.token
    // expected-error@+1 {{expects a token produced by a tf_executor.NextIteration.Source op:}}
    tf_executor.NextIteration.Sink[%0#0] %x : tensor<f32>
  }
  return
}

// -----

func.func @back_edge_type(%x: tensor<f32>) {
  tf_executor.graph {
    %0:3 = tf_executor.NextIteration.Source : tensor<i32>
    // expected-error@+1 {{input type 'tensor<f32>' mismatch the tf_executor.NextIteration.Source output type: 'tensor<i32>'}}
    tf_executor.NextIteration.Sink[%0#1] %x : tensor<f32>
  }
  return
}
