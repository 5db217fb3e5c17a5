// flags: --canonicalize
func.func @fold(%x: !tile.tensor<2x2>) -> (!tile.tensor<2x2>, i32) {
  %zeros = tile.constant #tile.elements<0, 0, 0, 0> : !tile.tensor<2x2>
  %same = tile.add %zeros, %x : !tile.tensor<2x2>
  %one = arith.constant 1 : index
  %still = tile.power %same, %one : !tile.tensor<2x2>

  %row = tile.constant #tile.elements<1, 2, 3> : !tile.tensor<3>
  %twice = tile.add %row, %row : !tile.tensor<3>
  %total = tile.sum %twice : !tile.tensor<3>
  return %still, %total : !tile.tensor<2x2>, i32
}
