// flags: --sccp --allow-unregistered-dialect
func.func @only_the_edge_that_is_taken(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  cf.br ^loop(%one : i32)
^loop(%n: i32):
  %same = arith.cmpi eq, %n, %one : i32
  %again = "t.again"() : () -> i1
  cf.cond_br %same, ^latch(%n : i32), ^other
^other:
  cf.br ^latch(%x : i32)
^latch(%next: i32):
  cf.cond_br %again, ^loop(%next : i32), ^end
^end:
  return %next : i32
}

func.func @regions(%x: i32, %n: index) -> (i32, i32, i32) {
  %two = arith.constant 2 : i32
  %step = arith.constant 1 : index
  %true = arith.cmpi eq, %x, %x : i32
  %picked = scf.if %true -> i32 {
    scf.yield %two : i32
  } else {
    scf.yield %x : i32
  }
  %r:2 = scf.for %i = %step to %n step %step iter_args(%same = %picked, %grows = %two) -> (i32, i32) {
    %a = arith.andi %same, %two : i32
    %b = arith.addi %grows, %same : i32
    scf.yield %a, %b : i32, i32
  }
  return %picked, %r#0, %r#1 : i32, i32, i32
}

func.func private @closed(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}

// Whoever is given it may call it with anything.
func.func private @escapes(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}

func.func @calls() -> (i32, i32) {
  %three = arith.constant 3 : i32
  %a = call @closed(%three) : (i32) -> i32
  %b = call @escapes(%three) {also = @escapes} : (i32) -> i32
  return %a, %b : i32, i32
}

// A cycle in a graph has no start, and is not a constant.
func.func @graph(%c: i1) {
  "t.graph"() ({
    %one = arith.constant 1 : i32
    %a = arith.addi %b, %one : i32
    %b = arith.addi %a, %one : i32
    %r = scf.if %c -> i32 {
      scf.yield %one : i32
    } else {
      scf.yield %b : i32
    }
    "t.use"(%r) : (i32) -> ()
  }) : () -> ()
  return
}
