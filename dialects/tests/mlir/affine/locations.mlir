// flags: --mlir-print-debuginfo --mlir-print-local-scope
module {
  affine.for %i loc("counter") = 0 to 4 {
  } loc("loop")
} loc("module")
