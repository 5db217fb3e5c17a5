// flags: --pass-pipeline='builtin.module(func.func(tf-launch-to-device-attribute{legacy-graph-export=false}))'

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

// -----

func.func @waiting_for_a_split_island(%x: tensor<f32>) {
  tf_executor.graph {
    %0 = tf_executor.island {
      %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
      %z = "tf.Exp"(%y) : (tensor<f32>) -> tensor<f32>
      tf_executor.yield
    }
    %1 = tf_executor.island(%0) wraps "tf.After"() : () -> ()
  }
  return
}

// -----

func.func @other_device() {
  // expected-error@+1 {{inner op has conflicting 'device' attribute, got 'e' but expected 'd'}}
  "tf_device.launch"() <{device = "d"}> ({
    "tf.Op"() {device = "e"} : () -> ()
    tf_device.return
  }) : () -> ()
  return
}

// -----

func.func @bad_device() {
  // expected-error@+1 {{inner op has bad 'device' attribute, got 1 : i64}}
  "tf_device.launch"() <{device = "d"}> ({
    "tf.Op"() {device = 1} : () -> ()
    tf_device.return
  }) : () -> ()
  return
}

// -----

func.func @too_few_values() -> (tensor<f32>) {
  // expected-error@+1 {{returns no value for result #0}}
  %0 = "tf_device.launch"() <{device = "d"}> ({
    tf_device.return
  }) : () -> (tensor<f32>)
  return %0 : tensor<f32>
}

// -----

func.func @blocks_in_reverse(%x: i32) -> i32 {
  cf.br ^first
^second:
  %1 = "tf_device.launch"() <{device = "b"}> ({
    %2 = "tf_device.launch"() <{device = "b"}> ({
      tf_device.return %0 : i32
    }) : () -> i32
    tf_device.return %2 : i32
  }) : () -> i32
  return %1 : i32
^first:
  %0 = "tf_device.launch"() <{device = "a"}> ({
    %3 = "tf.Neg"(%x) : (i32) -> i32
    tf_device.return %3 : i32
  }) : () -> i32
  cf.br ^second
}
