// flags: --reconcile-unrealized-casts
func.func @chains(%x: i32, %y: i8) -> (i32, i64, i32, i8) {
  %a = builtin.unrealized_conversion_cast %x : i32 to i16
  %b = builtin.unrealized_conversion_cast %a : i16 to f32
  %c = builtin.unrealized_conversion_cast %b : f32 to i32
  %stays = builtin.unrealized_conversion_cast %c : i32 to i64
  %unused = builtin.unrealized_conversion_cast %b : f32 to f64
  %both = builtin.unrealized_conversion_cast %x, %y : i32, i8 to i40
  %parts:2 = builtin.unrealized_conversion_cast %both : i40 to i32, i8
  return %c, %stays, %parts#0, %parts#1 : i32, i64, i32, i8
}
