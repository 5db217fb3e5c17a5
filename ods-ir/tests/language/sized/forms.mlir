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
