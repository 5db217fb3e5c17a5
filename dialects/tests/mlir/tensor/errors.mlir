func.func @f(%i: index) {
  // expected-error @below {{each dynamic size has an operand, but got 0 and 1}}
  tensor.empty(%i) : tensor<4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{failed to verify that there is one operand for each element}}
  tensor.from_elements %x : tensor<2xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{failed to verify that the body takes one index for each dimension}}
  tensor.generate {
  ^bb0(%a: index, %z: index):
    tensor.yield %x : f32
  } : tensor<4xf32>
  return
}

// -----

func.func @f(%x: f32, %t: tensor<4x8xf32>) {
  // expected-error @below {{the result has the padded shape, but got [5, 8] and [6, 8]}}
  tensor.pad %t low[1, 0] high[1, 0] {
  ^bb0(%a: index, %z: index):
    tensor.yield %x : f32
  } : tensor<4x8xf32> to tensor<5x8xf32>
  return
}

// -----

func.func @f(%t: tensor<4x8xf32>) {
  // expected-error @below {{the other sizes agree}}
  tensor.concat dim(0) %t, %t : (tensor<4x8xf32>, tensor<4x8xf32>) -> tensor<4x16xf32>
  return
}

// -----

func.func @f(%t: tensor<4x8xf32>) {
  // expected-error @below {{failed to verify that `dim` is a dimension of the result}}
  tensor.concat dim(2) %t : (tensor<4x8xf32>) -> tensor<4x8xf32>
  return
}

// -----

func.func @f(%t: tensor<4x8xf32>) {
  // expected-error @below {{no offset or size is negative}}
  tensor.extract_slice %t[0, -1] [1, 1] [1, 1] : tensor<4x8xf32> to tensor<f32>
  return
}

// -----

func.func @f(%t: tensor<4x8xf32>) {
  // expected-error @below {{reaches index 4 of dimension 0, whose size is 4}}
  tensor.insert_slice %t into %t[1, 0] [4, 8] [1, 1] : tensor<4x8xf32> into tensor<4x8xf32>
  return
}

// -----

func.func @f(%t: tensor<4x8xf32>, %at: tensor<3x1xindex>) {
  // expected-error @below {{needs slices of the shape [3, 1, 8] or [3, 8]}}
  tensor.gather %t[%at] gather_dims([0]) : (tensor<4x8xf32>, tensor<3x1xindex>) -> tensor<3x4xf32>
  return
}

// -----

func.func @f(%t: tensor<4x8xf32>, %at: tensor<3x1xindex>) {
  // expected-error @below {{needs indices whose last size is 2}}
  tensor.gather %t[%at] gather_dims([0, 1]) : (tensor<4x8xf32>, tensor<3x1xindex>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%t: tensor<4x8xf32>, %at: tensor<3x1xindex>) {
  // expected-error @below {{promised to be `unique`}}
  tensor.scatter %t into %t[%at] scatter_dims([0]) : (tensor<4x8xf32>, tensor<4x8xf32>, tensor<3x1xindex>) -> tensor<4x8xf32>
  return
}

// -----

func.func @f(%t: tensor<4x8xf32>) {
  // expected-error @below {{failed to verify that the elements are equally wide}}
  tensor.bitcast %t : tensor<4x8xf32> to tensor<4x8xi8>
  return
}

// -----

func.func @f(%t: tensor<4x8xf32>) {
  // expected-error @below {{cannot join the sizes [4, 8] into [30]}}
  tensor.collapse_shape %t [[0, 1]] : tensor<4x8xf32> into tensor<30xf32>
  return
}

// -----

func.func @f(%i: index, %T: tensor<?xf32>) {
  // expected-error @below {{the output shape has a size for each dimension}}
  tensor.expand_shape %T [[0, 1]] output_shape [%i] : tensor<?xf32> into tensor<?x2xf32>
  return
}
