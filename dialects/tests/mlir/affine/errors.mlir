func.func @f(%i: index) {
  // expected-error @below {{needs a map with one result}}
  affine.apply affine_map<(a) -> (a, a)>(%i)
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{needs a map with at least one result}}
  affine.min affine_map<(a) -> ()>(%i)
  return
}

// -----

func.func @f(%i: index, %m: memref<4x8xf32>) {
  // expected-error @below {{needs 2 indices, but has 1}}
  affine.load %m[%i] : memref<4x8xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  affine.for %a = 0 to 4 {
    // expected-error @below {{has a value that cannot be a symbol as input #0 of its map}}
    affine.load %m[symbol(%a), 0] : memref<4x8xf32>
  }
  return
}

// -----

func.func @f() {
  affine.for %a = 0 to 4 {
    // expected-error @below {{has a dimension as a symbol of its map}}
    affine.apply affine_map<()[s] -> (s)>()[%a]
  }
  return
}

// -----

func.func @f(%i: index, %m: memref<4x8xf32>) {
  scf.for %a = %i to %i step %i {
    // expected-error @below {{has a value that cannot be a dimension as input #0 of its map}}
    affine.load %m[%a, 0] : memref<4x8xf32>
  }
  return
}

// -----

func.func @f(%tag: memref<1xi32>) {
  affine.for %a = 0 to 4 {
    %read = affine.load %tag[0] : memref<1xi32>
    %end = arith.index_cast %read : i32 to index
    // expected-error @below {{has a value that cannot be a symbol as input #0 of its map}}
    affine.for %z = 0 to %end {
    }
  }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{0-th region iter_arg and 0-th yielded value have different type: 'f32' != 'index'}}
  affine.for %a = 0 to 4 iter_args(%y = %x) -> f32 {
    affine.yield %a : index
  }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{must have an else block if defining values}}
  affine.if affine_set<() : (0 == 0)>() -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{cannot reduce 'f32' with 'addi'}}
  affine.parallel (%a) = (0) to (4) reduce ("addi") -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{the sizes are positive}}
  affine.delinearize_index %i into (2, 0) : index, index
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{each index but perhaps the first has a size}}
  affine.linearize_index [%i] by (2, 3) : index
  return
}
