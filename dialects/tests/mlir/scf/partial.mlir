// flags: --allow-unregistered-dialect
// The ops that the spec lacks pass in generic form, and may hold a yield.
func.func @region(%x: f32) -> f32 {
  %r = "scf.execute_region"() ({
    scf.yield %x : f32
  }) : () -> f32
  return %r : f32
}
