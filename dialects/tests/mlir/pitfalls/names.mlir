// Values and blocks whose names differ only by a suffix stay apart, in the input and the output.
func.func @written(%t: i32) -> i32 {
  %t_1 = arith.addi %t, %t : i32
  %t_1_1 = arith.muli %t_1, %t : i32
  %arg0 = arith.subi %t_1_1, %t_1 : i32
  %0 = arith.xori %arg0, %t : i32
  %00 = arith.ori %0, %arg0 : i32
  cf.br ^bb0
^bb0:
  cf.br ^bb0_1
^bb0_1:
  return %00 : i32
}
func.func @suggested(%c: i1) {
  %a = arith.constant 1 : index
  %b = arith.constant 1 : index
  scf.if %c {
    %inner = arith.constant 1 : index
    %float = arith.constant 1.0 : f32
  }
  %later = arith.constant 1.0 : f32
  %sum, %overflow = arith.addui_extended %a, %b : index, i1
  %again:2 = arith.addui_extended %sum, %b : index, i1
  return
}
