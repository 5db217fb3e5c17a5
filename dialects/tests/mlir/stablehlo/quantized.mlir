// A constant holds the stored integers, and the scales of one op may differ.
!half = tensor<2x!quant.uniform<i8:f32, 0.5>>
!whole = tensor<2x!quant.uniform<i8:f32, 1.0>>
%0 = stablehlo.constant() <{value = dense<[1, 2]> : tensor<2xi8>}> : () -> !half
%1 = stablehlo.constant() {value = dense<3> : tensor<2xi8>} : () -> !whole
%2 = stablehlo.add %0, %1 : (!half, !whole) -> !whole
