// flags: --remove-dead-values --allow-unregistered-dialect
func.func private @helper(%dead: i32 {t.a}, %live: i32 {t.b}) -> (i32 {t.c}, i32 {t.d}) {
  %0 = arith.muli %dead, %dead : i32
  return %0, %live : i32, i32
}

func.func @calls(%x: i32, %spare: i32) -> i32 {
  %0 = arith.addi %x, %x : i32
  %1:2 = call @helper(%0, %x) : (i32, i32) -> (i32, i32)
  return %1#1 : i32
}

func.func private @escapes(%x: i32) -> i32 {
  return %x : i32
}

func.func @takes_its_address(%x: i32) -> ((i32) -> i32) {
  %unused = call @escapes(%x) : (i32) -> i32
  %f = constant @escapes : (i32) -> i32
  return %f : (i32) -> i32
}

func.func @loops(%x: i32, %n: index) -> i32 {
  %0:3 = scf.for %i = %n to %n step %n iter_args(%dead = %x, %inner = %x, %live = %x) -> (i32, i32, i32) {
    %1 = arith.muli %dead, %live : i32
    %2 = arith.addi %inner, %live : i32
    scf.yield %1, %live, %2 : i32, i32, i32
  }
  %3:2 = scf.while (%a = %x, %b = %0#2) : (i32, i32) -> (i32, i32) {
    %go = "t.go"() : () -> i1
    scf.condition(%go) %a, %b : i32, i32
  } do {
  ^bb0(%c: i32, %d: i32):
    %4 = arith.addi %c, %d : i32
    scf.yield %4, %d : i32, i32
  }
  return %3#1 : i32
}

func.func @blocks(%x: i32, %c: i1) -> i32 {
  cf.br ^loop(%x, %x : i32, i32)
^loop(%dead: i32, %live: i32):
  %0 = arith.addi %dead, %live : i32
  cf.cond_br %c, ^loop(%0, %live : i32, i32), ^end
^end:
  return %live : i32
}
