// flags: --convert-scf-to-cf
func.func @choices(%i: index, %n: index) -> index {
  %less = arith.cmpi slt, %i, %n : index
  scf.if %less {
    vector.print %i : index
  }
  %picked = scf.index_switch %i -> index
  case 4294967297 {
    scf.yield %i : index
  }
  case 2 {
    %least = scf.if %less -> index {
      scf.yield %i : index
    } else {
      scf.yield %n : index
    }
    scf.yield %least : index
  }
  default {
    %either = scf.execute_region -> index {
      cf.cond_br %less, ^first, ^second
    ^first:
      scf.yield %n : index
    ^second:
      scf.yield %i : index
    }
    scf.yield %either : index
  }
  return %picked : index
}

func.func @loops(%i: index, %n: index) -> index {
  %one = arith.constant 1 : index
  %total = scf.for unsigned %k = %one to %n step %one iter_args(%sum = %i) -> index {
    %past = scf.while (%x = %one) : (index) -> index {
      %small = arith.cmpi slt, %x, %k : index
      scf.condition(%small) %x : index
    } do {
    ^bb0(%x: index):
      %double = arith.addi %x, %x : index
      scf.yield %double : index
    }
    %next = arith.addi %sum, %past : index
    scf.yield %next : index
  } {note}
  return %total : index
}

func.func @parallel(%i: index, %n: index) -> index {
  %one = arith.constant 1 : index
  %total = scf.parallel (%a, %b) = (%i, %one) to (%n, %n) step (%one, %one) init (%i) -> index {
    %product = arith.muli %a, %b : index
    scf.reduce(%product : index) {
    ^bb0(%x: index, %y: index):
      %sum = arith.addi %x, %y : index
      scf.reduce.return %sum : index
    }
  }
  scf.forall (%a, %b) = (%i, 0) to (%n, 4) step (1, 3) {
    vector.print %b : index
  }
  scf.forall () in () {
    vector.print %i : index
  }
  return %total : index
}
