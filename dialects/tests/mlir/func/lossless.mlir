// The custom form cannot say these, so they print in generic form.
"func.func"() <{arg_attrs = [{}], function_type = (i32) -> (), sym_name = "empty_dictionaries", sym_visibility = "private"}> ({
}) : () -> ()
"func.func"() <{function_type = () -> (), res_attrs = [], sym_name = "empty_list", sym_visibility = "private"}> ({
}) : () -> ()
