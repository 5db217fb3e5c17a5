// flags: --pass-pipeline='builtin.module(func.func(tf-executor-island-coarsening))'

func.func @chain(%x: tensor<f32>) -> (tensor<f32>) {
  %0 = tf_executor.graph {
    %a, %ca = tf_executor.island wraps "tf.A"(%x) : (tensor<f32>) -> tensor<f32>
    %b, %cb = tf_executor.island wraps "tf.B"(%a) : (tensor<f32>) -> tensor<f32>
    %c, %cc = tf_executor.island(%ca) wraps "tf.C"(%b) : (tensor<f32>) -> tensor<f32>
    tf_executor.fetch %c : tensor<f32>
  }
  return %0 : tensor<f32>
}

// -----

func.func @meeting_only_in_the_fetch() {
  tf_executor.graph {
    %a = tf_executor.island wraps "tf.A"() : () -> ()
    %b = tf_executor.island wraps "tf.B"() : () -> ()
    tf_executor.fetch %b, %a, %b : !tf_executor.control, !tf_executor.control, !tf_executor.control
  }
  return
}

// -----

// The island that is added for the fetch stays.
func.func @nothing_fetched() {
  tf_executor.graph {
    %a = tf_executor.island wraps "tf.A"() : () -> ()
  }
  return
}

// -----

func.func @around_other_nodes(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    %c = tf_executor.ControlTrigger
    %a, %ca = tf_executor.island(%c) wraps "tf.A"(%x) : (tensor<f32>) -> tensor<f32>
    %b, %cb = tf_executor.island(%c) wraps "tf.B"(%a) : (tensor<f32>) -> tensor<f32>
    %f, %t, %cs = tf_executor.Switch %b, %p, %ca, %cb : tensor<f32>
    %d, %cd = tf_executor.island wraps "tf.D"(%t, %a) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %ce = tf_executor.island(%ca, %cb) wraps "tf.E"(%d) : (tensor<f32>) -> ()
    %m:3 = tf_executor.Merge %f, %d : tensor<f32>
    tf_executor.fetch %m#2 : !tf_executor.control
  }
  return
}

// -----

// The constant draws in one more of its users in each round.
func.func @several_rounds(%x: tensor<f32>) {
  tf_executor.graph {
    %k, %ck = tf_executor.island wraps "tf.Const"() : () -> tensor<f32>
    %in0:2 = tf_executor.Enter %x frame "f" : tensor<f32>
    %v0:2 = tf_executor.island wraps "tf.Use0"(%k, %in0#0) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %in1:2 = tf_executor.Enter %x frame "f" : tensor<f32>
    %v1:2 = tf_executor.island wraps "tf.Use1"(%k, %in1#0) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %in2:2 = tf_executor.Enter %x frame "f" : tensor<f32>
    %v2:2 = tf_executor.island wraps "tf.Use2"(%k, %in2#0) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    %out0:2 = tf_executor.Exit %v0#0 : tensor<f32>
    %out1:2 = tf_executor.Exit %v1#0 : tensor<f32>
    %out2:2 = tf_executor.Exit %v2#0 : tensor<f32>
  }
  return
}

// -----

func.func @use_in_a_region() {
  tf_executor.graph {
    %a, %ca = tf_executor.island wraps "tf.A"() : () -> tensor<f32>
    %b = tf_executor.island {
      "tf.If"() ({
        "tf.Use"(%a) : (tensor<f32>) -> ()
      }) : () -> ()
    }
    %c = tf_executor.ControlTrigger %b
  }
  return
}

// -----

func.func @control_used_in_a_nested_graph() {
  tf_executor.graph {
    %a = tf_executor.island wraps "tf.A"() : () -> ()
    %b = tf_executor.island {
      tf_executor.graph {
        %t = tf_executor.ControlTrigger %a
      }
    }
    tf_executor.fetch %b : !tf_executor.control
  }
  return
}
