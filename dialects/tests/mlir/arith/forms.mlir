// The forms of each family of ops, with every flag and predicate.
func.func @constants() {
  %a = arith.constant 1 : i1
  %b = arith.constant false
  %c = arith.constant 255 : i8
  %d = arith.constant -3 : index
  %e = arith.constant -3 : index
  %f = arith.constant {note} 5
  %g = arith.constant -170141183460469231731687303715884105728 : i128
  %h = arith.constant 0.5 : bf16
  %i = arith.constant dense<7> : vector<[4]xi32>
  %j = arith.constant sparse<[[1]], [2]> : tensor<4xui8>
  return
}
func.func @integers(%a: i32, %v: vector<[2]x3xindex>, %t: tensor<*xi7>) {
  %0 = arith.addi %a, %a overflow<none> : i32
  %1 = arith.subi %v, %v overflow<nuw> : vector<[2]x3xindex>
  %2 = arith.muli %t, %t overflow<nuw, nsw> {note} : tensor<*xi7>
  %3 = arith.shli %a, %a overflow<nsw> : i32
  %4 = arith.divsi %a, %a exact : i32
  %5 = arith.shrui %a, %a exact {note} : i32
  %6 = arith.xori %a, %a {note} : i32
  %7:2 = arith.addui_extended %t, %t : tensor<*xi7>, tensor<*xi1>
  %8:2 = arith.mulsi_extended %a, %a {note} : i32
  return
}
func.func @floats(%a: f32, %v: vector<f16>) {
  %0 = arith.addf %a, %a fastmath<none> : f32
  %1 = arith.subf %v, %v fastmath<afn, reassoc> {note} : vector<f16>
  %2 = arith.mulf %a, %a fastmath<reassoc,nnan,ninf,nsz,arcp,contract,afn> : f32
  %3 = arith.divf %a, %a fastmath<nnan,ninf,nsz,arcp,contract> : f32
  %4 = arith.negf %a fastmath<fast> : f32
  return
}
func.func @choices(%c: i1, %a: i32, %f: tensor<2xf32>, %g: (i32) -> i32) {
  %0 = arith.cmpi "sge", %a, %a {note} : i32
  %1 = arith.cmpf true, %f, %f fastmath<nnan> : tensor<2xf32>
  %2 = arith.select %c, %f, %f : tensor<2xf32>
  %3 = arith.select %1, %f, %f {note} : tensor<2xi1>, tensor<2xf32>
  %4 = arith.select %c, %a, %a : i1, i32
  %5 = arith.select %c, %g, %g : (i32) -> i32
  return
}
func.func @predicates(%a: i32, %f: f32) {
  %eq = "arith.cmpi"(%a, %a) <{predicate = 0}> : (i32, i32) -> i1
  %ne = "arith.cmpi"(%a, %a) <{predicate = 1}> : (i32, i32) -> i1
  %slt = "arith.cmpi"(%a, %a) <{predicate = 2}> : (i32, i32) -> i1
  %sle = "arith.cmpi"(%a, %a) <{predicate = 3}> : (i32, i32) -> i1
  %sgt = "arith.cmpi"(%a, %a) <{predicate = 4}> : (i32, i32) -> i1
  %sge = "arith.cmpi"(%a, %a) <{predicate = 5}> : (i32, i32) -> i1
  %ult = "arith.cmpi"(%a, %a) <{predicate = 6}> : (i32, i32) -> i1
  %ule = "arith.cmpi"(%a, %a) <{predicate = 7}> : (i32, i32) -> i1
  %ugt = "arith.cmpi"(%a, %a) <{predicate = 8}> : (i32, i32) -> i1
  %uge = "arith.cmpi"(%a, %a) <{predicate = 9}> : (i32, i32) -> i1
  %f_false = "arith.cmpf"(%f, %f) <{predicate = 0}> : (f32, f32) -> i1
  %f_oeq = "arith.cmpf"(%f, %f) <{predicate = 1}> : (f32, f32) -> i1
  %f_ogt = "arith.cmpf"(%f, %f) <{predicate = 2}> : (f32, f32) -> i1
  %f_oge = "arith.cmpf"(%f, %f) <{predicate = 3}> : (f32, f32) -> i1
  %f_olt = "arith.cmpf"(%f, %f) <{predicate = 4}> : (f32, f32) -> i1
  %f_ole = "arith.cmpf"(%f, %f) <{predicate = 5}> : (f32, f32) -> i1
  %f_one = "arith.cmpf"(%f, %f) <{predicate = 6}> : (f32, f32) -> i1
  %f_ord = "arith.cmpf"(%f, %f) <{predicate = 7}> : (f32, f32) -> i1
  %f_ueq = "arith.cmpf"(%f, %f) <{predicate = 8}> : (f32, f32) -> i1
  %f_ugt = "arith.cmpf"(%f, %f) <{predicate = 9}> : (f32, f32) -> i1
  %f_uge = "arith.cmpf"(%f, %f) <{predicate = 10}> : (f32, f32) -> i1
  %f_ult = "arith.cmpf"(%f, %f) <{predicate = 11}> : (f32, f32) -> i1
  %f_ule = "arith.cmpf"(%f, %f) <{predicate = 12}> : (f32, f32) -> i1
  %f_une = "arith.cmpf"(%f, %f) <{predicate = 13}> : (f32, f32) -> i1
  %f_uno = "arith.cmpf"(%f, %f) <{predicate = 14}> : (f32, f32) -> i1
  %f_true = "arith.cmpf"(%f, %f) <{predicate = 15}> : (f32, f32) -> i1
  return
}
func.func @casts(%a: i32, %f: f32, %m: memref<2xi32>, %s: f8E8M0FNU) {
  %0 = arith.trunci %a overflow<nsw, nuw> : i32 to i1
  %1 = arith.extf %f fastmath<none> : f32 to f64
  %2 = arith.truncf %f : f32 to bf16
  %3 = "arith.truncf"(%f) <{roundingmode = 0 : i32}> : (f32) -> f16
  %4 = "arith.truncf"(%f) <{roundingmode = 1 : i32}> : (f32) -> f16
  %5 = "arith.truncf"(%f) <{roundingmode = 2 : i32}> : (f32) -> f16
  %6 = "arith.truncf"(%f) <{roundingmode = 3 : i32}> : (f32) -> f16
  %7 = arith.truncf %f to_nearest_away fastmath<nsz> {note} : f32 to f16
  %8 = arith.index_cast %m : memref<2xi32> to memref<?xindex>
  %9 = arith.bitcast %m {note} : memref<2xi32> to memref<2xf32>
  %10 = arith.scaling_extf %f, %s fastmath<fast> : f32, f8E8M0FNU to f64
  %11 = arith.scaling_truncf %f, %s downward fastmath<nnan> : f32, f8E8M0FNU to f16
  return
}
