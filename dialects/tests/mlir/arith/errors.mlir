// expected-error @+1 {{'arith.constant' op integer return type must be signless}}
%r = arith.constant 1 : ui8

// -----

// expected-error @+1 {{'arith.constant' op value must be an integer, float, or elements attribute}}
%r = arith.constant "one" : i32

// -----

// expected-error @+1 {{'arith.constant' op intializing scalable vectors with elements attribute is not supported unless it's a vector splat}}
%r = arith.constant dense<[1, 2]> : vector<[2]xi32>

// -----

// expected-error @+1 {{'arith.constant' op failed to verify that all of {value, result} have same type}}
%r = "arith.constant"() <{value = 1 : i32}> : () -> i64

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{'arith.addi' op operand #0 must be signless-integer-like, but got 'f32'}}
  %r = arith.addi %a, %a : f32
  return
}

// -----

func.func @f(%a: memref<2xi32>) {
  // expected-error @+1 {{'arith.xori' op operand #0 must be signless-integer-like, but got 'memref<2xi32>'}}
  %r = arith.xori %a, %a : memref<2xi32>
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{'arith.negf' op operand #0 must be floating-point-like, but got 'i32'}}
  %r = arith.negf %a : i32
  return
}

// -----

func.func @f(%a: i32, %b: i64) {
  // expected-error @+1 {{'arith.subi' op requires the same type for all operands and results}}
  %r = "arith.subi"(%a, %b) : (i32, i64) -> i32
  return
}

// -----

func.func @f(%a: tensor<2xf32>, %b: vector<2xf32>) {
  // expected-error @+1 {{'arith.mulf' op all non-scalar operands/results must have the same shape and base type}}
  %r = "arith.mulf"(%a, %b) : (tensor<2xf32>, vector<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @f(%a: tensor<?xi32>) {
  // expected-error @+2 {{'arith.ori' op inferred type(s) 'tensor<?xi32>' are incompatible with return type(s) of operation 'tensor<2xi32>'}}
  // expected-error @+1 {{'arith.ori' op failed to infer returned types}}
  %r = "arith.ori"(%a, %a) : (tensor<?xi32>, tensor<?xi32>) -> tensor<2xi32>
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{'arith.addf' op attribute 'fastmath' failed to satisfy constraint: Floating point fast math flags}}
  %r = "arith.addf"(%a, %a) {fastmath = 1} : (f32, f32) -> f32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{'arith.cmpi' op requires attribute 'predicate'}}
  %r = "arith.cmpi"(%a, %a) : (i32, i32) -> i1
  return
}

// -----

func.func @f(%a: i32, %b: i64) {
  // expected-error @+1 {{'arith.cmpi' op requires all operands to have the same type}}
  %r = "arith.cmpi"(%a, %b) <{predicate = 0}> : (i32, i64) -> i1
  return
}

// -----

func.func @f(%a: vector<2xf32>) {
  // expected-error @+1 {{'arith.cmpf' op failed to verify that result type has i1 element type and same shape as operands}}
  %r = "arith.cmpf"(%a, %a) <{predicate = 1}> : (vector<2xf32>, vector<2xf32>) -> i1
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{'arith.mului_extended' op failed to verify that all of {lhs, rhs, low, high} have same type}}
  %r:2 = "arith.mului_extended"(%a, %a) : (i32, i32) -> (i32, i64)
  return
}

// -----

func.func @f(%a: vector<2xi32>) {
  // expected-error @+1 {{'arith.addui_extended' op if an operand is non-scalar, then all results must be non-scalar}}
  %r:2 = arith.addui_extended %a, %a : vector<2xi32>, i1
  return
}

// -----

func.func @f(%c: i1, %a: i32) {
  // expected-error @+1 {{'arith.select' op failed to verify that all of {true_value, false_value, result} have same type}}
  %r = "arith.select"(%c, %c, %a) : (i1, i1, i32) -> i32
  return
}

// -----

func.func @f(%c: vector<2xi1>, %a: i32) {
  // expected-error @+1 {{'arith.select' op failed to verify that condition is signless i1 or has matching shape}}
  %r = arith.select %c, %a, %a : vector<2xi1>, i32
  return
}

// -----

