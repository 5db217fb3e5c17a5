// flags: --inline --mlir-print-debuginfo --mlir-print-local-scope
module {
  func.func private @inner(%x: i32 loc(unknown)) -> i32 {
    %y = arith.muli %x, %x : i32 loc("inner")
    return %y : i32 loc(unknown)
  } loc(unknown)
  func.func @middle(%x: i32 loc(unknown)) -> i32 {
    %y = call @inner(%x) : (i32) -> i32 loc("middle")
    return %y : i32 loc(unknown)
  } loc(unknown)
  func.func @outer(%x: i32 loc(unknown)) -> i32 {
    %y = call @middle(%x) : (i32) -> i32 loc("outer")
    return %y : i32 loc(unknown)
  } loc(unknown)
} loc(unknown)
