func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{cannot stretch a size of 4 to 8}}
  vector.broadcast %v : vector<4xf32> to vector<2x8xf32>
  return
}

// -----

func.func @f(%w: vector<2x4xf32>) {
  // expected-error @below {{the position is inside the vector}}
  vector.extract %w[2] : vector<4xf32> from vector<2x4xf32>
  return
}

// -----

func.func @f(%w: vector<2x4xf32>) {
  // expected-error @below {{needs a result of type 'vector<4xf32>', but has 'f32'}}
  vector.extract %w[1] : f32 from vector<2x4xf32>
  return
}

// -----

func.func @f(%x: f32, %w: vector<2x4xf32>) {
  // expected-error @below {{needs a value of type 'vector<4xf32>', but has 'f32'}}
  vector.insert %x, %w [1] : f32 into vector<2x4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{cannot take 2 elements from 3 on in dimension 0, whose size is 4}}
  vector.extract_strided_slice %v {offsets = [3], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %sv: vector<[4]xf32>) {
  // expected-error @below {{cannot put a size of 4 into one of [4]}}
  vector.insert_strided_slice %v, %sv {offsets = [0], strides = [1]} : vector<4xf32> into vector<[4]xf32>
  return
}

// -----

func.func @f(%sv: vector<[4]xf32>) {
  // expected-error @below {{failed to verify that the position is a multiple of the length of the run}}
  vector.scalable.extract %sv[1] : vector<2xf32> from vector<[4]xf32>
  return
}

// -----

func.func @f(%sv: vector<[4]xf32>) {
  // expected-error @below {{cannot change how many sizes are scalable}}
  vector.shape_cast %sv : vector<[4]xf32> to vector<2x2xf32>
  return
}

// -----

func.func @f(%w: vector<2x4xf32>) {
  // expected-error @below {{the permutation names each dimension once}}
  vector.transpose %w, [1, 1] : vector<2x4xf32> to vector<4x4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{cannot change how many bits a row has}}
  vector.bitcast %v : vector<4xf32> to vector<4xi8>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{failed to verify that the mask has the numbers of rows}}
  vector.shuffle %v, %v [8] : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{needs an interleaved vector of type 'vector<8xf32>', but has 'vector<4xf32>'}}
  vector.interleave %v, %v : vector<4xf32> -> vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{cannot combine 'f32' with 'xor'}}
  vector.reduction <xor>, %v : vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %w: vector<2x4xf32>) {
  // expected-error @below {{needs a result of type 'vector<2xf32>', but has 'vector<4xf32>'}}
  vector.multi_reduction <add>, %w, %v [1] : vector<2x4xf32> to vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %w: vector<2x4xf32>) {
  // expected-error @below {{failed to verify that the initial value has the shape of the source, less one dimension}}
  vector.scan <add>, %w, %v {inclusive = true, reduction_dim = 1} : vector<2x4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %sv: vector<[4]xf32>) {
  // expected-error @below {{needs a scalable 'rhs', since 'lhs' is scalable}}
  vector.outerproduct %sv, %v : vector<[4]xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @below {{needs a reduction loop that indexes both 'lhs' and 'rhs'}}
  vector.contract {indexing_maps = [affine_map<(a) -> (a)>, affine_map<(a) -> (a)>, affine_map<(a) -> (a)>], iterator_types = ["parallel"]} %v, %v, %v : vector<4xf32>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs all its numbers to be 0, since one is}}
  vector.constant_mask [0, 1] : vector<2x2xi1>
  return
}

// -----

func.func @f() {
  // expected-error @below {{cannot set 2 places of [4]}}
  vector.constant_mask [2] : vector<[4]xi1>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %k: vector<4xi1>) {
  // expected-error @below {{cannot mask a 'arith.addf'}}
  vector.mask %k { arith.addf %v, %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %w: vector<2x4xf32>, %k: vector<4xi1>) {
  // expected-error @below {{needs a mask of type 'vector<2x4xi1>', but has 'vector<4xi1>'}}
  vector.mask %k { vector.multi_reduction <add>, %w, %v [0] : vector<2x4xf32> to vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}

// -----

func.func @f(%i: index, %m: memref<4x8xf32>) {
  // expected-error @below {{cannot move a 'vector<4xi32>' to or from elements of type 'f32'}}
  vector.load %m[%i, %i] : memref<4x8xf32>, vector<4xi32>
  return
}

// -----

func.func @f(%i: index, %m: memref<4x8xf32>, %w: vector<2x4xf32>, %k: vector<4xi1>) {
  // expected-error @below {{failed to verify that the mask has the vector's shape, but got [4] and [2, 4]}}
  vector.maskedstore %m[%i, %i], %k, %w : memref<4x8xf32>, vector<4xi1>, vector<2x4xf32>
  return
}

// -----

func.func @f(%i: index, %x: f32, %m: memref<4x8xf32>) {
  // expected-error @below {{needs a 'permutation_map' whose results are different dimensions, or 0}}
  vector.transfer_read %m[%i, %i], %x {permutation_map = affine_map<(a, z) -> (a + z)>} : memref<4x8xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%i: index, %x: f32, %m: memref<4x8xf32>) {
  // expected-error @below {{expected an affine map as 'permutation_map', which these types do not imply}}
  vector.transfer_read %m[%i, %i], %x : memref<4x8xf32>, vector<2x2x2xf32>
  return
}

// -----

func.func @f(%i: index, %m: memref<4x8xf32>, %v: vector<4xf32>) {
  // expected-error @below {{needs a 'permutation_map' whose results are different dimensions}}
  vector.transfer_write %v, %m[%i, %i] {in_bounds = [true], permutation_map = affine_map<(a, z) -> (0)>} : vector<4xf32>, memref<4x8xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>) {
  // expected-error @below {{cannot change the scalars, their sizes or their memory space}}
  vector.type_cast %m : memref<4x8xf32> to memref<vector<8x4xf32>>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @below {{prints a string with no value and no punctuation}}
  vector.print %x : f32 str "both"
  return
}
