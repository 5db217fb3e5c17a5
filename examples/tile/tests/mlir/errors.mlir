// expected-error @below {{a tensor has at most 256 elements}}
func.func private @large(!tile.tensor<16x17>)

// -----

// expected-error @below {{dimensions must be fixed and positive}}
func.func private @dynamic(!tile.tensor<2x?>)

// -----

// expected-error @below {{expected 4 elements, but got 3}}
%0 = tile.constant #tile.elements<1, 2, 3> : !tile.tensor<2x2>

// -----

func.func @oblong(%x: !tile.tensor<2x3>, %n: index) {
  // expected-error @below {{operand #0 must be square matrix}}
  %0 = tile.power %x, %n : !tile.tensor<2x3>
  return
}

// -----

func.func @mismatch(%x: !tile.tensor<2x3>) {
  // expected-error @below {{expects the shapes (MxK, KxN) -> MxN}}
  %0 = tile.matmul %x, %x : (!tile.tensor<2x3>, !tile.tensor<2x3>) -> !tile.tensor<2x3>
  return
}
