// flags: --lower-tile --allow-unregistered-dialect

// The lowered arithmetic folds, which shows that it is right: 58 64 139 154, and their sum.
func.func @product() -> (!tile.tensor<2x2>, i32) {
  %a = tile.constant #tile.elements<1, 2, 3, 4, 5, 6> : !tile.tensor<2x3>
  %b = tile.constant #tile.elements<7, 8, 9, 10, 11, 12> : !tile.tensor<3x2>
  %c = tile.matmul %a, %b : (!tile.tensor<2x3>, !tile.tensor<3x2>) -> !tile.tensor<2x2>
  %total = tile.sum %c : !tile.tensor<2x2>
  return %c, %total : !tile.tensor<2x2>, i32
}

// -----

// Tensors pass through calls, branches and loops.
func.func private @next(f32, !tile.tensor<2>) -> (!tile.tensor<2>, i1)

func.func @flow(%x: !tile.tensor<2>, %n: index, %rate: f32) -> !tile.tensor<2> {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %last = scf.for %i = %zero to %n step %one iter_args(%y = %x) -> (!tile.tensor<2>) {
    %z, %keep = func.call @next(%rate, %y) : (f32, !tile.tensor<2>) -> (!tile.tensor<2>, i1)
    %chosen = scf.if %keep -> (!tile.tensor<2>) {
      %sum = tile.add %y, %z : !tile.tensor<2>
      scf.yield %sum : !tile.tensor<2>
    } else {
      scf.yield %x : !tile.tensor<2>
    }
    scf.yield %chosen : !tile.tensor<2>
  }
  return %last : !tile.tensor<2>
}

// -----

func.func @unknown(%x: !tile.tensor<2>) {
  // expected-error @below {{'other.print' op needs a whole tensor}}
  "other.print"(%x) : (!tile.tensor<2>) -> ()
  return
}
