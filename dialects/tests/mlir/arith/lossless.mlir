// The custom form writes one type, so operands whose shapes only agree print in generic form.
func.func @refined(%a: tensor<2xi32>, %b: tensor<?xi32>) {
  %r = "arith.addi"(%a, %b) : (tensor<2xi32>, tensor<?xi32>) -> tensor<2xi32>
  return
}
