// The custom forms have no place for these keys, so the ops print in generic form.
tfr.func @keys(%t: !tfr.tensor<T>, %l: !tfr.tensor_list<T>) attributes {T} {
  %shape = "tfr.get_shape"(%t) : (!tfr.tensor<T>) -> !shape.shape
  %type = "tfr.get_element_type"(%t) : (!tfr.tensor<T>) -> !tfr.attr
  %length = "tfr.get_length"(%l) : (!tfr.tensor_list<T>) -> index
  tfr.return
}
"tfr.func"() <{arg_attrs = [{}], function_type = (!tfr.tensor) -> (), sym_name = "empty_dictionaries"}> ({
}) : () -> ()
