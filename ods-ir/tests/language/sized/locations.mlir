// flags: --mlir-print-debuginfo --mlir-print-local-scope
// The short form would lose the location of the second sum.
module {
  %m = "t.value"() : () -> tensor<2xf32> loc(unknown)
  sized.reduce %m : tensor<2xf32> by sized.plus loc("outer")
  sized.reduce %m : tensor<2xf32> with (%x: f32 loc("x"), %y: f32 loc("y")) {
    %sum = sized.plus %x, %y : f32 loc("inner")
    sized.yield %sum : f32 loc("outer")
  } loc("outer")
} loc(unknown)
