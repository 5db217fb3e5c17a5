// flags: --lower-affine
func.func @expressions(%i: index, %n: index) -> (index, index, index) {
  %rounded = affine.apply affine_map<(i)[n] -> (i floordiv 4 + i ceildiv n + i mod 3)>(%i)[%n]
  %least = affine.min affine_map<(i) -> (i, 8)>(%i)
  %greatest = affine.max affine_map<(i) -> (i, 0)>(%i)
  return %rounded, %least, %greatest : index, index, index
}

func.func @positions(%i: index, %n: index) -> index {
  %at:3 = affine.delinearize_index %i into (%n, 4) : index, index, index
  %back = affine.linearize_index [%at#0, %at#2] by (7, %n) : index
  return %back : index
}

func.func @loops(%i: index, %n: index) -> index {
  %total = affine.for %k = max affine_map<(i) -> (i, 0)>(%i) to %n step 2 iter_args(%sum = %i) -> index {
    %added = affine.if affine_set<(k) : (k - 2 >= 0, k mod 3 == 0)>(%k) -> index {
      affine.yield %k : index
    } else {
      affine.yield %n : index
    }
    %next = arith.addi %sum, %added : index
    affine.yield %next : index
  } {note}
  return %total : index
}

func.func @parallel(%i: index, %n: index) -> index {
  %both:2 = affine.parallel (%a, %b) = (0, %i) to (min(3, symbol(%n)), 4) step (1, 2) reduce ("addi", "maxs") -> (i32, i32) {
    %x = arith.index_cast %b : index to i32
    affine.yield %x, %x : i32, i32
  }
  %once = affine.parallel () = () to () reduce ("muli") -> i32 {
    %sum = arith.addi %both#0, %both#1 : i32
    affine.yield %sum : i32
  }
  %result = arith.index_cast %once : i32 to index
  return %result : index
}

func.func @memory(%m: memref<8xf32>, %tag: memref<1xi32>, %i: index) {
  %x = affine.load %m[%i + 1] : memref<8xf32>
  affine.store %x, %m[%i] {note} : memref<8xf32>
  %v = affine.vector_load %m[%i] : memref<8xf32>, vector<2xf32>
  affine.vector_store %v, %m[%i] : memref<8xf32>, vector<2xf32>
  affine.prefetch %m[%i], write, locality<1>, data : memref<8xf32>
  affine.dma_start %m[1], %m[2], %tag[0], %i, %i, %i : memref<8xf32>, memref<8xf32>, memref<1xi32>
  affine.dma_wait %tag[0], %i : memref<1xi32>
  return
}
