// The forms that the examples in the spec do not show.
func.func @forms(%i: index, %j: index, %x: f32, %T: tensor<?xf32>) {
  scf.execute_region no_inline { scf.yield } {a}
  scf.execute_region { scf.yield }
  scf.index_switch %i {a} case 1 { scf.yield } case -2 { scf.yield } default { scf.yield }
  scf.index_switch %i default { }
  %sw = scf.index_switch %i {a} -> f32 case 1 { scf.yield %x : f32 } default { scf.yield %x : f32 }
  scf.forall (%u) in (%i) { } {a}
  scf.forall (%u) = (0) to (%i) step (1) { scf.forall.in_parallel { } {b} }
  scf.forall () in () { }
  %fo = scf.forall (%u) in (3) shared_outs(%o = %T) -> tensor<?xf32> { }
  scf.parallel (%u) = (%i) to (%j) step (%i) { } {a}
  %pa:2 = scf.parallel (%u) = (%i) to (%j) step (%i) init (%x, %x) -> (f32, f32) { scf.reduce(%x, %x : f32, f32) { ^bb0(%e: f32, %f: f32): scf.reduce.return %e : f32 }, { ^bb0(%e: f32, %f: f32): scf.reduce.return %e : f32 } {a} }
  return
}
