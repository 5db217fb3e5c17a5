// flags: --canonicalize
func.func @conversions(%i: index, %size: !shape.size, %extents: tensor<?xindex>, %shape: !shape.shape)
    -> (index, index, tensor<?xindex>, tensor<?xindex>) {
  %a = shape.size_to_index %i : index
  %b = shape.size_to_index %size : !shape.size
  %c = shape.to_extent_tensor %extents : tensor<?xindex> -> tensor<?xindex>
  %d = shape.to_extent_tensor %shape : !shape.shape -> tensor<?xindex>
  return %a, %b, %c, %d : index, index, tensor<?xindex>, tensor<?xindex>
}
