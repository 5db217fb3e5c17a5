// Text that a custom form refuses.
// expected-error @below {{expected}}
every.either 3

// -----

// expected-error @below {{`eager` clause can appear at most once}}
every.options eager eager

// -----

// expected-error @below {{expected one of [sync, async, not a word]; did you mean 'async'?}}
every.options mode asynk

// -----

// expected-error @below {{expected '{'}}
every.options attributes 3

// -----

// expected-error @below {{invalid kind of attribute specified}}
%0 = every.const unit

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{'box' must be}}
%0:2 = every.unbox %k : !base.token

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{has 1 operands, but 2 types for them}}
%0:2 = every.apply %k(%k) : (i32, i32) -> (i1, i1)

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{expects `$n >= 1`}}
every.split %k into 0 : i32

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{more than the limit of 65536 repeated types}}
every.split %k into 2000000000 : i32

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{expects as many operands here as 'n' says, but got 1}}
every.copies([%k] as %a: i32) {n = 2 : i32} {}

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{expects 'operandSegmentSizes' to be array<i32: 2, 0>}}
every.copies([%k, %k] as %a: i32) {n = 2 : i32, operandSegmentSizes = array<i32: 1, 1>} {}

// -----

// expected-error @below {{expects a single block region}}
every.scope { every.pick[^next] ^next: base.end }

// -----

// expected-error @below {{expects a base.end terminator}}
every.scope { every.pick[] }

// -----

// expected-error @below {{expected SSA identifier}}
every.routine @f(%a: i32, f32)

// -----

// expected-error @below {{expected non-empty function body}}
every.routine @f() {}

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{has a value in 'keys' that is out of range for 'i8'}}
every.scope { every.switch %s : i8 [default: ^b, 256: ^b] ^b: }

// -----

// expected-error @below {{requires the parameter 'high'}}
"t.op"() {a = #every.range<low = 1>} : () -> ()

// -----

// expected-error @below {{duplicate or unknown struct parameter name: low}}
"t.op"() {a = #every.range<low = 1, low = 1>} : () -> ()

// -----

// expected-error @below {{the range is empty}}
"t.op"() {a = #every.range<low = 2, high = 1>} : () -> ()

// -----

// expected-error @below {{pairs of hexadecimal digits}}
"t.op"() {a = #every.blob<"0xF"> : tensor<1xi8>} : () -> ()

// -----

// expected-error @below {{parameter 'type' of 'every.blob' must be}}
"t.op"() {a = #every.blob<"0xFF">} : () -> ()

// -----

// expected-error @below {{parameter 'second' of 'every.two' must be number}}
"t.op"() {a = !every.two<i1, index>} : () -> ()
