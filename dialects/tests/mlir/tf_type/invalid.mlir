// expected-error@+1 {{unknown tf_type type: resources}}
"tf.Op"() {a = !tf_type.resources} : () -> ()

// -----

// expected-error@+1 {{unexpected parameters for `!tf_type.string`}}
"tf.Op"() {a = !tf_type.string<i32>} : () -> ()

// -----

// expected-error@+1 {{expected non-function type}}
"tf.Op"() {a = !tf_type.resource<>} : () -> ()

// -----

// expected-error@+1 {{parameter 'subtypes' of 'tf_type.resource' must be list of tensor of integer, float, complex, tf_type or quant values, but got '[f32]'}}
"tf.Op"() {a = !tf_type.resource<f32>} : () -> ()

// -----

// expected-error@+1 {{parameter 'subtypes' of 'tf_type.variant' must be list of tensor of integer, float, complex, tf_type or quant values, but got '[tensor<index>]'}}
"tf.Op"() {a = !tf_type.variant<tensor<index>>} : () -> ()

// -----

// expected-error@+1 {{failed to verify 'elementType': VectorElementTypeInterface instance}}
"tf.Op"() {a = vector<2x!tf_type.string>} : () -> ()

// -----

// expected-error@+1 {{unknown attribute `shapes` in dialect `tf_type`}}
"tf.Op"() {a = #tf_type.shapes<1>} : () -> ()

// -----

// expected-error@+1 {{expected decimal integer value}}
"tf.Op"() {a = #tf_type.shape<2xf32>} : () -> ()

// -----

// expected-error@+1 {{expected '>'}}
"tf.Op"() {a = #tf_type.shape<*x2>} : () -> ()

// -----

// expected-error@+1 {{parameter 'name' of 'tf_type.func' must be symbol reference attribute, but got '"f"'}}
"tf.Op"() {a = #tf_type.func<"f", {}>} : () -> ()

// -----

// expected-error@+1 {{parameter 'attrs' of 'tf_type.func' must be dictionary of named attribute values, but got '[]'}}
"tf.Op"() {a = #tf_type.func<@f, []>} : () -> ()

// -----

// expected-error@+1 {{expected string}}
"tf.Op"() {a = #tf_type.placeholder<T>} : () -> ()

// -----

// expected-error@+1 {{expected 'producer'}}
"tf.Op"() {a = #tf_type.version<min_consumer = 1, producer = 2>} : () -> ()

// -----

// expected-error@+1 {{'tf_type.gpu_device_metadata' requires the parameter 'cc_minor'}}
"tf.Op"() {a = #tf_type.gpu_device_metadata<cc_major = 7>} : () -> ()

// -----

// expected-error@+1 {{expected one of [unset, var, any, product}}
"tf.Op"() {a = #tf_type.full_type<tensr>} : () -> ()

// -----

// expected-error@+1 {{expected a string of `0x` and pairs of hexadecimal digits}}
"tf.Op"() {a = #tf_type<tensor_proto : "0AFF"> : tensor<2xi32>} : () -> ()

// -----

// expected-error@+1 {{parameter 'ty' of 'tf_type.tensor_proto' must be shaped of any type values, but got 'i32'}}
"tf.Op"() {a = #tf_type<tensor_proto : "0x0AFF"> : i32} : () -> ()

// -----

// expected-error@+1 {{parameter 'ty' of 'tf_type.tensor_proto' must be shaped of any type values, but got 'none'}}
"tf.Op"() {a = #tf_type<tensor_proto : "0x0AFF">} : () -> ()
