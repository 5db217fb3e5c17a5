// Empty names and empty lists are values like any other.
func.func @""() {
  cf.br ^end
^end():
  call @""() : () -> ()
  %f = constant @"" : () -> ()
  "tf.Op"() {flat = @"", nested = @""::@"", inside = [@"", {key = @a::@""}]} : () -> ()
  return
}
func.func private @no_results() -> ()
func.func @lists(%c: i1, %n: index) {
  scf.if %c -> () {
  ^then():
  } {}
  scf.for %i = %n to %n step %n iter_args() -> () {
  }
  scf.while () : () -> () {
    scf.condition(%c) {}
  } do {
  ^body():
    scf.yield
  } attributes {}
  return
}
