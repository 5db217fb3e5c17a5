// Every form of every op.
func.func @branches(%c: i1, %x: i32, %y: f32) {
  cf.assert %c, "not \"so\"" {note}
  cf.br ^a {note}
^a:
  cf.cond_br %c, ^b(%x, %y : i32, f32), ^c
^b(%p: i32, %q: f32):
  cf.cond_br %c weights([3, 0]), ^c, ^b(%p, %q : i32, f32) {note}
^c:
  cf.br ^b(%x, %y : i32, f32)
}
func.func @switches(%k: i8, %wide: i64, %y: f32) {
  cf.switch %k : i8, [default: ^a]
^a:
  cf.switch %k : i8, [default: ^b(%y : f32), -1: ^a, 7: ^b(%y : f32), 200: ^c] {note}
^b(%z: f32):
  cf.switch %wide : i64, [default: ^c, 5000000000: ^a, -1: ^c, 18446744073709551614: ^c]
^c:
  return
}
