func.func @f(%x: tensor<4xf32>, %m: tensor<2x3xf32>) {
  // expected-error @below {{the operands broadcast to the result}}
  chlo.broadcast_add %x, %m : (tensor<4xf32>, tensor<2x3xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @below {{the operand has a last dimension of at least `k` elements}}
  chlo.top_k(%x, k = 5) : tensor<4xf32> -> (tensor<5xf32>, tensor<5xi32>)
  return
}

// -----

func.func @f(%x: tensor<*xf32>) {
  // expected-error @below {{the values are elements of the operand}}
  chlo.top_k(%x, k = 2) : tensor<*xf32> -> (tensor<*xi32>, tensor<*xi32>)
  return
}

// -----

func.func @f(%x: tensor<2x5xf32>) {
  // expected-error @below {{needs a slice of the shape [5], but has [3]}}
  chlo.scan(%x) inits () dimension=0 {
  ^bb0(%row: tensor<3xf32>):
    stablehlo.return %row : tensor<3xf32>
  } : (tensor<2x5xf32>) -> tensor<2x3xf32>
  return
}
