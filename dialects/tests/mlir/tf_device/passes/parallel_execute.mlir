// flags: --pass-pipeline='builtin.module(func.func(tf-parallel-execute-to-islands{legacy-graph-export=false}))'

func.func @one_op_each(%x: tensor<f32>) {
  tf_executor.graph {
    %c = tf_executor.ControlTrigger
    %0:3 = tf_executor.island(%c) {
      %r:2 = "tf_device.parallel_execute"() ({
        %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
        tf_device.return %y : tensor<f32>
      }, {
        tf_device.return %x : tensor<f32>
      }) {_parallel_execution_ids = "r0:1"} : () -> (tensor<f32>, tensor<f32>)
      tf_executor.yield %r#0, %r#1 : tensor<f32>, tensor<f32>
    }
    %use = tf_executor.island(%0#2) wraps "tf.Use"(%0#1, %0#0) : (tensor<f32>, tensor<f32>) -> ()
  }
  return
}

// -----

func.func @several_ops(%x: tensor<f32>) {
  tf_executor.graph {
    %0:2 = tf_executor.island {
      %r = "tf_device.parallel_execute"() ({
        %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
        %z = "tf.Exp"(%y) : (tensor<f32>) -> tensor<f32>
        tf_device.return %z : tensor<f32>
      }, {
        %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
        tf_device.return
      }) : () -> (tensor<f32>)
      tf_executor.yield %r : tensor<f32>
    }
    %use = tf_executor.island wraps "tf.Use"(%0#0) : (tensor<f32>) -> ()
  }
  return
}

// -----

func.func @islands_must_wrap() {
  tf_executor.graph {
    // expected-error@+1 {{tf_executor.island must perfectly wrap a single op}}
    %0 = tf_executor.island {}
    // expected-error@+1 {{tf_executor.island must perfectly wrap a single op}}
    %1 = tf_executor.island {}
  }
  return
}
