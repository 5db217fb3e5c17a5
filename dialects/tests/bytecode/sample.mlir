// `mlir-opt` 22 wrote each `N.mlirbc` from this file, in this folder:
//   mlir-opt --allow-unregistered-dialect --emit-bytecode --emit-bytecode-version=N sample.mlir -o N.mlirbc
func.func private @callee(i32 {t.note}) -> i32

func.func @sample(%flag: i1, %n: i32, %bound: index) -> i32 {
  %weights = arith.constant dense_resource<weights> : tensor<2xi8>
  %bits = arith.constant dense<[true, false, true]> : vector<3xi1> loc("bits"("model.py":1:2 to :9))
  %sum = arith.addi %n, %n overflow<nsw> {t.wide = -5 : i100, t.half = 1.5 : f16} : i32
  %result = call @callee(%sum) : (i32) -> i32
  "t.outer"(%bound) ({
    "t.first"(%bound) : (index) -> memref<?x2xf32, 1>
    "t.second"(%bound) : (index) -> ()
  }) : (index) -> ()
  "t.last"(%bound, %bound, %bound, %bound, %bound, %bound) : (index, index, index, index, index, index) -> ()
  cf.cond_br %flag, ^choose, ^end(%n : i32)
^choose:
  cf.switch %n : i32, [default: ^again, 7: ^end(%result : i32)]
^again:
  cf.cond_br %flag weights([1, 3]), ^choose, ^again
^end(%out: i32):
  return %out : i32
}

{-# dialect_resources: { builtin: { weights: "0x100000000102" } } #-}
