// A yield that carries only an attribute still prints.
func.func @noted(%c: i1, %n: index) {
  scf.if %c {
    scf.yield {note}
  }
  scf.for %i = %n to %n step %n {
    scf.yield {note}
  }
  return
}
