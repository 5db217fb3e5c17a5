// flags: --canonicalize
// Constants go into the map, and operands come once and in order, so that subscripts print in line.
func.func @subscripts(%i: index, %j: index, %x: f32, %m: memref<4x8xf32>) {
  %two = arith.constant 2 : index
  affine.store %x, %m[symbol(%two) + 1, %i floordiv symbol(%two)] : memref<4x8xf32>
  "affine.store"(%x, %m, %i, %j) <{map = affine_map<(a, b) -> (b, a)>}> : (f32, memref<4x8xf32>, index, index) -> ()
  "affine.store"(%x, %m, %i, %i, %j) <{map = affine_map<(a, b)[s] -> (a - b, a)>}> : (f32, memref<4x8xf32>, index, index, index) -> ()
  return
}

// A division by zero is left to run.
func.func @undefined() -> index {
  %zero = arith.constant 0 : index
  %r = affine.apply affine_map<()[s] -> (1 floordiv s)>()[%zero]
  return %r : index
}

func.func @loops(%x: index, %y: index, %n: index) -> (index, index, index, index, index) {
  %never = affine.for %i = 3 to 3 iter_args(%v = %x) -> index {
    vector.print %i : index
    affine.yield %y : index
  }
  %once = affine.for %i = 3 to 5 step 2 iter_args(%v = %x) -> index {
    %sum = arith.addi %v, %i : index
    affine.yield %sum : index
  }
  %same, %last = affine.for %i = 0 to 4 iter_args(%v = %x, %w = %x) -> (index, index) {
    affine.yield %v, %y : index, index
  }
  %either = affine.for %i = 0 to %n iter_args(%v = %x) -> index {
    affine.yield %y : index
  }
  return %never, %once, %same, %last, %either : index, index, index, index, index
}
