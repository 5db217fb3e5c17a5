// The forms that the examples in the spec do not show.
func.func @forms(%i: index, %j: index, %x: f32, %d: memref<?x?xf32>, %mv: memref<?x?xvector<4xf32>>, %T: tensor<?xf32>, %v: vector<4xf32>, %k: vector<4xi1>, %I: vector<4xi32>) {
  %c3 = arith.constant 3 : index
  %vs = vector.vscale
  %nn = arith.muli %c3, %vs : index
  %n2 = arith.muli %vs, %c3 : index
  %op = vector.outerproduct %v, %x, %v {kind = #vector.kind<mul>, a} : vector<4xf32>, f32
  %op1 = vector.outerproduct %v, %x, %v : vector<4xf32>, f32
  %op2 = vector.outerproduct %v, %v {kind = #vector.kind<mul>, a}: vector<4xf32>, vector<4xf32>
  %op3 = "vector.outerproduct"(%v, %v) : (vector<4xf32>, vector<4xf32>) -> vector<4x4xf32>
  vector.print str "a"
  vector.print punctuation <comma>
  vector.print %x : f32 punctuation <no_punctuation> {a}
  %ct = vector.contract {indexing_maps = [affine_map<(i)->(i)>,affine_map<(i)->(i)>,affine_map<(i)->()>], iterator_types = ["reduction"], b} %v, %v, %x {a} : vector<4xf32>, vector<4xf32> into f32
  %mk = vector.mask %k { vector.transfer_read %d[%i,%j], %x {in_bounds=[false], a}: memref<?x?xf32>, vector<4xf32> } {a} : vector<4xi1> -> vector<4xf32>
  vector.mask %k { } : vector<4xi1>
  %mk2 = vector.mask %k { %in = vector.reduction <add>, %v : vector<4xf32> into f32 vector.yield %in : f32 } : vector<4xi1> -> f32
  %tv = vector.transfer_read %mv[%i,%j], %v : memref<?x?xvector<4xf32>>, vector<2x4xf32>
  %t0 = vector.transfer_read %d[%i,%j], %x : memref<?x?xf32>, vector<f32>
  %t1 = vector.transfer_read %d[%i,%j], %x, %k {permutation_map = affine_map<(a,b)->(0,a)>, in_bounds=[true,false]} : memref<?x?xf32>, vector<2x4xf32>
  %sc = vector.scatter %T[%i][%I], %k, %v : tensor<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<?xf32>
  %te:4 = vector.to_elements %v : vector<4xf32>
  return
}
