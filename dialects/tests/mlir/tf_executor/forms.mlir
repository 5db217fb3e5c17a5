func.func @graph(%x: tensor<f32>) -> tensor<f32> {
  %0 = tf_executor.graph {
    %c = tf_executor.ControlTrigger
    tf_executor.fetch %x, %c : tensor<f32>, !tf_executor.control {tag}
  } {name = "g"}
  tf_executor.graph {}
  tf_executor.graph {
  ^bb0(%unused: i32):
    tf_executor.fetch
  }
  return %0 : tensor<f32>
}

// -----

func.func @islands(%x: tensor<f32>) {
  tf_executor.graph {
    %a, %c = tf_executor.island() wraps "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
    %d = tf_executor.island(%c, %c) {} {name = "i"}
    // Written with braces, the three ops have three locations.
    %b, %e = tf_executor.island {
      %0 = "tf.Neg"(%a) : (tensor<f32>) -> tensor<f32>
      tf_executor.yield %0 : tensor<f32>
    }
    %f = tf_executor.island {
      "tf.NoOp"() : () -> () loc("same")
      tf_executor.yield loc("same")
    } loc("same")
    %g = tf_executor.island {
      "tf.NoOp"() : () -> () loc("same")
      tf_executor.yield loc("same")
    } {named} loc("same")
  }
  return
}

// -----

func.func @routing(%x: tensor<f32>, %p: tensor<i1>, %q: tensor<*xi1>, %i: tensor<i32>) {
  tf_executor.graph {
    %c = tf_executor.ControlTrigger {name = "t"}
    %d = tf_executor.ControlTrigger %c, %c
    %0:3 = tf_executor.Switch %x, %p, %c : tensor<f32> {tag}
    %1:3 = tf_executor.Switch %x, %p : (tensor<f32>, tensor<i1>) -> (tensor<f32>, tensor<f32>, !tf_executor.control)
    %2:3 = tf_executor.Switch %x, %q : (tensor<f32>, tensor<*xi1>) -> (tensor<f32>, tensor<f32>, !tf_executor.control)
    %3:3 = tf_executor.Switch %x, %p : (tensor<f32>, tensor<i1>) -> (tensor<*xf32>, tensor<f32>, !tf_executor.control)
    %4:4 = tf_executor._SwitchN %x, %i of 3 (%c, %d) : tensor<f32> {tag}
    %5:2 = tf_executor._SwitchN %x, %i of 1 () : tensor<f32>
    %6:3 = tf_executor.Merge %x, %x, %c : tensor<f32>
    %7:3 = tf_executor.Merge %x, %x, %x : (tensor<f32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<i32>, !tf_executor.control)
    %8:3 = tf_executor.Merge %x, %c : (tensor<f32>, !tf_executor.control) -> (tensor<*xf32>, tensor<i32>, !tf_executor.control)
  }
  return
}

// -----

func.func @loops(%x: tensor<f32>, %p: tensor<i1>) {
  tf_executor.graph {
    %0, %token, %c = tf_executor.NextIteration.Source : tensor<f32> {tag}
    %1:2 = tf_executor.Enter %x, %c frame "loop" parallel_iterations 4 constant : tensor<f32> {tag}
    %2:2 = tf_executor.Enter %x frame "loop" parallel_iterations 10 : tensor<f32>
    %3:2 = tf_executor.Enter %x frame "loop" parallel_iterations -1 : (tensor<f32>) -> (tensor<*xf32>, !tf_executor.control)
    %4:2 = tf_executor.LoopCond %p, %c : tensor<i1>
    %5:2 = tf_executor.LoopCond %p : (tensor<i1>) -> (tensor<*xi1>, !tf_executor.control)
    %6:2 = tf_executor.Exit %x, %c : tensor<f32> {tag}
    tf_executor.NextIteration.Sink [%token] %x, %c : tensor<f32> {tag}
  }
  return
}
