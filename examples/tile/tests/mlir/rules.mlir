// flags: --canonicalize
func.func @flipped(%a: tensor<2x3xf64>, %b: tensor<2x3xf64>) -> tensor<2x3xf64> {
  %0 = tile.transpose %a : tensor<2x3xf64>
  %1 = tile.transpose %b : tensor<2x3xf64>
  %2 = tile.add %0, %1 : tensor<3x2xf64>, tensor<3x2xf64>
  %3 = tile.transpose %2 : tensor<3x2xf64>
  return %3 : tensor<2x3xf64>
}
