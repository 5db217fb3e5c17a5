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

// -----

func.func @while_values(%n: i32, %x: i32, %y: i32) -> (i32, i32) {
  %one = arith.constant 1 : i32
  %r:3 = scf.while (%i = %x, %same = %y, %unread = %x) : (i32, i32, i32) -> (i32, i32, i32) {
    %more = arith.cmpi slt, %i, %n : i32
    scf.condition(%more) %i, %same, %unread : i32, i32, i32
  } do {
  ^bb0(%i: i32, %same: i32, %unread: i32):
    %next = arith.addi %i, %same : i32
    %square = arith.muli %i, %i : i32
    scf.yield %next, %same, %square : i32, i32, i32
  }
  return %r#0, %r#1 : i32, i32
}

func.func @while_swaps(%x: i32, %y: i32) -> i32 {
  %r:2 = scf.while (%a = %x, %b = %y) : (i32, i32) -> (i32, i32) {
    %more = "tf.More"() : () -> i1
    scf.condition(%more) %a, %b : i32, i32
  } do {
  ^bb0(%a: i32, %b: i32):
    scf.yield %b, %a : i32, i32
  }
  return %r#0 : i32
}
