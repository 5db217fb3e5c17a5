// flags: --allow-unregistered-dialect
func.func @f(%value: !shape.value_shape) {
  // expected-error @+1 {{'shape.shape_of' op if at least one of the operands can hold error values then the result must be of type `shape` to propagate them}}
  %r = shape.shape_of %value : !shape.value_shape -> tensor<?xindex>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{'shape.shape_of' op inferred type(s) 'tensor<1xindex>' are incompatible with return type(s) of operation 'tensor<3xindex>'}}
  %r = shape.shape_of %t : tensor<4xf32> -> tensor<3xindex>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{'shape.shape_of' op result #0 must be shape or extent tensor, but got 'tensor<1x1xindex>'}}
  %r = shape.shape_of %t : tensor<4xf32> -> tensor<1x1xindex>
  return
}

// -----

func.func @f(%extents: tensor<?xindex>, %axis: !shape.size) {
  // expected-error @+1 {{'shape.get_extent' op if at least one of the operands can hold error values then the result must be of type `size` to propagate them}}
  %r = shape.get_extent %extents, %axis : tensor<?xindex>, !shape.size -> index
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @+1 {{'shape.size_to_index' op operand #0 must be size or index, but got 'i32'}}
  %r = shape.size_to_index %x : i32
  return
}

// -----

func.func @f(%shape: !shape.shape) {
  // expected-error @+1 {{'shape.to_extent_tensor' op result #0 must be tensor of index values, but got 'tensor<?xi64>'}}
  %r = shape.to_extent_tensor %shape : !shape.shape -> tensor<?xi64>
  return
}
