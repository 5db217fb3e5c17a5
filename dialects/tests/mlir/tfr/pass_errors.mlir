// flags: --tfr-decompose --tfr-raise-to-tf --split-input-file --verify-diagnostics
tfr.func @tf__keep(%x: !tfr.tensor, %by: i32 {tfr.name = "by"}) -> !tfr.tensor {
  tfr.return %x : !tfr.tensor
}
tfr.func @tf__make_() -> !tfr.tensor<T> attributes {T}

func.func @each_op_stays(%x: tensor<f32>, %n: i32) {
  // expected-error @+1 {{Denied unregistered attribute was found: extra}}
  %0 = "tf.Keep"(%x) {by = 1 : i32, extra} : (tensor<f32>) -> tensor<f32>
  // expected-warning @+1 {{'tf.Keep' is not decomposed: it has no attribute `by`}}
  %1 = "tf.Keep"(%x) : (tensor<f32>) -> tensor<f32>
  // expected-warning @+1 {{its attribute `by` is not a constant of type 'i32'}}
  %2 = "tf.Keep"(%x) {by = "one"} : (tensor<f32>) -> tensor<f32>
  // expected-warning @+1 {{@tf__keep takes another number of tensors}}
  %3 = "tf.Keep"(%x, %x) {by = 1 : i32} : (tensor<f32>, tensor<f32>) -> tensor<f32>
  // expected-warning @+1 {{cannot convert one of its operands or results}}
  %4 = "tf.Keep"(%n) {by = 1 : i32} : (i32) -> tensor<f32>
  // expected-error @+1 {{type T can't be resolved for the signature of the op}}
  %5 = tfr.call @tf__make() : () -> !tfr.tensor
  return
}

// -----

// expected-note @+1 {{defined here}}
tfr.func @tf__again() {
  // expected-error @+1 {{the composition @tf__again reaches itself}}
  "tf.Again"() : () -> ()
  tfr.return
}

func.func @recursion() {
  "tf.Again"() : () -> ()
  return
}

// -----

func.func @long_loop() {
  %one = arith.constant 1 : index
  %many = arith.constant 1000000000000 : index
  // expected-error @+1 {{would make its function grow by more than 1000000 ops}}
  scf.for %i = %one to %many step %one {
    "tf.Work"() : () -> ()
  }
  return
}
