// flags: --mlir-print-debuginfo

#early = loc("early":1:2)
%a = "t.op"() ({
^bb0(%x: i8 loc(#late), %y: i8):
  "t.op"() : () -> () loc(#late)
  "t.op"() : () -> () loc(callsite(#early at "caller"))
  "t.op"() : () -> () loc(#later)
}) : () -> i8
#late = loc("late":3:4)
#later = loc("later":5:6)
