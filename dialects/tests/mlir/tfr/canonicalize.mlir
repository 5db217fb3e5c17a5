// flags: --canonicalize
func.func @equal(%a: !tfr.attr, %b: !tfr.attr) -> (i1, i1, i1, i1, vector<2xi1>) {
  %f32 = tfr.constant f32 -> !tfr.attr
  %again = tfr.constant f32 -> !tfr.attr
  %i32 = tfr.constant i32 -> !tfr.attr
  %yes = tfr.equal %f32, %again -> i1
  %no = tfr.equal %f32, %i32 -> i1
  %one_unknown = tfr.equal %a, %f32 -> i1
  %two_unknown = tfr.equal %a, %b -> i1
  %shaped = tfr.equal %f32, %i32 -> vector<2xi1>
  return %yes, %no, %one_unknown, %two_unknown, %shaped : i1, i1, i1, i1, vector<2xi1>
}

func.func @build_list(%x: i32) -> (!tfr.attr, !tfr.attr, !tfr.tensor_list) {
  %one = arith.constant 1 : i32
  %name = tfr.constant "a" -> !tfr.attr
  %known = "tfr.build_list"(%one, %name) : (i32, !tfr.attr) -> !tfr.attr
  %unknown = "tfr.build_list"(%one, %x) : (i32, i32) -> !tfr.attr
  %tensors = "tfr.build_list"() : () -> !tfr.tensor_list
  return %known, %unknown, %tensors : !tfr.attr, !tfr.attr, !tfr.tensor_list
}

func.func @members(%a: !tfr.tensor, %b: !tfr.tensor<T>) -> (index, !tfr.tensor, !tfr.tensor, !tfr.tensor, !tfr.tensor) {
  %list = "tfr.build_list"(%a, %b) : (!tfr.tensor, !tfr.tensor<T>) -> !tfr.tensor_list
  %length = tfr.get_length %list -> index
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %negative = arith.constant -1 : index
  %first = tfr.get_element %list[%zero] : (!tfr.tensor_list, index) -> !tfr.tensor
  %other_type = tfr.get_element %list[%one] : (!tfr.tensor_list, index) -> !tfr.tensor
  %past = tfr.get_element %list[%length] : (!tfr.tensor_list, index) -> !tfr.tensor
  %before = tfr.get_element %list[%negative] : (!tfr.tensor_list, index) -> !tfr.tensor
  return %length, %first, %other_type, %past, %before : index, !tfr.tensor, !tfr.tensor, !tfr.tensor, !tfr.tensor
}
