// flags: --canonicalize
func.func private @known(i32) -> i32
func.func @calls(%x: i32, %unknown: (i32) -> i32) -> i32 {
  %f = constant @known : (i32) -> i32
  %y = call_indirect %f(%x) {arg_attrs = [{demo.a}], note} : (i32) -> i32
  %z = call_indirect %unknown(%y) : (i32) -> i32
  return %z : i32
}
