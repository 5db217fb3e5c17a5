// Every form of every op.
func.func @shapes(%t: tensor<2x?xf32>, %m: memref<*xf32>, %i: index) {
  %shape = shape.shape_of %t {note} : tensor<2x?xf32> -> !shape.shape
  %fixed = shape.shape_of %t : tensor<2x?xf32> -> tensor<2xindex>
  %open = shape.shape_of %m : memref<*xf32> -> tensor<?xindex>
  %extents = shape.to_extent_tensor %shape : !shape.shape -> tensor<?xindex>
  %size = shape.get_extent %shape, %i : !shape.shape, index -> !shape.size
  %plain = shape.get_extent %fixed, %i : tensor<2xindex>, index -> index
  %n = shape.size_to_index %size : !shape.size
  return
}
