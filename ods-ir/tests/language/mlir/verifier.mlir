// What a spec asks of an op, in the order in which it is checked.
%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{requires zero regions}}
"every.negate"(%k) ({}) : (i32) -> ()

// -----

// expected-error @below {{requires one region}}
"every.scope"() : () -> ()

// -----

// expected-error @below {{expected 1 or more regions}}
"every.cases"() : () -> ()

// -----

// expected-error @below {{requires one result}}
"every.negate"() : () -> ()

// -----

// expected-error @below {{expected 2 results}}
"every.unbox"() : () -> i32

// -----

// expected-error @below {{requires a single operand}}
"every.negate"() : () -> i32

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{expected 2 operands, but found 1}}
"every.add"(%k) : (i32) -> i32

// -----

// expected-error @below {{expected 1 or more operands, but found 0}}
"every.apply"() : () -> ()

// -----

// expected-error @below {{requires at least 1 successors but found 0}}
"every.switch"() : () -> ()

// -----

// expected-error @below {{expects parent op to be one of 'every.library, builtin.module'}}
every.scope { every.routine @f() }

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{operand count (1) does not match with the total size (0) specified in attribute 'operandSegmentSizes'}}
"every.flat"(%k) : (i32) -> ()

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{'operandSegmentSizes' attribute cannot have negative elements}}
"every.flat"(%k) <{operandSegmentSizes = array<i32: 2, -1>}> : (i32) -> ()

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{operand group starting at #0 requires 0 or 1 element, but found 2}}
"every.options"(%k, %k) <{operandSegmentSizes = array<i32: 0, 2>}> : (i32, i32) -> ()

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{groups count (1) does not match with the total size (2) specified in attribute 'groups_segments'}}
"every.groups"(%k) <{groups_segments = array<i32: 2>}> : (i32) -> ()

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{requires its variadic operands to be equally many}}
"every.zip"(%k, %x, %x) : (i32, f32, f32) -> ()

// -----

// expected-error @below {{requires attribute 'access'}}
"every.values"() : () -> ()

// -----

// expected-error @below {{attribute 'even' failed to satisfy constraint: even number}}
every.options attributes {even = 3 : i32}

// -----

// expected-error @below {{64-bit signless integer attribute whose minimum value is 1}}
every.options attributes {tries = 0}

// -----

// expected-error @below {{attribute 'mode' failed to satisfy constraint: a mode}}
every.options attributes {mode = 2 : i32}

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{operand #0 must be integer of at most 16 bits, but got 'i32'}}
%0 = every.widen %k : (i32) -> i64

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{operand #1 must be variadic of 32-bit float, but got 'i32'}}
"every.zip"(%k, %k) : (i32, i32) -> ()

// -----

// expected-error @below {{result #0 must be anything but an index, but got 'index'}}
%0 = every.const 1 : index

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{failed to verify that all of {input, output} have same type}}
%0 = "every.negate"(%k) : (i32) -> f32

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{failed to verify that the result has the operands' shape}}
%0 = "every.less"(%v, %v) : (vector<4xi8>, vector<4xi8>) -> i1

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{failed to verify that the width grows}}
%0 = every.widen %s : (i8) -> i9

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{shrinks the width}}
// expected-error @below {{failed to verify that the width grows}}
%0 = every.widen %s : (i8) -> i4

// -----

// expected-error @below {{region #0 ('body') failed to verify constraint: region with 1 blocks}}
"every.scope"() ({}) : () -> ()

// -----

// expected-error @below {{region should have no arguments}}
"every.scope"() ({ ^bb0(%a: i1): base.end }) : () -> ()

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{requires the same type for all operands and results}}
%0 = "every.add"(%k, %x) : (i32, f32) -> i32

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{must be checked}}
%0 = every.twice %k {unchecked} : i32

// -----

// expected-error @below {{arguments may only have dialect attributes}}
every.routine @f(i32 {plain})

// -----

// expected-error @below {{entry block must have 1 arguments to match function signature}}
every.routine @f(i32) { base.end }

// -----

// expected-error @below {{cannot call main}}
every.call @main

// -----

// expected-error @below {{expects regions to end with 'base.end', found 't.last'}}
// expected-note @below {{the absence of terminator implies 'base.end'}}
"every.scope"() ({ "t.last"() : () -> () }) : () -> ()

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{inferred type(s) 'i8' are incompatible with return type(s) of operation 'i1'}}
// expected-error @below {{failed to infer returned types}}
%0 = "every.first"(%v) : (vector<4xi8>) -> i1

// -----

%k, %x, %v, %s, %n = "t.values"() : () -> (i32, f32, vector<4xi8>, i8, index)
// expected-error @below {{needs a step and one argument for each init}}
"every.loop"(%n) ({ base.end }) : (index) -> ()

// -----

// expected-error @below {{calls nothing}}
every.call @missing
