func.func @constraint(%a: i32) {
  // expected-error @+1 {{operand #0 must be money, but got 'i32'}}
  %0 = "shop.add"(%a, %a) : (i32, i32) -> i32
  return
}

// -----

func.func @type_variable(%a: f32, %b: i64) {
  // expected-error @+1 {{failed to verify that all of {lhs, rhs, sum} have same type}}
  %0 = "shop.add"(%a, %b) : (f32, i64) -> f32
  return
}

// -----

func.func @transformer(%a: tensor<2xf32>) {
  // expected-error @+1 {{failed to verify that one flag for each price}}
  %0 = "shop.is_free"(%a) : (tensor<2xf32>) -> i1
  return
}

// -----

func.func @inferred(%a: tensor<2xf32>) {
  // expected-error @+2 {{failed to infer returned types}}
  // expected-error @+1 {{inferred type(s) 'tensor<2xf32>' are incompatible}}
  %0 = "shop.discount"(%a) : (tensor<2xf32>) -> tensor<?xf32>
  return
}
