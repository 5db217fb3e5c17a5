// The forms that the examples in the spec do not show.
func.func @forms(%i: index, %j: index) {
  %bb = index.bool.constant true
  %b2 = index.bool.constant {a} false
  %cc = index.cmp eq(%i, %j) {a}
  return
}
