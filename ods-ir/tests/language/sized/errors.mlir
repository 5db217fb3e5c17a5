%a:2 = "t.values"() : () -> (i8, i4)
// expected-error @below {{failed to verify that the width of joined is N + M}}
%r = "sized.concat"(%a#0, %a#1) : (i8, i4) -> i13

// -----

%a:2 = "t.values"() : () -> (i8, i2)
// expected-error @below {{the high part is short}}
%r = sized.concat %a#0, %a#1 : i8, i2

// -----

%a:2 = "t.values"() : () -> (i16777215, i16777215)
// expected-error @below {{cannot make the type of 'joined': no integer has the width 33554430}}
%r = sized.concat %a#0, %a#1 : i16777215, i16777215

// -----

%a:2 = "t.values"() : () -> (i8, i8)
// expected-error @below {{8 / 0 is not a number of 64 bits}}
%r = sized.narrow %a#0 by 0 : i8

// -----

%a:2 = "t.values"() : () -> (i8, i8)
// expected-error @below {{failed to verify that width($input) % $by = 0}}
%r = sized.narrow %a#0 by 3 : i8

// -----

%a:2 = "t.values"() : () -> (i0, i8)
// expected-error @below {{parameter 'width' of 'sized.bus' must be}}
%r = sized.drive %a#0 : i0

// -----

%a:2 = "t.values"() : () -> (i8, i8)
// expected-error @below {{the width of value, parameter 0 of bus} are the same}}
%r = "sized.drive"(%a#0) : (i8) -> !sized.bus<9>

// -----

%a:2 = "t.values"() : () -> (tensor<2x3xf32>, tensor<2x3xf32>)
// expected-error @below {{the inner sizes agree}}
%r = sized.product %a#0, %a#1 : tensor<2x3xf32>, tensor<2x3xf32>

// -----

%a:2 = "t.values"() : () -> (tensor<2x3xf32>, tensor<3xf32>)
// expected-error @below {{the rank of input, the rank of like} are the same}}
%r = "sized.flatten"(%a#0, %a#1) : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<6xf32>

// -----

%a:2 = "t.values"() : () -> (tensor<2x3xf32>, i1)
// expected-error @below {{each dimension is named once, but got [1, 1] and [0, 1]}}
%r = sized.permute %a#0 [1, 1] : tensor<2x3xf32>

// -----

%a:2 = "t.values"() : () -> (tensor<2x3xf32>, i1)
// expected-error @below {{the result is permuted, but got 'tensor<?x3xf32>' and 'tensor<3x2xf32>'}}
%r = sized.permute %a#0 [1, 0] : tensor<2x3xf32> to tensor<?x3xf32>

// -----

%a:2 = "t.values"() : () -> (tensor<2x3xf32>, i1)
// expected-error @below {{no axis is kept twice}}
%r = "sized.keep"(%a#0) <{axes = #sized.axes<kept = [1, 1]>}> : (tensor<2x3xf32>) -> tensor<3x3x2xf32>

// -----

%a:2 = "t.values"() : () -> (tensor<2x3xf32>, i1)
// expected-error @below {{steps are positive, but got [1, -9223372036854775808] and 0}}
%r = "sized.keep"(%a#0) <{axes = #sized.axes<kept = [0, 1]>, steps = array<i64: 1, -9223372036854775808>}> : (tensor<2x3xf32>) -> tensor<?x?x?xf32>

// -----

%a:2 = "t.values"() : () -> (tensor<2x3xf32>, i1)
// expected-error @below {{the other sizes add up}}
%r = "sized.keep"(%a#0) <{axes = #sized.axes<kept = [2]>}> : (tensor<2x3xf32>) -> tensor<?x?xf32>

// -----

%a:2 = "t.values"() : () -> (tensor<2x3xf32>, tensor<4xf32>)
// expected-error @below {{only one size changes}}
%r:2 = "sized.grow"(%a#0, %a#1) <{axis = 0}> : (tensor<2x3xf32>, tensor<4xf32>) -> (tensor<9x3xf32>, tensor<4x1xf32>)

// -----

%a:2 = "t.values"() : () -> (tensor<2xf32>, i1)
// expected-error @below {{it doubles}}
%r = "sized.grow"(%a#0) <{axis = 0, exact}> : (tensor<2xf32>) -> tensor<5xf32>

// -----

%a:2 = "t.values"() : () -> (tensor<2xf32>, i1)
// expected-error @below {{elements keep their kind}}
%r = "sized.grow"(%a#0) <{axis = 0}> : (tensor<2xf32>) -> tensor<5xi32>

// -----

%a:2 = "t.values"() : () -> (tensor<2xi8>, i1)
// expected-error @below {{it gives no booleans}}
%r = "sized.grow"(%a#0) <{axis = 0}> : (tensor<2xi8>) -> tensor<5xi1>

// -----

%a:2 = "t.values"() : () -> (tensor<2xi64>, tensor<f32>)
// expected-error @below {{the result has those sizes, but got [4] and [?, ?]}}
%r = "sized.fill"(%a#0, %a#1) : (tensor<2xi64>, tensor<f32>) -> tensor<4xf32>

// -----

%a:2 = "t.values"() : () -> (tensor<9999999999xi64>, tensor<f32>)
// expected-error @below {{more than the limit of 1048576 numbers}}
%r = "sized.fill"(%a#0, %a#1) : (tensor<9999999999xi64>, tensor<f32>) -> tensor<4xf32>

// -----

%a:2 = "t.values"() : () -> (i8, i1)
// expected-error @below {{cannot work out the type of 'one'}}
%r:2 = sized.pick %a#0[1] : i8

// -----

%like = "t.values"() : () -> tensor<f32>
%sizes = sized.const dense<[4, 3]> : tensor<2xi64>
// expected-error @below {{the result has those sizes, but got [4, 2] and [4, 3]}}
%r = "sized.fill"(%sizes, %like) : (tensor<2xi64>, tensor<f32>) -> tensor<4x2xf32>

// -----

// expected-error @below {{expected 'x' in dimension list}}
"t.values"() : () -> !sized.grid<4x8>

// -----

%a:2 = "t.values"() : () -> (index, i8)
// expected-error @below {{operand #0 must be type with Measured}}
"sized.measure"(%a#0) : (index) -> ()

// -----

%a:2 = "t.values"() : () -> (i8, i8)
// expected-error @below {{attribute with MemorySpace}}
"sized.measure"(%a#0) <{space = #sized.length<1>}> : (i8) -> ()

// -----

%a:2 = "t.values"() : () -> (i8, i8)
// expected-error @below {{multiple memory spaces}}
"t.use"() : () -> memref<2xf32, #sized.shared, 1>

// -----

%a:2 = "t.values"() : () -> (i65, i8)
// expected-error @below {{cannot make the type of 'output': 65 bits are too many}}
%r = sized.widen %a#0 : i65

// -----

%a:2 = "t.values"() : () -> (i65, i8)
// expected-error @below {{cannot make the type of 'output': 65 bits are too many}}
%r = "sized.widen"(%a#0) : (i65) -> i8

// -----

%a:2 = "t.values"() : () -> (f32, i8)
// expected-error @below {{'input' must be signless integer, but got 'f32'}}
%r = sized.widen %a#0 : f32

// -----

%a:2 = "t.values"() : () -> (tuple<>, i8)
// expected-error @below {{its `infer` hook gives 0 types}}
%r = sized.halves %a#0 : tuple<>

// -----

%a:2 = "t.values"() : () -> (tensor<f32>, i8)
// expected-error @below {{expected a commutative op of 'sized'}}
sized.reduce %a#0 : tensor<f32> by sized.concat

// -----

%a:2 = "t.values"() : () -> (tensor<f32>, tensor<f32>)
// expected-error @below {{needs one type to apply 'sized.plus' to}}
sized.reduce %a#0, %a#1 : tensor<f32>, tensor<f32> by sized.plus

// -----

%a:2 = "t.values"() : () -> (i8, i8)
// expected-error @below {{expected a word of the form m#n#}}
sized.tile m1n2k3 []

// -----

%a:2 = "t.values"() : () -> (i8, i8)
// expected-error @below {{integer value too large}}
sized.tile m200n2 []

// -----

%a = "t.value"() : () -> i5
// expected-error @below {{inferred type(s) 'i8' are incompatible with return type(s) of operation 'i16'}}
// expected-error @below {{failed to infer returned types}}
%r = "sized.widen"(%a) : (i5) -> i16

// -----

%any = "t.value"() : () -> tensor<2xi64>
%unchecked = "sized.trusting"(%any) : (tensor<2xi64>) -> tensor<4x2xf32>
%sizes = sized.const dense<[4, 3]> : tensor<2xi64>
// expected-error @below {{the result is square}}
%r = "sized.trusting"(%sizes) : (tensor<2xi64>) -> tensor<4x2xf32>
