// A float wider than f64 keeps its digits and its range, wherever it is written.
%third = arith.constant 0.3 : f128
%digits = arith.constant 1.00000000000000000000000000000001 : f128
%big = arith.constant -2.5e400 : f128
%tiny = arith.constant 7.0e-400 : f80
%bits = arith.constant 0x3FFF0000000000000000000000000001 : f128
%dense = arith.constant dense<[0.3, 2.5e400]> : tensor<2xf128>
%splat = arith.constant dense<7.0e-400> : vector<2xf80>
%complex = arith.constant dense<(0.3, 2.5e400)> : tensor<complex<f80>>
%sparse = arith.constant sparse<[[0]], [2.5e400]> : tensor<2xf128>
"tf.Op"() {array = array<f128: 0.3, 2.5e400>, short = array<f80: 7.0e-400>} : () -> ()
// The format with no sign and no zero takes either zero for its least value.
%least = arith.constant dense<[0.0, -0.0]> : vector<2xf8E8M0FNU>
