// The forms that the examples in the spec do not show.
func.func @forms(%i: index, %j: index, %x: f32, %d: memref<?x?xf32>, %tag: memref<1xi32>, %far: memref<?x?xf32, 1>) {
  affine.dma_start %d[%i,%j], %far[%i,symbol(%j)], %tag[0], %i, %i, %j : memref<?x?xf32>, memref<?x?xf32,1>, memref<1xi32>
  affine.dma_wait %tag[%i+1], %j : memref<1xi32>
  affine.prefetch %d[%j, %i], read, locality<3>, data {a} : memref<?x?xf32>
  %a = affine.apply affine_map<(d0)[s0]->(d0+s0)>(%i)[%j] {a}
  %al = affine.load %d[symbol(%i) + %i, symbol(%j)] {a} : memref<?x?xf32>
  %li = affine.linearize_index disjoint [%i,%j] by (2,3) {a} : index
  %li2 = affine.linearize_index [%i,%j] by (2,3) : index
  %r = affine.for %z = affine_map<()[s0]->(s0)>()[%i] to affine_map<(d0)->(d0)>(%j) step 2 iter_args(%y = %x) -> f32 { affine.yield %y : f32 } {a}
  affine.for %z = -3 to affine_map<(d0)->(4)>(%j) { }
  affine.for %z = max affine_map<(d0)->(d0)>(%j) to affine_map<()->(4)>() { }
  affine.if affine_set<(d0)[s0]:(d0>=0)>(%i)[%j] { } else { } {a}
  %pr:2 = affine.parallel (%u, %ww) = (max(%i, 0, symbol(%j)), %j) to (min(%j, %i), 10) step (1, 2) reduce ("addf", "maximumf") -> (f32, f32) { affine.yield %x, %x : f32, f32 } {a}
  %pr2 = affine.parallel (%u,%ww) = (%i,%i) to (%i+%j,symbol(%j)) reduce ("addf") -> f32 { affine.yield %x : f32 }
  return
}
