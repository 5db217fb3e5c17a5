// flags: --tile-lower
func.func @square(%a: tensor<2x3xf64>) {
  %0 = tile.mul %a, %a : tensor<2x3xf64>, tensor<2x3xf64>
  return
}
