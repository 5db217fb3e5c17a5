func.func @f(%x: tensor<4xf32>, %y: tensor<?xf32>) {
  // expected-error @below {{the operands and the result are compatible}}
  stablehlo.add %x, %y : (tensor<4xf32>, tensor<?xf32>) -> tensor<5xf32>
  return
}

// -----

func.func @f(%m: tensor<2x3xf32>) {
  // expected-error @below {{the permutation names each dimension once, but got [0, 0] and [0, 1]}}
  stablehlo.transpose %m, dims = [0, 0] : (tensor<2x3xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @f(%m: tensor<2x3xf32>) {
  // expected-error @below {{the result has the type that follows from the operands}}
  stablehlo.transpose %m, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%m: tensor<2x3xf32>) {
  // expected-error @below {{the number of elements stays as it is}}
  stablehlo.reshape %m : (tensor<2x3xf32>) -> tensor<7xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @below {{the slice lies within the operand}}
  stablehlo.slice %x [1:5] : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @below {{the result holds all the inputs, but got 'tensor<7xf32>' and 'tensor<8xf32>'}}
  stablehlo.concatenate %x, %x, dim = 0 : (tensor<4xf32>, tensor<4xf32>) -> tensor<7xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @below {{each size of the operand is 1, or that of its place}}
  stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<4xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @f(%m: tensor<2x3xf32>, %s: tensor<f32>) {
  // expected-error @below {{the results have the types that follow from the operands}}
  stablehlo.reduce(%m init: %s) applies stablehlo.add across dimensions = [0]
      : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%m: tensor<2x3xf32>) {
  // expected-error @below {{the contracting dimensions agree}}
  stablehlo.dot_general %m, %m, contracting_dims = [1] x [0] : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @f(%i: tensor<1x8x3xf32>, %k: tensor<2x3x5xf32>) {
  // expected-error @below {{the result has the batch, the features, and a place for each window}}
  stablehlo.convolution(%i, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {}
      {batch_group_count = 1, feature_group_count = 1} : (tensor<1x8x3xf32>, tensor<2x3x5xf32>) -> tensor<1x8x5xf32>
  return
}

// -----

func.func @f(%i: tensor<1x8x3xf32>, %k: tensor<2x3x5xf32>) {
  // expected-error @below {{expected 'b', 'f' and the spatial dimensions from 0 up, each once}}
  stablehlo.convolution(%i, %k) dim_numbers = [b, 0, b]x[0, i, o]->[b, 0, f], window = {}
      {batch_group_count = 1, feature_group_count = 1} : (tensor<1x8x3xf32>, tensor<2x3x5xf32>) -> tensor<1x7x5xf32>
  return
}

// -----

func.func @f(%i: tensor<1x8x3xf32>, %k: tensor<2x3x5xf32>) {
  // expected-error @below {{expected one of [stride, pad, lhs_dilate, rhs_dilate, reverse]}}
  stablehlo.convolution(%i, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {step = [1]}
      {batch_group_count = 1, feature_group_count = 1} : (tensor<1x8x3xf32>, tensor<2x3x5xf32>) -> tensor<1x7x5xf32>
  return
}

// -----

func.func @f(%i: tensor<1x8x3xf32>, %k: tensor<2x3x5xf32>) {
  // expected-error @below {{the window's sizes, strides and dilations are positive, but got [2, 0, 1, 1] and 0}}
  stablehlo.convolution(%i, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [0]}
      {batch_group_count = 1, feature_group_count = 1} : (tensor<1x8x3xf32>, tensor<2x3x5xf32>) -> tensor<1x7x5xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @below {{needs a layout for operand #0 that names each of its 1 dimensions once}}
  stablehlo.custom_call @f(%x) {operand_layouts = [dense<1> : tensor<1xindex>], result_layouts = []}
      : (tensor<4xf32>) -> ()
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @below {{cannot alias an operand of type 'tensor<4xf32>' and a result of type 'tensor<4xi32>'}}
  stablehlo.custom_call @f(%x) {output_operand_aliases = [#stablehlo.output_operand_alias<
      output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]} : (tensor<4xf32>) -> tensor<4xi32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @below {{attribute 'name' failed to satisfy constraint: name with a namespace, such as "jax.gelu"}}
  stablehlo.composite "gelu" %x {decomposition = @f} : (tensor<4xf32>) -> ()
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @below {{'missing' does not reference a valid function}}
  stablehlo.composite "my.gelu" %x {decomposition = @missing} : (tensor<4xf32>) -> ()
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @below {{the mode HIGHEST takes no tolerances}}
  stablehlo.sqrt %x {result_accuracy = #stablehlo.result_accuracy<ulps = 1, mode = #stablehlo.result_accuracy_mode<HIGHEST>>}
      : tensor<4xf32>
  return
}

// -----

func.func @f(%y: tensor<?xf32>) {
  // expected-error @below {{the result is static, or has one dynamic size with a bound}}
  stablehlo.reshape %y : (tensor<?xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @f(%f: !stablehlo.future<tensor<4xf32>>) {
  // expected-error @below {{failed to infer returned types}}
  // expected-error @below {{inferred type(s) 'tensor<4xf32>' are incompatible with return type(s) of operation 'tensor<2xf32>'}}
  "stablehlo.async_done"(%f) : (!stablehlo.future<tensor<4xf32>>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%x: tensor<?xf32, #stablehlo.bounds<4>>) {
  // expected-error @below {{the operands and the result are compatible}}
  stablehlo.add %x, %x : (tensor<?xf32, #stablehlo.bounds<4>>, tensor<?xf32, #stablehlo.bounds<4>>) -> tensor<5xf32>
  return
}

// -----

func.func @f(%x: tensor<?xf32, #stablehlo.bounds<4>>) {
  // expected-error @below {{the slice lies within the operand}}
  stablehlo.slice %x [0:5] : (tensor<?xf32, #stablehlo.bounds<4>>) -> tensor<5xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>, %n: tensor<i32>) {
  // expected-error @below {{the dimension does not grow}}
  stablehlo.set_dimension_size %x, %n, dim = 0 : (tensor<4xf32>, tensor<i32>) -> tensor<5xf32>
  return
}

// -----

func.func @f(%a: tensor<1x?xf32>, %b: tensor<1x2xf32>, %c: tensor<1x3xf32>) {
  // expected-error @below {{the other sizes agree}}
  stablehlo.concatenate %a, %b, %c, dim = 0
    : (tensor<1x?xf32>, tensor<1x2xf32>, tensor<1x3xf32>) -> tensor<3x?xf32>
  return
}

// -----

func.func @f(%x: tensor<1x8x3xf32>, %k: tensor<2x2x5xf32>, %p: tensor<1x2xi32>) {
  // expected-error @below {{the input has the kernel's features for each group}}
  "stablehlo.dynamic_conv"(%x, %k, %p) <{batch_group_count = 1, feature_group_count = 1,
    dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>}>
    : (tensor<1x8x3xf32>, tensor<2x2x5xf32>, tensor<1x2xi32>) -> tensor<1x?x5xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @below {{the result has the type that the transform gives}}
  stablehlo.fft %x, type = RFFT, length = [4] : (tensor<4xf32>) -> tensor<4xcomplex<f32>>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @below {{calls 'CreateBuffer', which goes from nothing to a buffer}}
  stablehlo.custom_call @CreateBuffer(%x) : (tensor<4xf32>) -> memref<4xf32>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @below {{calls 'Pin', which goes from a tensor to a buffer like it}}
  stablehlo.custom_call @Pin(%x) : (tensor<4xf32>) -> memref<5xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{calls 'Unpin', which goes from a buffer to a tensor like it}}
  stablehlo.custom_call @Unpin(%m) : (memref<4xf32>) -> tensor<4xi32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @below {{gives a 'memref<4xf32>' that aliases no operand}}
  stablehlo.custom_call @fill(%m) : (memref<4xf32>) -> tuple<memref<4xf32>>
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @below {{has groups on the mesh @grid, which is not defined}}
  "stablehlo.collective_broadcast"(%x) <{replica_groups =
    #stablehlo.replica_group_mesh_axes<mesh = @grid, axes = []>}> : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{the mesh has no axis}}
  stablehlo.create_token {groups = #stablehlo.replica_group_mesh_axes<mesh = #stablehlo.mesh<axes=[]>, axes = [#stablehlo.axis_ref<name = "x">]>} : !stablehlo.token
  return
}

// -----

func.func @f(%x: tensor<4xf32>) {
  // expected-error @below {{cannot start a 'stablehlo.negate'}}
  "stablehlo.async_start"(%x) ({
  ^bb0(%y: tensor<4xf32>):
    %z = stablehlo.negate %y : tensor<4xf32>
    stablehlo.return %z : tensor<4xf32>
  }) : (tensor<4xf32>) -> !stablehlo.future<tensor<4xf32>>
  return
}
