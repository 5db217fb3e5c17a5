// What older versions print, and what jaxlib needs to read back.
func.func @bounds(%x: tensor<?xf32, #stablehlo.type_extensions<bounds = [4]>>) {
  %0 = stablehlo.negate %x : (tensor<?xf32, #stablehlo.bounds<4>>) -> tensor<3xf32>
  return
}

func.func @mask() {
  %0 = stablehlo.constant dense<"0x0F0F0F0F0F0F0F0F0F0F0F0F0F"> : tensor<104xi1>
  return
}

func.func @buffers(%x: tensor<4xf32>) {
  %0 = stablehlo.custom_call @Pin(%x) : (tensor<4xf32>) -> memref<4xf32>
  %1 = stablehlo.custom_call @fill(%0) {output_operand_aliases = [#stablehlo.output_operand_alias<
      output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]} : (memref<4xf32>) -> memref<4xf32>
  %2 = stablehlo.custom_call @Unpin(%1) : (memref<4xf32>) -> tensor<4xf32>
  return
}
