// flags: --strip-debuginfo --mlir-print-debuginfo --mlir-print-local-scope
func.func @f(%x: i32 loc("x")) {
  cf.br ^next(%x : i32) loc("jump")
^next(%y: i32):
  return
}
