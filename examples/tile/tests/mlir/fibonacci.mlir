// flags: --lower-tile
func.func @fibonacci(%n: index) -> !tile.tensor<2x1> {
  %step = tile.constant #tile.elements<0, 1, 1, 1> : !tile.tensor<2x2>
  %start = tile.constant #tile.elements<0, 1> : !tile.tensor<2x1>
  %steps = tile.power %step, %n : !tile.tensor<2x2>
  %pair = tile.matmul %steps, %start : (!tile.tensor<2x2>, !tile.tensor<2x1>) -> !tile.tensor<2x1>
  return %pair : !tile.tensor<2x1>
}
