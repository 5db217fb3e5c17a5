// flags: --canonicalize
// Identities, and constants that must stay. Each function's comment says what its uses become.

// All are %x.
func.func @integer_operand(%x: i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %ones = arith.constant -1 : i8
  %least = arith.constant -128 : i8
  %greatest = arith.constant 127 : i8
  %0 = arith.addi %zero, %x : i8
  %1 = arith.subi %x, %zero : i8
  %2 = arith.muli %one, %x : i8
  %3 = arith.divsi %x, %one : i8
  %4 = arith.divui %x, %one : i8
  %5 = arith.ceildivsi %x, %one : i8
  %6 = arith.ceildivui %x, %one : i8
  %7 = arith.floordivsi %x, %one : i8
  %8 = arith.andi %x, %ones : i8
  %9 = arith.ori %x, %zero : i8
  %10 = arith.xori %x, %zero : i8
  %11 = arith.shli %x, %zero : i8
  %12 = arith.shrsi %x, %zero : i8
  %13 = arith.shrui %x, %zero : i8
  %14 = arith.maxui %x, %zero : i8
  %15 = arith.minui %x, %ones : i8
  %16 = arith.maxsi %x, %least : i8
  %17 = arith.minsi %x, %greatest : i8
  %18 = arith.andi %x, %x : i8
  %19 = arith.ori %x, %x : i8
  %20 = arith.maxsi %x, %x : i8
  %21 = arith.maxui %x, %x : i8
  %22 = arith.minsi %x, %x : i8
  %23 = arith.minui %x, %x : i8
  "tf.Use"(%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, %22, %23)
      : (i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8) -> ()
  return
}

// Seven are zero, two are all ones, then the greatest and the least.
func.func @integer_constant(%x: vector<2xi8>) {
  %zero = arith.constant dense<0> : vector<2xi8>
  %one = arith.constant dense<1> : vector<2xi8>
  %ones = arith.constant dense<-1> : vector<2xi8>
  %least = arith.constant dense<-128> : vector<2xi8>
  %greatest = arith.constant dense<127> : vector<2xi8>
  %0 = arith.subi %x, %x : vector<2xi8>
  %1 = arith.xori %x, %x : vector<2xi8>
  %2 = arith.muli %x, %zero : vector<2xi8>
  %3 = arith.andi %zero, %x : vector<2xi8>
  %4 = arith.minui %x, %zero : vector<2xi8>
  %5 = arith.remsi %x, %one : vector<2xi8>
  %6 = arith.remui %x, %one : vector<2xi8>
  %7 = arith.ori %x, %ones : vector<2xi8>
  %8 = arith.maxui %x, %ones : vector<2xi8>
  %9 = arith.maxsi %x, %greatest : vector<2xi8>
  %10 = arith.minsi %x, %least : vector<2xi8>
  "tf.Use"(%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10)
      : (vector<2xi8>, vector<2xi8>, vector<2xi8>, vector<2xi8>, vector<2xi8>, vector<2xi8>, vector<2xi8>, vector<2xi8>, vector<2xi8>, vector<2xi8>, vector<2xi8>) -> ()
  return
}

// All are %x.
func.func @float_operand(%x: f32) {
  %zero = arith.constant 0.0 : f32
  %minus_zero = arith.constant -0.0 : f32
  %one = arith.constant 1.0 : f32
  %infinity = arith.constant 0x7F800000 : f32
  %minus_infinity = arith.constant 0xFF800000 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %negated = arith.negf %x : f32
  %0 = arith.addf %x, %minus_zero : f32
  %1 = arith.subf %x, %zero : f32
  %2 = arith.mulf %one, %x : f32
  %3 = arith.divf %x, %one : f32
  %4 = arith.maximumf %x, %minus_infinity : f32
  %5 = arith.minimumf %x, %infinity : f32
  %6 = arith.maxnumf %x, %nan : f32
  %7 = arith.minnumf %nan, %x : f32
  %8 = arith.maximumf %x, %x : f32
  %9 = arith.minimumf %x, %x : f32
  %10 = arith.maxnumf %x, %x : f32
  %11 = arith.minnumf %x, %x : f32
  %12 = arith.negf %negated : f32
  "tf.Use"(%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12)
      : (f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32, f32) -> ()
  return
}

