// flags: --cse --canonicalize
// The traits are enough for the general passes: equal sums merge, and the unused store stays.
func.func @traits(%buffer: !kernel.buffer, %x: i32, %start: !kernel.chain) -> (i32, i32) {
  %one = kernel.constant 1 : i32
  %a = kernel.add %one, %x : i32
  %b = kernel.add %x, %one : i32
  %dead = kernel.mul %a, %b : i32
  %stored = kernel.store %a to %buffer after %start : i32
  return %a, %b : i32, i32
}
