// flags: --mlir-print-op-generic
// The generic form shows the types that the parser has filled in.
func.func @types(%heap: !kernel.allocator, %size: i64, %start: !kernel.chain) {
  %buffer = kernel.allocate %size from %heap
  %parts:3 = kernel.split %buffer into 3
  %done = kernel.free %buffer to %heap after %start
  return
}
