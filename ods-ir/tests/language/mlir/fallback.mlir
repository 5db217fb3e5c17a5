// flags: --explain-generic
// Valid ops that their custom form would not give back.
%k, %a, %b, %n, %t = "t.values"() : () -> (i32, tensor<4xf32>, tensor<?xf32>, index, tensor<4xf32>)
%0 = "every.add"(%a, %b) : (tensor<4xf32>, tensor<?xf32>) -> tensor<4xf32>
"every.pair"(%k) <{weight = -1 : i32}> : (i32) -> ()
"every.slice"(%t, %n) <{static_offsets = array<i64: 1>}> : (tensor<4xf32>, index) -> ()
"every.options"() <{operandSegmentSizes = array<i32: 0, 0>}> {note = "typed" : i32} : () -> ()
%1 = "every.scope"() ({
  base.end %k : i32
}) : () -> f32
"every.copies"(%k, %k, %k) <{n = 2 : i32, operandSegmentSizes = array<i32: 3, 0>}> ({
^bb0(%x: i32):
  base.end
}) : (i32, i32, i32) -> ()
%2 = "every.loop"(%n, %k) ({
^bb0(%i: index, %x: f32):
  base.end
}) : (index, i32) -> i32
"every.routine"() <{arg_attrs = [{}], function_type = (i32) -> (), sym_name = "f"}> ({
}) : () -> ()
