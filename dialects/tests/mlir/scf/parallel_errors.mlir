func.func @f(%i: index) {
  // expected-error @below {{has duplicate case value: 1}}
  scf.index_switch %i
  case 1 {
    scf.yield
  }
  case 1 {
    scf.yield
  }
  default {
  }
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @below {{along control flow edge from Operation scf.yield to parent: successor operand type #0 'index' should match successor input type #0 'f32'}}
  scf.execute_region -> f32 {
    // expected-note @below {{region branch point}}
    scf.yield %i : index
  }
  return
}

// -----

func.func @f(%i: index) {
  %zero = arith.constant 0 : index
  // expected-error @below {{constant step operand must be positive}}
  scf.parallel (%a) = (%i) to (%i) step (%zero) {
  }
  return
}

// -----

func.func @f(%i: index, %x: f32) {
  scf.parallel (%a) = (%i) to (%i) step (%i) init (%x) -> f32 {
    // expected-error @below {{needs region #0 to take two 'f32' and to give one to 'scf.reduce.return'}}
    scf.reduce(%x : f32) {
    ^bb0(%y: f32):
      scf.reduce.return %y : f32
    }
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{failed to verify that the body takes an index for each loop, and the shared tensors}}
  scf.forall (%a, %z) in (4) {
  }
  return
}

// -----

func.func @f(%T: tensor<?xf32>) {
  scf.forall (%a) in (4) shared_outs(%o = %T) -> tensor<?xf32> {
    scf.forall.in_parallel {
      // expected-error @below {{must insert into a shared tensor of its loop}}
      tensor.parallel_insert_slice %o into %T[0] [%a] [1] : tensor<?xf32> into tensor<?xf32>
    }
  }
  return
}

// -----

func.func @f() {
  scf.forall (%a) in (4) {
    // expected-error @below {{cannot hold a 'vector.print'}}
    scf.forall.in_parallel {
      vector.print %a : index
    }
  }
  return
}
