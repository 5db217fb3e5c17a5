// flags: --mlir-print-op-generic

// No number repeats, and the last region is numbered first.
module @top {
  %a = "t.op"() ({
  ^bb0(%x: i8):
    %first = "t.op"(%x) : (i8) -> i8
  }, {
  ^bb0(%x: i8):
    %second = "t.op"(%x) : (i8) -> i8
  }) : () -> i8
  module {}
}
