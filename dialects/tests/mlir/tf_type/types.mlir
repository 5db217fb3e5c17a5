"tf.Plain"() {types = [!tf_type.string, !tf_type.control, !tf_type.tensor, !tf_type.qint8, !tf_type.qint16,
    !tf_type.qint32, !tf_type.quint8, !tf_type.quint16]} : () -> ()
"tf.Bare"() {types = [!tf_type.resource, !tf_type.variant]} : () -> ()
"tf.Subtypes"() {type = !tf_type.variant<tensor<2xf32>,tensor<*x!tf_type.string>, tensor<complex<f64>>>} : () -> ()
"tf.Nested"() {type = !tf_type.resource<tensor<?x!tf_type.variant<tensor<ui8>>>>} : () -> ()
"tf.Strings"() {value = dense<["a", "b"]> : tensor<2x!tf_type.string>} : () -> ()

// -----

// Each ref type may leave a frame as what it refers to.
func.func @refs() {
  %half = "tf.Variable"() : () -> tensor<!tf_type.halfref>
  %bfloat16 = "tf.Variable"() : () -> tensor<!tf_type.bfloat16ref>
  %f32 = "tf.Variable"() : () -> tensor<!tf_type.f32ref>
  %f64 = "tf.Variable"() : () -> tensor<!tf_type.f64ref>
  %bool = "tf.Variable"() : () -> tensor<!tf_type.boolref>
  %int4 = "tf.Variable"() : () -> tensor<!tf_type.int4ref>
  %int8 = "tf.Variable"() : () -> tensor<!tf_type.int8ref>
  %int16 = "tf.Variable"() : () -> tensor<!tf_type.int16ref>
  %int32 = "tf.Variable"() : () -> tensor<!tf_type.int32ref>
  %int64 = "tf.Variable"() : () -> tensor<!tf_type.int64ref>
  %uint4 = "tf.Variable"() : () -> tensor<!tf_type.uint4ref>
  %uint8 = "tf.Variable"() : () -> tensor<!tf_type.uint8ref>
  %uint16 = "tf.Variable"() : () -> tensor<!tf_type.uint16ref>
  %uint32 = "tf.Variable"() : () -> tensor<!tf_type.uint32ref>
  %uint64 = "tf.Variable"() : () -> tensor<!tf_type.uint64ref>
  %complex64 = "tf.Variable"() : () -> tensor<!tf_type.complex64ref>
  %complex128 = "tf.Variable"() : () -> tensor<!tf_type.complex128ref>
  %float8e4m3fn = "tf.Variable"() : () -> tensor<!tf_type.float8e4m3fnref>
  %float8e5m2 = "tf.Variable"() : () -> tensor<!tf_type.float8e5m2ref>
  %float8e4m3fnuz = "tf.Variable"() : () -> tensor<!tf_type.float8e4m3fnuzref>
  %float8e4m3b11fnuz = "tf.Variable"() : () -> tensor<!tf_type.float8e4m3b11fnuzref>
  %float8e5m2fnuz = "tf.Variable"() : () -> tensor<!tf_type.float8e5m2fnuzref>
  %string = "tf.Variable"() : () -> tensor<!tf_type.stringref>
  %qint8 = "tf.Variable"() : () -> tensor<!tf_type.qint8ref>
  %qint16 = "tf.Variable"() : () -> tensor<!tf_type.qint16ref>
  %qint32 = "tf.Variable"() : () -> tensor<!tf_type.qint32ref>
  %quint8 = "tf.Variable"() : () -> tensor<!tf_type.quint8ref>
  %quint16 = "tf.Variable"() : () -> tensor<!tf_type.quint16ref>
  %resource = "tf.Variable"() : () -> tensor<!tf_type.resourceref>
  %variant = "tf.Variable"() : () -> tensor<!tf_type.variantref>
  tf_executor.graph {
    %half_out:2 = "tf_executor.Exit"(%half) : (tensor<!tf_type.halfref>) -> (tensor<f16>, !tf_executor.control)
    %bfloat16_out:2 = "tf_executor.Exit"(%bfloat16) : (tensor<!tf_type.bfloat16ref>) -> (tensor<bf16>, !tf_executor.control)
    %f32_out:2 = "tf_executor.Exit"(%f32) : (tensor<!tf_type.f32ref>) -> (tensor<f32>, !tf_executor.control)
    %f64_out:2 = "tf_executor.Exit"(%f64) : (tensor<!tf_type.f64ref>) -> (tensor<f64>, !tf_executor.control)
    %bool_out:2 = "tf_executor.Exit"(%bool) : (tensor<!tf_type.boolref>) -> (tensor<i1>, !tf_executor.control)
    %int4_out:2 = "tf_executor.Exit"(%int4) : (tensor<!tf_type.int4ref>) -> (tensor<si4>, !tf_executor.control)
    %int8_out:2 = "tf_executor.Exit"(%int8) : (tensor<!tf_type.int8ref>) -> (tensor<i8>, !tf_executor.control)
    %int16_out:2 = "tf_executor.Exit"(%int16) : (tensor<!tf_type.int16ref>) -> (tensor<i16>, !tf_executor.control)
    %int32_out:2 = "tf_executor.Exit"(%int32) : (tensor<!tf_type.int32ref>) -> (tensor<i32>, !tf_executor.control)
    %int64_out:2 = "tf_executor.Exit"(%int64) : (tensor<!tf_type.int64ref>) -> (tensor<i64>, !tf_executor.control)
    %uint4_out:2 = "tf_executor.Exit"(%uint4) : (tensor<!tf_type.uint4ref>) -> (tensor<ui4>, !tf_executor.control)
    %uint8_out:2 = "tf_executor.Exit"(%uint8) : (tensor<!tf_type.uint8ref>) -> (tensor<ui8>, !tf_executor.control)
    %uint16_out:2 = "tf_executor.Exit"(%uint16) : (tensor<!tf_type.uint16ref>) -> (tensor<ui16>, !tf_executor.control)
    %uint32_out:2 = "tf_executor.Exit"(%uint32) : (tensor<!tf_type.uint32ref>) -> (tensor<ui32>, !tf_executor.control)
    %uint64_out:2 = "tf_executor.Exit"(%uint64) : (tensor<!tf_type.uint64ref>) -> (tensor<ui64>, !tf_executor.control)
    %complex64_out:2 = "tf_executor.Exit"(%complex64) : (tensor<!tf_type.complex64ref>) -> (tensor<complex<f32>>, !tf_executor.control)
    %complex128_out:2 = "tf_executor.Exit"(%complex128) : (tensor<!tf_type.complex128ref>) -> (tensor<complex<f64>>, !tf_executor.control)
    %float8e4m3fn_out:2 = "tf_executor.Exit"(%float8e4m3fn) : (tensor<!tf_type.float8e4m3fnref>) -> (tensor<f8E4M3FN>, !tf_executor.control)
    %float8e5m2_out:2 = "tf_executor.Exit"(%float8e5m2) : (tensor<!tf_type.float8e5m2ref>) -> (tensor<f8E5M2>, !tf_executor.control)
    %float8e4m3fnuz_out:2 = "tf_executor.Exit"(%float8e4m3fnuz) : (tensor<!tf_type.float8e4m3fnuzref>) -> (tensor<f8E4M3FNUZ>, !tf_executor.control)
    %float8e4m3b11fnuz_out:2 = "tf_executor.Exit"(%float8e4m3b11fnuz) : (tensor<!tf_type.float8e4m3b11fnuzref>) -> (tensor<f8E4M3B11FNUZ>, !tf_executor.control)
    %float8e5m2fnuz_out:2 = "tf_executor.Exit"(%float8e5m2fnuz) : (tensor<!tf_type.float8e5m2fnuzref>) -> (tensor<f8E5M2FNUZ>, !tf_executor.control)
    %string_out:2 = "tf_executor.Exit"(%string) : (tensor<!tf_type.stringref>) -> (tensor<!tf_type.string>, !tf_executor.control)
    %qint8_out:2 = "tf_executor.Exit"(%qint8) : (tensor<!tf_type.qint8ref>) -> (tensor<!tf_type.qint8>, !tf_executor.control)
    %qint16_out:2 = "tf_executor.Exit"(%qint16) : (tensor<!tf_type.qint16ref>) -> (tensor<!tf_type.qint16>, !tf_executor.control)
    %qint32_out:2 = "tf_executor.Exit"(%qint32) : (tensor<!tf_type.qint32ref>) -> (tensor<!tf_type.qint32>, !tf_executor.control)
    %quint8_out:2 = "tf_executor.Exit"(%quint8) : (tensor<!tf_type.quint8ref>) -> (tensor<!tf_type.quint8>, !tf_executor.control)
    %quint16_out:2 = "tf_executor.Exit"(%quint16) : (tensor<!tf_type.quint16ref>) -> (tensor<!tf_type.quint16>, !tf_executor.control)
    %resource_out:2 = "tf_executor.Exit"(%resource) : (tensor<!tf_type.resourceref>) -> (tensor<!tf_type.resource>, !tf_executor.control)
    %variant_out:2 = "tf_executor.Exit"(%variant) : (tensor<!tf_type.variantref>) -> (tensor<!tf_type.variant>, !tf_executor.control)
  }
  return
}
