%a, %b, %m, %n, %d = "t.values"() : () -> (i8, i4, tensor<2x3xf32>, tensor<3x5xf32>, tensor<?x?xf32>)
%grids:4 = "t.values"() : () -> (!sized.grid<4x8xi16>, !sized.grid<?x0xf32>, !sized.grid<i8>, !sized.grid<-1x!sized.bus<3>>)
%joined = sized.concat %a, %b : i8, i4
%third = sized.narrow %joined by 3 : i12
%bus = sized.drive %joined : i12
%back = sized.sample %bus : i12
%product = sized.product %m, %n : tensor<2x3xf32>, tensor<3x5xf32>
%loose = sized.product %d, %n : tensor<?x?xf32>, tensor<3x5xf32>
%turned = sized.permute %m [1, 0] : tensor<2x3xf32>
%all, %one = sized.pick %a, %b[1] : i8, i4
"t.use"(%third, %bus, %product, %loose, %turned, %all, %one) : (ui4, !sized.bus<12>, tensor<2x5xf32>, tensor<?x5xf32>, tensor<3x2xf32>, tuple<i8, i4>, i4) -> ()

// A type that is valid, but is not the one that the parser would derive, is kept.
%known = "sized.product"(%d, %n) : (tensor<?x?xf32>, tensor<3x5xf32>) -> tensor<7x5xf32>
%encoded = "sized.product"(%m, %n) : (tensor<2x3xf32>, tensor<3x5xf32>) -> tensor<2x5xf32, "sparse">
%vague = sized.permute %m [1, 0] : tensor<2x3xf32> to tensor<*xf32>

%flat = "sized.flatten"(%m, %n) : (tensor<2x3xf32>, tensor<3x5xf32>) -> tensor<6xf32>
%kept = "sized.keep"(%n) <{axes = #sized.axes<kept = [1], last = 4>, steps = array<i64: 2>}> : (tensor<3x5xf32>) -> tensor<2x7xf32>
%grown:2 = "sized.grow"(%m, %n) <{axis = 0, exact}> : (tensor<2x3xf32>, tensor<3x5xf32>) -> (tensor<4x3xf64>, tensor<?x5xf16>)
%sizes = sized.const dense<[4, 1, 3]> : tensor<3xi64>
%filled = "sized.fill"(%sizes, %m) : (tensor<3xi64>, tensor<2x3xf32>) -> tensor<4x2x3xf32>

%bit, %pair, %space = "t.values"() : () -> (!sized.bit, tuple<i1, f32>, memref<2xf32, #t.layout, #sized.shared>)
"sized.measure"(%bit, %a) <{limit = #sized.length<3>, space = #sized.shared}> : (!sized.bit, i8) -> ()
"sized.measure"(%a, %bit) <{limit = 3, space = "fast"}> : (i8, !sized.bit) -> ()
%wide = sized.widen %b with %a {least = 7 : i32} : i4
%first, %rest = sized.halves %pair : tuple<i1, f32>
"t.use"(%wide, %first, %rest) : (i8, i1, f32) -> ()
"t.use"() {trailing = [#sized.axes<kept = [1], >, #sized.axes<kept = [1], last = 2, >]} : () -> ()

sized.reduce %m : tensor<2x3xf32> by sized.plus
// The operands are swapped, which the short form would lose.
sized.reduce %m : tensor<2x3xf32> with (%x: f32, %y: f32) {
  %sum = sized.plus %y, %x : f32
  sized.yield %sum : f32
}
sized.reduce %m, %n : tensor<2x3xf32>, tensor<3x5xf32> with (%x: f32, %z: i1) (%y: f16, %w: i8) {
  sized.yield %x, %y, %z, %w : f32, f16, i1, i8
}
sized.loop (%i: i8 = %a) {
  sized.yield %i : i8
} do {
  sized.yield %i, %i : i8, i8
}
"sized.loop"(%a) ({
^bb0(%i: i8):
  sized.yield
}, {
^bb0(%j: i4):
  sized.yield
}) : (i8) -> ()
sized.tile m16n8 [4, ? by 2, -1 by 1]
"sized.tile"() <{rows = -1 : i8, columns = 0 : i32, ends = array<i64>, steps = array<i64>}> : () -> ()
%scanned:3 = sized.scan %a : (i8) -> (f32, f32, i8)
sized.run fast, [slow, fast] {last = #sized<pace slow>}
