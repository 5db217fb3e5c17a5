// The forms that the examples in the spec do not show.
func.func @forms(%i: index, %j: index, %x: f32, %d: memref<?x?xf32>, %tag: memref<1xi32>, %far: memref<?x?xf32, 1>) {
  %q = memref.alloca_scope -> (f32) { memref.alloca_scope.return %x : f32 } {a}
  memref.alloca_scope { } {a}
  %g = memref.generic_atomic_rmw %d[%i, %j] : memref<?x?xf32> { ^bb0(%o: f32): memref.atomic_yield %o : f32 } {a}
  memref.prefetch %d[%i, %j], read, locality<3>, data : memref<?x?xf32>
  "memref.prefetch"(%d, %i, %j) <{isWrite=true, localityHint=1:i32, isDataCache=true}> {a} : (memref<?x?xf32>, index, index) -> ()
  memref.dma_start %d[%i,%j], %far[%i,%j], %i, %tag[%i], %i, %j : memref<?x?xf32>, memref<?x?xf32,1>, memref<1xi32>
  "memref.dma_start"(%tag,%i,%tag,%i,%i,%tag,%i) {a} : (memref<1xi32>,index,memref<1xi32>,index,index,memref<1xi32>,index) -> ()
  %dd:2 = memref.distinct_objects %d, %tag : memref<?x?xf32>, memref<1xi32>
  %tr = memref.transpose %d (a,b)->(b,a) {a} : memref<?x?xf32> to memref<?x?xf32, strided<[1,?]>>
  %l = memref.load %d[%i,%j] {nontemporal = false} : memref<?x?xf32>
  return
}
memref.global @a : memref<2xf32> = dense<1.0> {alignment = 4}
memref.global constant @b : memref<f32> = uninitialized
memref.global @c : memref<2xi32> = dense_resource<x>
memref.global @d : memref<2xi32> = sparse<[[0]],[1]>