func.func @f(%c: tensor<2xi1>, %a: tensor<?xi32>) {
  // expected-error @+1 {{'arith.select' op failed to verify that condition is signless i1 or has matching shape}}
  %r = arith.select %c, %a, %a : tensor<2xi1>, tensor<?xi32>
  return
}

// -----

func.func @f(%c: tensor<2xi1>, %a: tensor<2xi32, "packed">) {
  // expected-error @+1 {{'arith.select' op expected condition type to have the same shape as the result type, expected 'tensor<2xi1, "packed">', but got 'tensor<2xi1>'}}
  %r = arith.select %c, %a, %a : tensor<2xi1>, tensor<2xi32, "packed">
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{'arith.extsi' op operand type 'i32' and result type 'i32' are cast incompatible}}
  %r = arith.extsi %a : i32 to i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{'arith.extui' op operand type 'i32' and result type 'i8' are cast incompatible}}
  %r = arith.extui %a : i32 to i8
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{'arith.trunci' op operand type 'i8' and result type 'i8' are cast incompatible}}
  %r = arith.trunci %a : i8 to i8
  return
}

// -----

func.func @f(%a: f16) {
  // expected-error @+1 {{'arith.extf' op operand type 'f16' and result type 'bf16' are cast incompatible}}
  %r = arith.extf %a : f16 to bf16
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error @+1 {{'arith.truncf' op operand type 'f32' and result type 'f64' are cast incompatible}}
  %r = arith.truncf %a : f32 to f64
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{'arith.bitcast' op operand type 'i32' and result type 'f16' are cast incompatible}}
  %r = arith.bitcast %a : i32 to f16
  return
}

// -----

func.func @f(%a: index) {
  // expected-error @+1 {{'arith.index_cast' op operand type 'index' and result type 'index' are cast incompatible}}
  %r = arith.index_cast %a : index to index
  return
}

// -----

func.func @f(%a: i8) {
  // expected-error @+1 {{'arith.index_castui' op operand type 'i8' and result type 'i32' are cast incompatible}}
  %r = arith.index_castui %a : i8 to i32
  return
}

// -----

func.func @f(%a: index) {
  // expected-error @+1 {{'arith.extsi' op operand #0 must be signless-fixed-width-integer-like, but got 'index'}}
  %r = arith.extsi %a : index to i128
  return
}

// -----

func.func @f(%a: index) {
  // expected-error @+1 {{'arith.bitcast' op operand #0 must be signless-integer-or-float-like or memref of signless-integer or float, but got 'index'}}
  %r = arith.bitcast %a : index to i64
  return
}

// -----

func.func @f(%a: index) {
  // expected-error @+1 {{'arith.index_cast' op result #0 must be signless-integer-like or memref of signless-integer, but got 'f32'}}
  %r = arith.index_cast %a : index to f32
  return
}

// -----

func.func @f(%a: vector<2xi32>) {
  // expected-error @+1 {{'arith.sitofp' op requires the same shape for all operands and results}}
  %r = arith.sitofp %a : vector<2xi32> to vector<3xf32>
  return
}

// -----

func.func @f(%a: tensor<?xf32>) {
  // expected-error @+1 {{'arith.fptoui' op failed to verify that input and output have the same tensor dimensions}}
  %r = arith.fptoui %a : tensor<?xf32> to tensor<2xi32>
  return
}

// -----

func.func @f(%a: tensor<*xi32>) {
  // expected-error @+1 {{'arith.uitofp' op failed to verify that input and output have the same tensor dimensions}}
  %r = arith.uitofp %a : tensor<*xi32> to tensor<*xf32>
  return
}

// -----

func.func @f(%a: f16) {
  // expected-error @+1 {{'arith.scaling_extf' op operand types 'f16', 'f16' and result type 'f16' are cast incompatible}}
  %r = arith.scaling_extf %a, %a : f16, f16 to f16
  return
}

// -----

func.func @f(%a: vector<2xf32>, %s: f32) {
  // expected-error @+1 {{'arith.scaling_truncf' op operand types 'vector<2xf32>', 'f32' and result type 'vector<3xf16>' are cast incompatible}}
  %r = arith.scaling_truncf %a, %s : vector<2xf32>, f32 to vector<3xf16>
  return
}