// None folds: each is wrong for -0 or for a NaN.
func.func @float_lookalikes(%x: f32) {
  %zero = arith.constant 0.0 : f32
  %0 = arith.addf %x, %zero : f32
  %1 = arith.mulf %x, %zero : f32
  %2 = arith.subf %x, %x : f32
  "tf.Use"(%0, %1, %2)
      : (f32, f32, f32) -> ()
  return
}

// %x and false, two zeros, %x and zero, and a product that stays.
func.func @extended(%x: i8) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %0:2 = arith.addui_extended %x, %zero : i8, i1
  %1:2 = arith.mulsi_extended %x, %zero : i8
  %2:2 = arith.mului_extended %one, %x : i8
  %3:2 = arith.mulsi_extended %x, %one : i8
  "tf.Use"(%0#0, %0#1, %1#0, %1#1, %2#0, %2#1, %3#0, %3#1) : (i8, i1, i8, i8, i8, i8, i8, i8) -> ()
  return
}

// true, false, %x, %x, %y, %c.
func.func @choices(%c: i1, %x: i8, %y: i8) {
  %true = arith.cmpi sle, %x, %x : i8
  %false = arith.cmpi ugt, %x, %x : i8
  %0 = arith.select %c, %x, %x : i8
  %1 = arith.select %true, %x, %y : i8
  %2 = arith.select %false, %x, %y : i8
  %3 = arith.select %c, %true, %false : i1
  "tf.Use"(%true, %false, %0, %1, %2, %3) : (i1, i1, i8, i8, i8, i1) -> ()
  return
}

// %x three times, then %f twice.
func.func @casts_undone(%x: i8, %f: f16) {
  %signed = arith.extsi %x : i8 to i32
  %unsigned = arith.extui %x : i8 to i32
  %wide = arith.extf %f : f16 to f32
  %bits = arith.bitcast %f : f16 to i16
  %0 = arith.trunci %signed : i32 to i8
  %1 = arith.trunci %unsigned : i32 to i8
  %2 = arith.bitcast %x : i8 to i8
  %3 = arith.truncf %wide : f32 to f16
  %4 = arith.bitcast %bits : i16 to f16
  "tf.Use"(%0, %1, %2, %3, %4) : (i8, i8, i8, f16, f16) -> ()
  return
}

// A splat is computed once however large it is, and widths go past 128 bits.
func.func @sizes() -> (tensor<1000000x1000000xi32>, i200, tensor<0xf32>, f128) {
  %splat = arith.constant dense<3> : tensor<1000000x1000000xi32>
  %big = arith.constant 1000000000000000000000000000 : i200
  %none = arith.constant dense<> : tensor<0xf32>
  %one = arith.constant 1.0 : f128
  %three = arith.constant 3.0 : f128
  %0 = arith.muli %splat, %splat : tensor<1000000x1000000xi32>
  %1 = arith.muli %big, %big : i200
  %2 = arith.addf %none, %none : tensor<0xf32>
  %3 = arith.divf %one, %three : f128
  return %0, %1, %2, %3 : tensor<1000000x1000000xi32>, i200, tensor<0xf32>, f128
}

// None folds: no constant has a dynamic shape, and %x is not of the result's type.
func.func @shapes(%x: tensor<?xi8>) -> (tensor<?xi8>, tensor<?xi8>) {
  %zero = arith.constant dense<0> : tensor<2xi8>
  %0 = arith.subi %x, %x : tensor<?xi8>
  %1 = "arith.muli"(%x, %zero) : (tensor<?xi8>, tensor<2xi8>) -> tensor<?xi8>
  return %0, %1 : tensor<?xi8>, tensor<?xi8>
}

// None folds: each result is undefined, or its format cannot hold it.
func.func @undefined_floats() -> (f32, f32, i1, f4E2M1FN, f8E8M0FNU) {
  %zero = arith.constant 0.0 : f32
  %one = arith.constant 1.0 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %finite = arith.constant 0.0 : f4E2M1FN
  %scale = arith.constant 2.0 : f8E8M0FNU
  %0 = arith.divf %zero, %zero fastmath<nnan> : f32
  %1 = arith.divf %one, %zero fastmath<ninf> : f32
  %2 = arith.cmpf olt, %one, %nan fastmath<fast> : f32
  %3 = arith.divf %finite, %finite : f4E2M1FN
  %4 = arith.negf %scale : f8E8M0FNU
  return %0, %1, %2, %3, %4 : f32, f32, i1, f4E2M1FN, f8E8M0FNU
}
