// flags: --loop-invariant-code-motion
// What may trap stays in a loop that may never run.
func.func @hoist(%i: index, %j: index, %T: tensor<?xf32>) {
  affine.for %a = 0 to %i {
    %safe = affine.apply affine_map<()[s] -> (s floordiv 2)>()[%j]
    %trap = affine.apply affine_map<()[s] -> (2 floordiv s)>()[%j]
    %outside = tensor.extract %T[%j] : tensor<?xf32>
    %zero = arith.constant 0 : index
    %known = tensor.dim %T, %zero : tensor<?xf32>
    %unknown = tensor.dim %T, %j : tensor<?xf32>
  }
  return
}
