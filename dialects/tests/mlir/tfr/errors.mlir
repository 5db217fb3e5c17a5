// expected-error @+1 {{Builtin TensorType isn't allowed as the argument.}}
tfr.func @f(tensor<f32>)

// -----

// expected-error @+1 {{1 attribute argument doesn't have a tfr.name attribute.}}
tfr.func @f(!tfr.tensor, i32)

// -----

// expected-error @+1 {{0 attribute argument doesn't have a tfr.name attribute.}}
tfr.func @f(!tfr.attr {tfr.name = 1})

// -----

// expected-error @+1 {{tfr.tensor/tfr.tensor_list argument should be before non tensor arguments.}}
tfr.func @f(i32 {tfr.name = "n"}, !tfr.tensor_list)

// -----

// expected-error @+1 {{tfr.tensor argument should be before tfr.tensor_list argument.}}
tfr.func @f(!tfr.tensor_list, !tfr.tensor<T>)

// -----

// expected-error @+1 {{More than one tfr.tensor_list argument isn't allowed.}}
tfr.func @f(!tfr.tensor_list<N>, !tfr.tensor_list)

// -----

// expected-error @+1 {{None tfr.tensor/tfr.tensor_list results aren't allowed as a result.}}
tfr.func @f() -> !tfr.attr

// -----

// expected-error @+1 {{tfr.tensor result should be before tfr.tensor_list result.}}
tfr.func @f() -> (!tfr.tensor_list<N>, !tfr.tensor)

// -----

// expected-error @+1 {{More than one tfr.tensor_list result isn't allowed.}}
tfr.func @f() -> (!tfr.tensor_list<N>, !tfr.tensor_list)

// -----

// expected-error @+1 {{Undefined attributes are used: U,n,U}}
tfr.func @f(!tfr.tensor<[T, U, n]>, i32 {tfr.name = "n"}) -> !tfr.tensor<U> attributes {T}

// -----

func.func @f() {
  // expected-error @+1 {{'tfr.func' op expects parent op 'builtin.module'}}
  tfr.func @g()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{'tfr.return' op expects parent op 'tfr.func'}}
  tfr.return
}

// -----

tfr.func @f(%n: i32 {tfr.name = "n"}) {
  // expected-error @+1 {{'tfr.return' op operand #0 must be variadic of allowed tfr.call result types, but got 'i32'}}
  tfr.return %n : i32
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{output type should be static and ranked.}}
  %r = "tfr.constant_tensor"(%x) : (f32) -> tensor<?xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{output type should be static and ranked.}}
  %r = "tfr.constant_tensor"(%x) : (f32) -> tensor<*xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{input and output should have the same scalar types.}}
  %r = "tfr.constant_tensor"(%x) : (f32) -> tensor<i32>
  return
}

// -----

func.func @f(%x: vector<2xf32>) {
  // expected-error @+1 {{input and output should have same shape and element type.}}
  %r = "tfr.constant_tensor"(%x) : (vector<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @f(%x: vector<2xf32>) {
  // expected-error @+1 {{input and output should have same shape and element type.}}
  %r = "tfr.constant_tensor"(%x) : (vector<2xf32>) -> tensor<2xi32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{input can not be converted to an output tensor.}}
  %r = "tfr.constant_tensor"(%x) : (f32) -> tensor<1xf32>
  return
}

// -----

func.func @f(%x: i7) {
  // expected-error @+1 {{'tfr.constant_tensor' op operand #0 must be all attribute related types, but got 'i7'}}
  %r = "tfr.constant_tensor"(%x) : (i7) -> tensor<i32>
  return
}

// -----

// expected-error @+1 {{'tfr.constant' op attribute 'value' failed to satisfy constraint: allowed tfr.constant value}}
%r = tfr.constant 1 -> !tfr.attr

// -----

// expected-error @+1 {{'tfr.constant' op result #0 must be TFR TFRAttr type, but got 'i32'}}
%r = tfr.constant "a" -> i32

// -----

func.func @f(%x: tensor<f32>) {
  // expected-error @+1 {{'tfr.call' op operand #0 must be variadic of allowed tfr.call operand types, but got 'tensor<f32>'}}
  tfr.call @g(%x) : (tensor<f32>) -> ()
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{'tfr.cast' op operand #0 must be single tensor or tfr.tensor type, but got 'f32'}}
  %r = "tfr.cast"(%x) : (f32) -> !tfr.tensor
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @+1 {{'tfr.build_list' op operand #0 must be variadic of single tfr.tensor or tensor element type, but got 'index'}}
  %r = "tfr.build_list"(%x) : (index) -> !tfr.attr
  return
}

// -----

// expected-error @+1 {{'tfr.build_list' op result #0 must be tfr.tensor_list or tfr.attr type, but got '!tfr.tensor'}}
%r = "tfr.build_list"() : () -> !tfr.tensor

// -----

func.func @f(%x: !tfr.attr) {
  // expected-error @+1 {{'tfr.equal' op result #0 must be bool-like, but got 'i8'}}
  %r = tfr.equal %x, %x -> i8
  return
}

// -----

func.func @f(%l: !tfr.tensor_list, %i: index) {
  // expected-error @+2 {{'tfr.get_element' op inferred type(s) '!tfr.tensor' are incompatible with return type(s) of operation '!tfr.tensor<T>'}}
  // expected-error @+1 {{'tfr.get_element' op failed to infer returned types}}
  %r = tfr.get_element %l[%i] : (!tfr.tensor_list, index) -> !tfr.tensor<T>
  return
}

// -----

func.func @f(%x: !tfr.tensor) {
  // expected-error @+2 {{'tfr.quant_qparam' op inferred type(s) '!tfr.tensor', '!tfr.tensor' are incompatible with return type(s) of operation '!tfr.tensor', '!tfr.tensor<T>'}}
  // expected-error @+1 {{'tfr.quant_qparam' op failed to infer returned types}}
  %r:2 = tfr.quant_qparam(%x) : (!tfr.tensor) -> (!tfr.tensor, !tfr.tensor<T>)
  return
}

// -----

func.func @f(%x: !tfr.tensor) {
  // expected-error @+1 {{'tfr.quant_raw_data' op requires the same type for all operands and results}}
  %r = tfr.quant_raw_data(%x) : (!tfr.tensor) -> !tfr.tensor_list
  return
}

// -----

// expected-error @+1 {{unknown tfr type: list}}
func.func private @f(!tfr.list)

// -----

// expected-error @+1 {{'tfr.func' op expects one region}}
"tfr.func"() <{function_type = () -> (), sym_name = "f"}> : () -> ()

// -----

// expected-error @+1 {{'tfr.func' op expects one region}}
"tfr.func"() <{function_type = () -> (), sym_name = "f"}> ({}, {}) : () -> ()
