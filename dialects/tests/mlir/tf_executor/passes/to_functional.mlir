// flags: --pass-pipeline='builtin.module(func.func(tf-executor-to-functional-conversion))'

func.func @in_order(%x: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %0:2 = tf_executor.graph {
    %y, %a = tf_executor.island wraps "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    %b = tf_executor.island(%a) wraps "tf.Log"(%y) : (tensor<f32>) -> ()
    tf_executor.fetch %y, %x, %b : tensor<f32>, tensor<f32>, !tf_executor.control
  }
  return %0#0, %0#1 : tensor<f32>, tensor<f32>
}

// -----

func.func @nested() {
  tf_executor.graph {
    %a = tf_executor.island {
      tf_executor.graph {
        %b = tf_executor.island wraps "tf.Inner"() : () -> ()
      }
      "tf.Outer"() : () -> ()
    }
  }
  return
}

// -----

func.func @other_node() {
  tf_executor.graph {
    // expected-error@+1 {{is not supported for lifting out of tf_executor.graph, expected tf_executor.island}}
    %c = tf_executor.ControlTrigger
  }
  return
}

// -----

func.func @block_argument() {
  // expected-error@+1 {{uses block argument #0, which has no value}}
  tf_executor.graph {
  ^bb0(%x: tensor<f32>):
    %a = tf_executor.island wraps "tf.Use"(%x) : (tensor<f32>) -> ()
  }
  return
}
