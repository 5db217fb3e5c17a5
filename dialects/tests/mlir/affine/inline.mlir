// flags: --inline
func.func private @clear(%m: memref<?xf32>, %n: index, %zero: f32) {
  affine.for %i = 0 to %n {
    affine.store %zero, %m[%i] : memref<?xf32>
  }
  return
}

// Only the first call goes.
func.func @f(%m: memref<?xf32>, %n: index, %zero: f32, %again: i1) {
  call @clear(%m, %n, %zero) : (memref<?xf32>, index, f32) -> ()
  scf.if %again {
    func.call @clear(%m, %n, %zero) : (memref<?xf32>, index, f32) -> ()
  }
  return
}
