// flags: --canonicalize --mlir-print-debuginfo --mlir-print-local-scope

// A constant keeps its location unless it leaves its block.
func.func @hoisting() {
  tf_executor.graph {
    %0 = tf_executor.island {
      "tf_device.cluster"() ({
        %inner = arith.constant 1 : i32 loc("inner")
        "tf.Use"(%inner) : (i32) -> ()
        tf_device.return
      }) : () -> ()
      %outer = arith.constant 2 : i32 loc("outer")
      "tf.Use"(%outer) : (i32) -> ()
    }
    %1 = tf_executor.ControlTrigger %0
  }
  return
}
