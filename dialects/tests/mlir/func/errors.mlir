// expected-error @+1 {{'func.func' op symbol declaration cannot have public visibility}}
func.func @f()

// -----

// expected-error @+1 {{'func.func' op symbol declaration cannot have public visibility}}
func.func public @f()

// -----

// expected-error @+1 {{'func.func' op visibility expected to be one of ["public", "private", "nested"], but got "secret"}}
"func.func"() <{function_type = () -> (), sym_name = "f", sym_visibility = "secret"}> ({}) : () -> ()

// -----

func.func @outer() {
  // expected-error @+1 {{'func.func' op symbol's parent must have the SymbolTable trait}}
  func.func private @inner()
  return
}

// -----

// expected-error @+1 {{'func.func' op arguments may only have dialect attributes}}
func.func private @f(i32 {plain})

// -----

// expected-error @+1 {{'func.func' op results may only have dialect attributes}}
func.func private @f() -> (i32 {plain})

// -----

// expected-error @+1 {{'func.func' op entry block must have 1 arguments to match function signature}}
"func.func"() <{function_type = (i32) -> (), sym_name = "f"}> ({
  func.return
}) : () -> ()

// -----

// expected-error @+1 {{'func.return' op expects parent op 'func.func'}}
func.return

// -----

func.func @f(%x: i32) {
  // expected-error @+1 {{'func.return' op has 1 operands, but enclosing function (@f) returns 0}}
  return %x : i32
}

// -----

func.func @f(%x: i32) -> (i32, f32) {
  // expected-error @+1 {{type of return operand 1 ('i32') doesn't match function result type ('f32') in function @f}}
  return %x, %x : i32, i32
}

// -----

// expected-error @+1 {{'func.call' op 'missing' does not reference a valid function}}
func.call @missing() : () -> ()

// -----

module @library {
}
// expected-error @+1 {{'func.call' op 'library' does not reference a valid function}}
func.call @library() : () -> ()

// -----

func.func @f(%x: i32) {
  // expected-error @+1 {{'func.call' op incorrect number of operands for callee}}
  call @f() : () -> ()
  return
}

// -----

func.func private @g(f32)
func.func @f(%x: i32) {
  // expected-error @+1 {{'func.call' op operand type mismatch: expected operand type 'f32', but provided 'i32' for operand number 0}}
  call @g(%x) : (i32) -> ()
  return
}

// -----

func.func private @g() -> i32
// expected-error @+1 {{'func.call' op incorrect number of results for callee}}
func.call @g() : () -> ()

// -----

func.func private @g() -> (i32, i32)
// expected-error @+3 {{'func.call' op result type mismatch at index 1}}
// expected-note @+2 {{op result types: 'i32', 'f32'}}
// expected-note @+1 {{function result types: 'i32', 'i32'}}
%r:2 = func.call @g() : () -> (i32, f32)

// -----

func.func @f(%g: (i32) -> (), %x: f32) {
  // expected-error @+1 {{'func.call_indirect' op failed to verify that callee input types match argument types}}
  "func.call_indirect"(%g, %x) : ((i32) -> (), f32) -> ()
  return
}

// -----

func.func @f(%g: () -> i32) {
  // expected-error @+1 {{'func.call_indirect' op failed to verify that callee result types match result types}}
  "func.call_indirect"(%g) : (() -> i32) -> ()
  return
}

// -----

func.func @f(%g: i32) {
  // expected-error @+1 {{'func.call_indirect' op operand #0 must be function type, but got 'i32'}}
  "func.call_indirect"(%g) : (i32) -> ()
  return
}

// -----

// expected-error @+1 {{'func.constant' op reference to undefined function 'missing'}}
%f = func.constant @missing : () -> ()

// -----

func.func private @g(i32)
// expected-error @+1 {{'func.constant' op reference to function with mismatched type}}
%f = func.constant @g : () -> ()

// -----

// expected-error @+1 {{'func.func' op requires one region}}
"func.func"() <{function_type = () -> (), sym_name = "f"}> : () -> ()
