// flags: --canonicalize
func.func private @effect(i32)

func.func @constant_conditions(%x: i32, %y: i32) -> (i32, i32) {
  %true = arith.constant true
  %false = arith.constant false
  %a = scf.if %true -> i32 {
    func.call @effect(%x) : (i32) -> ()
    scf.yield %x : i32
  } else {
    scf.yield %y : i32
  }
  %b = scf.if %false -> i32 {
    scf.yield %x : i32
  } else {
    %twice = arith.addi %y, %y : i32
    scf.yield %twice : i32
  }
  scf.if %false {
    func.call @effect(%y) : (i32) -> ()
  }
  return %a, %b : i32, i32
}

func.func @only_effects_stay(%c: i1, %n: index, %m: index, %x: i32) {
  %unused = scf.for %i = %n to %m step %n iter_args(%a = %x) -> i32 {
    %b = arith.addi %a, %a : i32
    scf.yield %b : i32
  }
  scf.if %c {
    func.call @effect(%x) : (i32) -> ()
  }
  return
}

// -----

// A module's body is a graph region, where an op may yield its own result.
%true = arith.constant true
%a, %b = scf.if %true -> (i1, i1) {
  scf.yield %true, %a : i1, i1
} else {
  scf.yield %true, %true : i1, i1
}
"tf.Use"(%b) : (i1) -> ()
