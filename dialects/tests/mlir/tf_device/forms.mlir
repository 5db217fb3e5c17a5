func.func private @step(tensor<f32>) -> tensor<f32>

func.func @regions_and_calls(%x: tensor<f32>) {
  %0 = "tf_device.launch"() <{device = "d"}> ({
    tf_device.return {tag} %x : tensor<f32>
  }) : () -> (tensor<f32>)
  "tf_device.cluster"() ({
    tf_device.return
  }) {policy = "fuse"} : () -> ()
  %1:2 = "tf_device.parallel_execute"() ({
    tf_device.return %x : tensor<f32>
  }, {
    tf_device.return
  }, {
    tf_device.return %0 : tensor<f32>
  }) : () -> (tensor<f32>, tensor<f32>)
  %2 = "tf_device.launch_func"(%x) {device = "d", func = @elsewhere} : (tensor<f32>) -> tensor<f32>
  %3 = "tf_device.cluster_func"(%x) {func = @step} : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @hosts(%x: tensor<f32>) {
  %0 = tf_device.remote_run "worker" @step(%x, %x) {tag} : (tensor<f32>, tensor<f32>) -> tensor<i32>
  tf_device.remote_run "worker" @stop() : () -> ()
  tf_device.send %0 "k" "chief" {tag} : tensor<i32>
  %1 = tf_device.receive "k" "worker" {tag} : tensor<i32>
  return
}

// -----

func.func @replicate(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<i32>) {
  %0:4 = tf_device.replicate(%c as %p: tensor<i32>, [%a, %b] as %x: tensor<f32>) {z, n = 2 : i32, devices = {CORE = ["/CPU:0", "/CPU:1"]}, a} {
    tf_device.return %p, %x : tensor<i32>, tensor<f32>
  }
  tf_device.replicate() {n = 3 : i32} {
  }
  return
}
