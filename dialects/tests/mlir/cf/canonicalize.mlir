// flags: --canonicalize
func.func @chain_in_any_order(%x: i32) -> i32 {
  cf.br ^first(%x : i32)
^last(%c: i32):
  return %c : i32
^second(%b: i32):
  %square = arith.muli %b, %b : i32
  cf.br ^last(%square : i32)
^first(%a: i32):
  %twice = arith.addi %a, %a : i32
  cf.br ^second(%twice : i32)
}

func.func @loop_stays(%x: i32, %c: i1) -> i32 {
  cf.br ^loop(%x : i32)
^loop(%a: i32):
  %b = arith.addi %a, %a : i32
  cf.cond_br %c, ^loop(%b : i32), ^end
^end:
  return %b : i32
}

func.func @endless_loop_stays() {
  cf.br ^loop
^loop:
  cf.br ^loop
}

func.func @constant_conditions(%x: i32, %y: i32) -> (i32, i32) {
  %true = arith.constant true
  %false = arith.constant false
  cf.cond_br %true, ^next(%x : i32), ^next(%y : i32)
^next(%a: i32):
  cf.cond_br %false, ^end(%x : i32), ^end(%y : i32)
^end(%b: i32):
  return %a, %b : i32, i32
}

func.func @both_ways_alike(%c: i1, %x: i32) -> i32 {
  cf.cond_br %c, ^end(%x : i32), ^end(%x : i32)
^end(%a: i32):
  return %a : i32
}

func.func @switches(%k: i8, %x: i32, %y: i32) -> (i32, i32) {
  %key = arith.constant -1 : i8
  cf.switch %k : i8, [default: ^hit]
^hit:
  cf.switch %key : i8, [default: ^miss(%x : i32), 1: ^miss(%x : i32), 255: ^miss(%y : i32)]
^miss(%a: i32):
  cf.switch %key : i8, [default: ^end(%x : i32), 1: ^end(%y : i32)]
^end(%b: i32):
  return %a, %b : i32, i32
}

func.func @assertions(%c: i1) {
  %true = arith.constant true
  %false = arith.constant false
  cf.assert %true, "goes"
  cf.assert %false, "stays"
  cf.assert %c, "stays too"
  return
}
