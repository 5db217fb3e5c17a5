// flags: --inline --sccp --cse --canonicalize
func.func private @double(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.add %x, %x : tensor<f32>
  return %0 : tensor<f32>
}

func.func @main(%x: tensor<f32>, %limit: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %one = stablehlo.constant dense<1.0> : tensor<f32>
  %unused = stablehlo.negate %x : tensor<f32>
  stablehlo.custom_call @log(%x) {has_side_effect = true} : (tensor<f32>) -> ()
  %dropped = stablehlo.custom_call @square(%x) : (tensor<f32>) -> tensor<f32>
  %power = stablehlo.while(%i = %one) : tensor<f32> cond {
    %more = stablehlo.compare LT, %i, %limit : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = func.call @double(%i) : (tensor<f32>) -> tensor<f32>
    stablehlo.return %next : tensor<f32>
  }
  %a = stablehlo.tanh %x : tensor<f32>
  %b = stablehlo.tanh %x : tensor<f32>
  %sum = stablehlo.add %a, %b : tensor<f32>
  %kept = stablehlo.composite "my.double" %sum {decomposition = @double} : (tensor<f32>) -> tensor<f32>
  return %power, %kept : tensor<f32>, tensor<f32>
}
