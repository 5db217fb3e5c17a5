func.func @f() {
  // expected-error @below {{each dynamic size has an operand, but got 1 and 0}}
  memref.alloc() : memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs 1 symbols for its layout, but has 0}}
  memref.alloc() : memref<4xf32, strided<[?]>>
  return
}

// -----

func.func @f() {
  // expected-error @below {{attribute 'alignment' failed to satisfy constraint: 64-bit signless integer attribute and power of two}}
  memref.alloc() {alignment = 3} : memref<4xf32>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{each dynamic size has an operand, but got 1 and 0}}
  memref.realloc %b : memref<64xi8> to memref<?xi8>
  return
}

// -----

func.func @f(%b: memref<64xi8>) {
  // expected-error @below {{cannot change the memory space, as from 'memref<64xi8>' to 'memref<8xi8, 1>'}}
  memref.realloc %b : memref<64xi8> to memref<8xi8, 1>
  return
}

// -----

func.func @f(%i: index, %m: memref<4x8xf32>) {
  // expected-error @below {{failed to verify that there is one index for each dimension}}
  memref.load %m[%i] : memref<4x8xf32>
  return
}

// -----

func.func @f(%i: index, %x: f32, %m: memref<4x8xf32>) {
  // expected-error @below {{cannot apply 'addi' to 'f32'}}
  memref.atomic_rmw addi %x, %m[%i, %i] : (f32, memref<4x8xf32>) -> f32
  return
}

// -----

func.func @f(%i: index, %m: memref<4x8xf32>) {
  memref.generic_atomic_rmw %m[%i, %i] : memref<4x8xf32> {
  ^bb0(%old: f32):
    // expected-error @below {{may have effects, but the update around it may run many times}}
    memref.store %old, %m[%i, %i] : memref<4x8xf32>
    memref.atomic_yield %old : f32
  }
  return
}

// -----

func.func @f(%i: index, %n: i32, %m: memref<4x8xf32>) {
  memref.generic_atomic_rmw %m[%i, %i] : memref<4x8xf32> {
  ^bb0(%old: f32):
    // expected-error @below {{must yield an element of the memref}}
    memref.atomic_yield %n : i32
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{'f' does not name a 'memref.global'}}
  memref.get_global @f : memref<4xf32>
  return
}

// -----

func.func @f(%i: index, %m: memref<4x8xf32>, %tag: memref<1xi32>) {
  // expected-error @below {{needs a source, a target, a number of elements and a tag, each memref with an index for each dimension, and then either two strides or none}}
  memref.dma_start %m[%i], %m[%i, %i], %i, %tag[%i] : memref<4x8xf32>, memref<4x8xf32>, memref<1xi32>
  return
}

// -----

func.func @f(%s: memref<4x8xf32, strided<[16, 1]>>) {
  // expected-error @below {{cannot cast 'memref<4x8xf32, strided<[16, 1]>>' to 'memref<4x8xf32>', whose layout disagrees}}
  memref.cast %s : memref<4x8xf32, strided<[16, 1]>> to memref<4x8xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error @below {{cannot change the type of the elements, as from 'memref<4x8xf32>' to 'memref<4x8xi32>'}}
  memref.cast %m : memref<4x8xf32> to memref<4x8xi32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error @below {{cannot change the shape or the layout}}
  memref.memory_space_cast %m : memref<4x8xf32> to memref<?x8xf32, 1>
  return
}

// -----

func.func @f(%i: index, %b: memref<64xi8>) {
  // expected-error @below {{cannot change the memory space}}
  memref.view %b[%i][] : memref<64xi8> to memref<4xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error @below {{needs a result with the layout strided<[8, 1], offset: 8>, less the dimensions that it leaves out}}
  memref.subview %m[1, 0] [2, 8] [1, 1] : memref<4x8xf32> to memref<2x8xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error @below {{has a slice of the shape [8], which is not its sizes [2, 8] with at most some 1s left out}}
  memref.subview %m[0, 0] [2, 8] [1, 1] : memref<4x8xf32> to memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error @below {{reaches index 4 of dimension 0, whose size is 4}}
  memref.subview %m[0, 0] [3, 8] [2, 1] : memref<4x8xf32> to memref<3x8xf32, strided<[16, 1]>>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error @below {{there is an offset for each dimension}}
  memref.subview %m[0] [2] [1] : memref<4x8xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error @below {{sets the offset to [1], but its type says [0]}}
  memref.reinterpret_cast %m to offset: [1], sizes: [4], strides: [1] : memref<4x8xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>, %tag: memref<1xi32>) {
  // expected-error @below {{the shape has a size for each dimension of the result}}
  memref.reshape %m(%tag) : (memref<4x8xf32>, memref<1xi32>) -> memref<2x16xf32>
  return
}

// -----

func.func @f(%s: memref<4x8xf32, strided<[16, 1]>>) {
  // expected-error @below {{cannot join dimensions 0 and 1, which have gaps between them}}
  memref.collapse_shape %s [[0, 1]] : memref<4x8xf32, strided<[16, 1]>> into memref<32xf32, strided<[1]>>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error @below {{needs groups that count the 2 dimensions in order, but one is [1, 0]}}
  memref.collapse_shape %m [[1, 0]] : memref<4x8xf32> into memref<32xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error @below {{cannot view one element as the shape [4, 8]}}
  memref.collapse_shape %m [] : memref<4x8xf32> into memref<f32>
  return
}

// -----

func.func @f(%s: memref<4x8xf32, strided<[16, 1]>>) {
  // expected-error @below {{needs a result with the layout strided<[16, 4, 1]>}}
  memref.expand_shape %s [[0], [1, 2]] output_shape [4, 2, 4] : memref<4x8xf32, strided<[16, 1]>> into memref<4x2x4xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error @below {{has the output shape [4, 4, 2], but a result of the shape [4, 2, 4]}}
  memref.expand_shape %m [[0], [1, 2]] output_shape [4, 4, 2] : memref<4x8xf32> into memref<4x2x4xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error @below {{needs a result with the shape [8, 4] and the layout strided<[1, 8]>}}
  memref.transpose %m (a, b) -> (b, a) : memref<4x8xf32> to memref<8x4xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error @below {{needs a permutation of 2 dimensions}}
  memref.transpose %m (a, b) -> (a, a) : memref<4x8xf32> to memref<4x4xf32>
  return
}
