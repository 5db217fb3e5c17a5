// flags: --loop-invariant-code-motion --allow-unregistered-dialect
func.func @nest(%x: i32, %n: index, %c: i1) {
  scf.for %i = %n to %n step %n {
    scf.for %j = %n to %n step %n {
      %two = arith.constant 2 : i32
      %minus_one = arith.constant -1 : i32
      %safe = arith.remsi %x, %two : i32
      %overflows = arith.divsi %x, %minus_one : i32
      %traps = arith.remui %x, %x : i32
      %outer = arith.addi %i, %n : index
      %picked = scf.if %c -> i32 {
        scf.yield %safe : i32
      } else {
        scf.yield %x : i32
      }
      scf.while : () -> () {
        scf.condition(%c)
      } do {
        scf.yield
      }
      "t.use"(%overflows, %traps, %outer, %picked) : (i32, i32, index, i32) -> ()
    }
  }
  scf.if %c {
    %no_loop = arith.addi %x, %x : i32
  }
  return
}
