// flags: --inline=default-pipeline= --allow-unregistered-dialect
func.func private @magnitude(%x: i32, %negative: i1) -> i32 {
  cf.cond_br %negative, ^flip, ^keep
^flip:
  %y = call @negate(%x) : (i32) -> i32
  return %y : i32
^keep:
  return %x : i32
}

func.func private @negate(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %y = arith.subi %zero, %x : i32
  return %y : i32
}

// Several blocks fit in a function, and not in an `scf.if`.
func.func @blocks(%x: i32, %c: i1) -> i32 {
  %a = call @magnitude(%x, %c) : (i32, i1) -> i32
  %b = call @magnitude(%a, %c) : (i32, i1) -> i32
  scf.if %c {
    %stays = func.call @magnitude(%b, %c) : (i32, i1) -> i32
  }
  return %b : i32
}

func.func private @even(%n: i32) {
  call @odd(%n) : (i32) -> ()
  return
}

func.func private @odd(%n: i32) {
  call @even(%n) : (i32) -> ()
  return
}

func.func private @apart() attributes {no_inline} {
  return
}

func.func private @named() {
  "t.work"() : () -> ()
  return
}

func.func private @elsewhere()

func.func private @unused() {
  return
}

func.func @refusals(%n: i32) {
  call @even(%n) : (i32) -> ()
  call @apart() : () -> ()
  call @named() {no_inline} : () -> ()
  call @named() : () -> ()
  "tf_device.launch_func"() <{device = "/GPU:0", func = @named}> : () -> ()
  call @elsewhere() : () -> ()
  return
}
