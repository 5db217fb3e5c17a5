// flags: --convert-scf-to-cf
func.func @in_one_block(%c: i1) {
  affine.for %i = 0 to 4 {
    // expected-error @below {{cannot become branches in a 'affine.for', which holds only one block}}
    scf.if %c {
    }
  }
  return
}

// -----

func.func @shared_tensors(%t: tensor<4xf32>) {
  // expected-error @below {{cannot become branches until its shared tensors are buffers}}
  %all = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<4xf32> {
  }
  return
}
