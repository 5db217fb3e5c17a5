// Two stores that may run at once, and a load that waits for both.
func.func @square(%heap: !kernel.allocator, %x: f32) -> (f32, !kernel.chain) {
  %start = kernel.new_chain
  %size = kernel.constant 64 : i64
  %buffer = kernel.allocate %size from %heap align 32
  %halves:2 = kernel.split %buffer into 2
  %square = kernel.mul %x, %x : f32
  %left = kernel.store %x to %halves#0 after %start : f32
  %right = kernel.store %square to %halves#1 after %start : f32
  %both = kernel.merge_chains(%left, %right)
  %value, %loaded = kernel.load %halves#1 after %both : f32
  %sum = kernel.add %value, %x : f32
  %done = kernel.free %buffer to %heap after %loaded
  return %sum, %done : f32, !kernel.chain
}
