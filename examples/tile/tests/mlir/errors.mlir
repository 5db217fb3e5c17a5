func.func @mismatch(%a: tensor<2x3xf64>) {
  // expected-error @below {{the left has as many columns as the right has rows}}
  %0 = tile.matmul %a, %a : tensor<2x3xf64>, tensor<2x3xf64>
  return
}
