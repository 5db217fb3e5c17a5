// flags: --allow-unregistered-dialect
// The ops and types that the spec lacks pass as they are.
func.func @others(%value: !shape.value_shape) -> !shape.witness {
  %shape = shape.shape_of %value : !shape.value_shape -> !shape.shape
  %witness = "shape.cstr_eq"(%shape, %shape) : (!shape.shape, !shape.shape) -> !shape.witness
  return %witness : !shape.witness
}
