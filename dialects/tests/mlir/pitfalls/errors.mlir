// A misspelt property is refused, and never dropped.
func.func @f(%a: i32) {
  // expected-error @+1 {{overflowFlag}}
  %r = "arith.addi"(%a, %a) <{overflowFlag = #arith.overflow<nsw>}> : (i32, i32) -> i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{overflowFlags}}
  %r = "arith.xori"(%a, %a) <{overflowFlags = #arith.overflow<nsw>}> : (i32, i32) -> i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{this operation does not support properties}}
  %r = "arith.xori"(%a, %a) <{}> : (i32, i32) -> i32
  return
}

// -----

// Nor is one of two values for the same property.
func.func @f(%a: i32) {
  // expected-error @+1 {{overflowFlags}}
  %r = arith.addi %a, %a overflow<nsw> {overflowFlags = #arith.overflow<nuw>} : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error @+1 {{predicate}}
  %r = "arith.cmpi"(%a, %a) <{predicate = 0}> {predicate = 1} : (i32, i32) -> i1
  return
}

// -----

// Nor are the high bits of a case.
func.func @f(%k: i8) {
  // expected-error @+1 {{out of range}}
  cf.switch %k : i8, [default: ^end, 256: ^end]
^end:
  return
}

// -----

// Segment sizes that are missing, too few, negative, huge or of another type.
func.func @f(%c: i1) {
  // expected-error @+1 {{'cf.cond_br' op operand count (1) does not match with the total size (0) specified in attribute 'operandSegmentSizes'}}
  "cf.cond_br"(%c)[^end, ^end] : (i1) -> ()
^end:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{operandSegmentSizes}}
  "cf.cond_br"(%c)[^end, ^end] <{operandSegmentSizes = array<i32: 1, 0>}> : (i1) -> ()
^end:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{'operandSegmentSizes' attribute cannot have negative elements}}
  "cf.cond_br"(%c)[^end, ^end] <{operandSegmentSizes = array<i32: 1, 1, -1>}> : (i1) -> ()
^end:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{operand count (1) does not match with the total size (4294967297)}}
  "cf.cond_br"(%c)[^end, ^end] <{operandSegmentSizes = array<i32: 3, 2147483647, 2147483647>}> : (i1) -> ()
^end:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{operandSegmentSizes}}
  "cf.cond_br"(%c)[^end, ^end] <{operandSegmentSizes = array<i64: 1, 0, 0>}> : (i1) -> ()
^end:
  return
}

// -----

// They add up, but leave out the one condition.
func.func @f(%c: i1) {
  // expected-error @+1 {{'cf.cond_br' op operand group starting at #0 requires}}
  "cf.cond_br"(%c)[^a, ^end] <{operandSegmentSizes = array<i32: 0, 1, 0>}> : (i1) -> ()
^a(%x: i1):
  return
^end:
  return
}

// -----

func.func @f(%k: i32) {
  // expected-error @+1 {{'cf.switch' op caseOperands count (0) does not match with the total size (1) specified in attribute 'case_operand_segments'}}
  "cf.switch"(%k)[^end, ^end] <{case_operand_segments = array<i32: 1>, case_values = dense<1> : vector<1xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^end:
  return
}

// -----

// There are fewer groups than destinations.
func.func @f(%k: i32) {
  // expected-error @+1 {{'cf.switch' op has operands for 1 successors, but 2 successors}}
  "cf.switch"(%k)[^end, ^end] <{case_operand_segments = array<i32>, case_values = dense<1> : vector<1xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^end:
  return
}

// -----

// Elements that a dense array cannot hold.
// expected-error @+1 {{index}}
"tf.Op"() {sizes = array<index: 8, 16>} : () -> ()

// -----

// expected-error @+1 {{multiple of 8}}
"tf.Op"() {sizes = array<i7: 1>} : () -> ()

// -----

// expected-error @+1 {{complex}}
"tf.Op"() {sizes = array<complex<f32>: 1.0>} : () -> ()

// -----

// The error is at the use of a value that only the op's own region defines.
func.func @f(%n: index) {
  %r = scf.for %i = %n to %n step %n
      // expected-error @+1 {{use of undeclared SSA value name}}
      iter_args(%a = %next) -> i32 {
    %next = arith.addi %a, %a : i32
    scf.yield %next : i32
  }
  return
}

// -----

func.func @f(%n: index) {
  scf.for %i = %n
      // expected-error @+1 {{use of undeclared SSA value name}}
      to %i step %n {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{use of undeclared SSA value name}}
  scf.while (%a = %a) : (i1) -> () {
    scf.condition(%a)
  } do {
    scf.yield
  }
  return
}

// -----

// A type where the form has none is refused, and the message says what belongs there.
func.func @f() {
  // expected-error @+1 {{expected '{' to begin a region}}
  tf_executor.graph : tensor<f32> {
    tf_executor.fetch
  }
  return
}
