// flags: --allow-unregistered-dialect
// Every form of every type and op.
tfr.func @keys(!tfr.tensor, !tfr.tensor<T>, !tfr.tensor<[T]>, !tfr.tensor<N, T>, !tfr.tensor_list<[N, T]>) attributes {N, T}
tfr.func private @any_order(!tfr.tensor_list<N>, !tfr.tensor, !tfr.tensor_list) -> (!tfr.tensor_list, !tfr.tensor<Uncounted>) attributes {N}
tfr.func @ops(%t: !tfr.tensor, %l: !tfr.tensor_list, %k: !tfr.tensor_list<T>, %f: f32 {tfr.default = 1.0 : f32, tfr.name = "f"}, %zp: i64 {tfr.name = "zp"})
    -> (!tfr.tensor, !tfr.tensor_list) attributes {T} {
  %symbol = tfr.constant @ops -> !tfr.attr
  %type = tfr.constant (i32) -> i32 {note} -> !tfr.attr
  %string = tfr.constant "SAME" -> !tfr.attr
  %array = tfr.constant [1, [f32]] -> !tfr.attr
  %element = tfr.get_element_type %t -> !tfr.attr
  %equal = tfr.equal %element, %type {note} -> i1
  %shape = tfr.get_shape %t -> !shape.shape
  %n = tfr.get_length %l -> index
  %first = tfr.get_element %k[%n] {note} : (!tfr.tensor_list<T>, index) -> !tfr.tensor
  %builtin = "tfr.cast"(%t) : (!tfr.tensor) -> tensor<2x!tf_type.string>
  %quantized = "tfr.cast"(%t) : (!tfr.tensor) -> tensor<*x!quant.uniform<i8:f32, 0.5>>
  %open = "tfr.constant_tensor"(%array) : (!tfr.attr) -> !tfr.tensor
  %scalar = "tfr.constant_tensor"(%f) : (f32) -> tensor<f32>
  %list = "tfr.build_list"(%t, %first) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor_list
  tfr.call @nothing() : () -> ()
  %outs:2 = tfr.call @anywhere(%t, %l, %string, %n) {arg_attrs = [{}]} : (!tfr.tensor, !tfr.tensor_list, !tfr.attr, index) -> (!tfr.tensor<T>, !tfr.tensor_list)
  %range:2 = tfr.quant_act_range(%string, %f, %zp) : (!tfr.attr, f32, i64) -> (!tfr.tensor, !tfr.tensor)
  %rescaled = tfr.quant_rescale(%t, %t, %zp) {note} : (!tfr.tensor, !tfr.tensor, i64) -> !tfr.tensor
  %raw = tfr.quant_raw_data(%k) : (!tfr.tensor_list<T>) -> !tfr.tensor_list<T>
  %parameters:2 = tfr.quant_qparam(%t) : (!tfr.tensor) -> (!tfr.tensor, !tfr.tensor)
  %factor = tfr.quant_scale_factor(%f, %list) : (f32, !tfr.tensor_list) -> !tfr.tensor
  tfr.return {note} %factor, %list : !tfr.tensor, !tfr.tensor_list
}
