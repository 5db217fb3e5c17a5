// Every form of every op.
func.func private @declared(i32 {demo.a}, (f32) -> f32) -> (i1 {demo.b = 1 : i8})
func.func nested @"a name"() attributes {demo.c, no_inline}
func.func private @returns_function() -> ((i32) -> i32)
func.func public @pair(%x: i32 {demo.d}) -> (i32, i32) {
  func.return {note} %x, %x : i32, i32
}
func.func @caller(%x: i32) {
  %r:2 = func.call @pair(%x) {arg_attrs = [{demo.e}], no_inline} : (i32) -> (i32, i32)
  call @"a name"() : () -> ()
  %f = func.constant {note} @pair : (i32) -> (i32, i32)
  %g = constant @caller : (i32) -> ()
  %s:2 = call_indirect %f(%r#1) {note} : (i32) -> (i32, i32)
  call_indirect %g(%s#0) : (i32) -> ()
  return
}
func.func @unnamed_arguments(i32) {
^entry(%x: i32):
  return
}
