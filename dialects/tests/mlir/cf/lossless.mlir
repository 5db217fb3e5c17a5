// The custom form would read these case values back as a vector.
func.func @tensor_of_cases(%k: i32) {
  "cf.switch"(%k)[^end, ^end] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : tensor<1xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^end:
  return
}
