// flags: --pass-pipeline='builtin.module(func.func(canonicalize))'

func.func @empty_launch(%x: tensor<f32>) -> (tensor<f32>) {
  %0 = "tf_device.launch"() <{device = "d"}> ({
    tf_device.return %x : tensor<f32>
  }) : () -> (tensor<f32>)
  return %0 : tensor<f32>
}

// -----

func.func @busy_launch() {
  "tf_device.launch"() <{device = "d"}> ({
    "tf.NoOp"() : () -> ()
    tf_device.return
  }) : () -> ()
  return
}

// -----

// Only the first result goes: the others are computed inside, no string, and assigned.
func.func @strings(%s: tensor<!tf_type.string>, %x: tensor<f32>) -> (tensor<!tf_type.string>, tensor<!tf_type.string>, tensor<f32>) {
  %0:4 = "tf_device.cluster"() ({
    %inner = "tf.Name"() : () -> tensor<!tf_type.string>
    tf_device.return {tag} %s, %inner, %x, %s : tensor<!tf_type.string>, tensor<!tf_type.string>, tensor<f32>, tensor<!tf_type.string>
  }) {policy = "p", name = "c"} : () -> (tensor<!tf_type.string>, tensor<!tf_type.string>, tensor<f32>, tensor<!tf_type.string>)
  "tf.AssignVariableOp"(%0#3) : (tensor<!tf_type.string>) -> ()
  return %0#0, %0#1, %0#2 : tensor<!tf_type.string>, tensor<!tf_type.string>, tensor<f32>
}

// -----

func.func @cluster_without_results_stays(%s: tensor<!tf_type.string>) -> (tensor<!tf_type.string>) {
  %0 = "tf_device.cluster"() ({
    tf_device.return %s : tensor<!tf_type.string>
  }) : () -> (tensor<!tf_type.string>)
  return %0 : tensor<!tf_type.string>
}
