// flags: --lower-affine
func.func @f(%x: f32) {
  // expected-error @below {{its reduction 'assign' has no value to start from}}
  %last = affine.parallel (%i) = (0) to (4) reduce ("assign") -> f32 {
    affine.yield %x : f32
  }
  return
}
