// flags: --canonicalize
every.routine @f(%x: i32) {
  %k = every.const 7 : i32
  %0 = every.negate %k : i32
  %1 = every.add %x, %x : i32
  %2 = every.add %0, %1 : i32
  %unused = every.scope {
    base.end %2 : i32
  }
  base.end %2 : i32
}
