// An op that may end in a list of operands does not take the names of the next op's results.
func.func @triggers() {
  tf_executor.graph {
    %a = tf_executor.ControlTrigger
    %b = tf_executor.ControlTrigger
    %c:1 = tf_executor.ControlTrigger %a
    %none = tf_executor.ControlTrigger
    %x, %y = tf_executor.island wraps "tf.Op"() : () -> tensor<f32>
    tf_executor.fetch
  }
  return
}
%nothing = builtin.unrealized_conversion_cast to i32
// Nor does an op that may end in a keyword take the next op's name.
func.func private @declared()
module {
}
