// flags: --canonicalize
func.func private @known(i32) -> i32
func.func @calls(%x: i32, %unknown: (i32) -> i32) -> i32 {
  %f = constant @known : (i32) -> i32
  %y = call_indirect %f(%x) {arg_attrs = [{demo.a}], note} : (i32) -> i32
  %z = call_indirect %unknown(%y) : (i32) -> i32
  return %z : i32
}

// -----

// An unregistered op may be a symbol table, in which the same name means another function.
func.func private @f()
func.func @calls_in_unregistered_ops() {
  %f = constant @f : () -> ()
  "tf.Region"() ({
    func.call @f() : () -> ()
  }) : () -> ()
  "tf.Table"() ({
    func.func private @f(i1)
    %true = arith.constant true
    func.call @f(%true) : (i1) -> ()
    func.call_indirect %f() : () -> ()
  }) : () -> ()
  return
}
