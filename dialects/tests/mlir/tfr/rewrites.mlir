// flags: --canonicalize
func.func @casts(%any: tensor<*xf32>, %two: tensor<2xf32>) -> (tensor<2xi32>, tensor<2xf32>, tensor<*xf32>) {
  %0 = "tfr.cast"(%any) : (tensor<*xf32>) -> !tfr.tensor
  %converted = "tfr.cast"(%0) : (!tfr.tensor) -> tensor<2xi32>
  %1 = "tfr.cast"(%two) : (tensor<2xf32>) -> !tfr.tensor
  %same = "tfr.cast"(%1) : (!tfr.tensor) -> tensor<2xf32>
  // The return needs exactly this type.
  %looser = "tfr.cast"(%1) : (!tfr.tensor) -> tensor<*xf32>
  return %converted, %same, %looser : tensor<2xi32>, tensor<2xf32>, tensor<*xf32>
}

func.func @shapes(%t: tensor<4x5xf32>, %u: tensor<?xf32>) -> (index, !shape.shape, !tfr.attr) {
  %one = arith.constant 1 : index
  %0 = "tfr.cast"(%t) : (tensor<4x5xf32>) -> !tfr.tensor
  %shape = tfr.get_shape %0 -> !shape.shape
  %size = shape.get_extent %shape, %one : !shape.shape, index -> !shape.size
  %five = shape.size_to_index %size : !shape.size
  %1 = "tfr.cast"(%u) : (tensor<?xf32>) -> !tfr.tensor
  %unknown = tfr.get_shape %1 -> !shape.shape
  %element = tfr.get_element_type %1 -> !tfr.attr
  return %five, %unknown, %element : index, !shape.shape, !tfr.attr
}

func.func @constants() -> !tfr.tensor_list {
  %array = tfr.constant [7 : i32, 8 : i32] -> !tfr.attr
  %vector = arith.constant dense<[7, 8]> : vector<2xi32>
  %mixed = tfr.constant [7 : i32, 8] -> !tfr.attr
  %text = tfr.constant "seven" -> !tfr.attr
  %0 = "tfr.constant_tensor"(%array) : (!tfr.attr) -> !tfr.tensor
  %1 = "tfr.constant_tensor"(%vector) : (vector<2xi32>) -> !tfr.tensor
  %2 = "tfr.constant_tensor"(%mixed) : (!tfr.attr) -> !tfr.tensor
  %3 = "tfr.constant_tensor"(%text) : (!tfr.attr) -> !tfr.tensor
  %all = "tfr.build_list"(%0, %1, %2, %3) : (!tfr.tensor, !tfr.tensor, !tfr.tensor, !tfr.tensor) -> !tfr.tensor_list
  return %all : !tfr.tensor_list
}

func.func @quantization(%x: tensor<!quant.uniform<i8:f32, 0.5:3>>, %w: tensor<2x!quant.uniform<i8:f32:0, {2.0, 4.0}>>, %open: !tfr.tensor)
    -> (!tfr.tensor, !tfr.tensor, !tfr.tensor) {
  %0 = "tfr.cast"(%x) : (tensor<!quant.uniform<i8:f32, 0.5:3>>) -> !tfr.tensor
  %1 = "tfr.cast"(%w) : (tensor<2x!quant.uniform<i8:f32:0, {2.0, 4.0}>>) -> !tfr.tensor
  %x_scale, %x_zp = tfr.quant_qparam(%0) : (!tfr.tensor) -> (!tfr.tensor, !tfr.tensor)
  %w_scale, %w_zp = tfr.quant_qparam(%1) : (!tfr.tensor) -> (!tfr.tensor, !tfr.tensor)
  %scales = "tfr.build_list"(%x_scale, %w_scale) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor_list
  %out_scale = arith.constant 0.25 : f32
  %factor = tfr.quant_scale_factor(%out_scale, %scales) : (f32, !tfr.tensor_list) -> !tfr.tensor
  %raw = tfr.quant_raw_data(%0) : (!tfr.tensor) -> !tfr.tensor
  %zp = arith.constant 9 : i64
  %y = tfr.quant_rescale(%raw, %factor, %zp) : (!tfr.tensor, !tfr.tensor, i64) -> !tfr.tensor
  %stays = tfr.quant_raw_data(%open) : (!tfr.tensor) -> !tfr.tensor
  return %y, %x_zp, %stays : !tfr.tensor, !tfr.tensor, !tfr.tensor
}
