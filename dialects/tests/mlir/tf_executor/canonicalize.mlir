// flags: --pass-pipeline='builtin.module(func.func(canonicalize))'

func.func @only_a_fetch(%x: tensor<f32>) -> (tensor<f32>) {
  %0 = tf_executor.graph {
    tf_executor.fetch %x : tensor<f32>
  }
  return %0 : tensor<f32>
}

// -----

func.func @one_island(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %0:2 = tf_executor.graph {
    %y, %c = tf_executor.island wraps "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %x, %y, %c : tensor<f32>, tensor<f32>, !tf_executor.control
  } {name = "g"}
  return %0#0, %0#1 : tensor<f32>, tensor<f32>
}

// -----

func.func @empty_nodes(%x: tensor<f32>) {
  tf_executor.graph {
    %a = tf_executor.island wraps "tf.A"() : () -> ()
    %passed = tf_executor.island(%a) {}
    %nothing = tf_executor.island {}
    %trigger = tf_executor.ControlTrigger
    %y, %unused = tf_executor.island {
      tf_executor.yield %x : tensor<f32>
    }
    %b = tf_executor.island(%nothing, %passed, %trigger, %nothing) wraps "tf.B"(%y) : (tensor<f32>) -> ()
    tf_executor.fetch %trigger, %b : !tf_executor.control, !tf_executor.control
  }
  return
}

// -----

func.func @nodes_that_order_something(%x: tensor<f32>) {
  tf_executor.graph {
    %a = tf_executor.island wraps "tf.A"() : () -> ()
    %both = tf_executor.island(%a, %a) {}
    %trigger = tf_executor.ControlTrigger %both
    %y, %used = tf_executor.island {
      tf_executor.yield %x : tensor<f32>
    }
    tf_executor.fetch %trigger, %used : !tf_executor.control, !tf_executor.control
  }
  return
}

// -----

func.func @constants_stay_in_their_island() {
  tf_executor.graph {
    %a = tf_executor.island wraps "tf.A"() : () -> ()
    %b = tf_executor.island {
      "tf.First"() : () -> ()
      %0 = arith.constant 1 : i32
      "tf.Use"(%0) : (i32) -> ()
    }
  }
  return
}

// -----

func.func @idle_nodes_that_wait_for_each_other() {
  tf_executor.graph {
    %first = tf_executor.ControlTrigger
    %emptied = tf_executor.island {
      %dead = arith.constant 1 : i32
    }
    %both = tf_executor.island(%first, %emptied) {}
    %last = tf_executor.ControlTrigger %both, %first
    %a = tf_executor.island(%last) wraps "tf.A"() : () -> ()
    %b = tf_executor.island(%both, %a, %emptied) wraps "tf.B"() : () -> ()
    tf_executor.fetch %last, %b, %first : !tf_executor.control, !tf_executor.control, !tf_executor.control
  }
  return
}
