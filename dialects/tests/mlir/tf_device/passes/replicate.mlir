// flags: --pass-pipeline='builtin.module(func.func(tf-replicate-to-island{legacy-graph-export=false}))'

func.func @inputs_and_outputs(%a: tensor<f32>, %b: tensor<f32>, %k: tensor<f32>) {
  tf_executor.graph {
    %c = tf_executor.ControlTrigger
    %0:5 = tf_executor.island(%c) {
      %r:4 = tf_device.replicate([%a, %b] as %x: tensor<f32>, %k as %p: tensor<f32>) {n = 2 : i32} {
        %y:2 = "tf.Pair"(%x, %p) : (tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
        tf_device.return %y#0, %y#1 : tensor<f32>, tensor<f32>
      }
      tf_executor.yield %r#0, %r#1, %r#2, %r#3 : tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>
    }
    %use = tf_executor.island wraps "tf.Use"(%0#0, %0#1, %0#2, %0#3) : (tensor<f32>, tensor<f32>, tensor<f32>, tensor<f32>) -> ()
    tf_executor.fetch %0#4 : !tf_executor.control
  }
  return
}

// -----

func.func @aliases_and_ids(%x: tensor<f32>) {
  tf_executor.graph {
    %0 = tf_executor.island {
      tf_device.replicate {n = 2 : i32} {
        tf_device.return
      }
      tf_executor.yield
    }
    %1 = tf_executor.island {
      tf_device.replicate {_parallel_execution_ids = "p0:1", devices = {CORE = ["/GPU:0", "/GPU:1"]}, n = 2 : i32} {
        "tf_device.launch"() <{device = "CORE"}> ({
          tf_device.return
        }) : () -> ()
        "tf_device.launch"() <{device = "other"}> ({
          tf_device.return
        }) : () -> ()
        tf_device.return
      }
      tf_executor.yield
    }
    tf_executor.fetch {tag}
  }
  return
}

// -----

func.func @more_than_a_replicate() {
  tf_executor.graph {
    %0 = tf_executor.island {
      "tf.NoOp"() : () -> ()
      tf_device.replicate {n = 2 : i32} {
        tf_device.return
      }
      tf_executor.yield
    }
  }
  return
}

// -----

func.func @waiting_for_split_replicas(%x: tensor<f32>) {
  tf_executor.graph {
    %0 = tf_executor.island {
      tf_device.replicate {n = 2 : i32} {
        %y = "tf.Neg"(%x) : (tensor<f32>) -> tensor<f32>
        %z = "tf.Exp"(%y) : (tensor<f32>) -> tensor<f32>
        tf_device.return
      }
      tf_executor.yield
    }
    tf_executor.fetch %0 : !tf_executor.control
  }
  return
}

// -----

func.func @replica_numbers() {
  tf_executor.graph {
    %0 = tf_executor.island {
      tf_device.replicate {devices = {TPU_REPLICATED_CORE_1 = ["/job:w/device:TPU:3", "/TPU:5"]}, n = 2 : i32} {
        %id = "tf._TPUDeviceOrdinalPlaceholder"() {logical_core = 1} : () -> tensor<i64>
        "tf.EnqueueTPUEmbeddingSparseTensorBatch"(%id) : (tensor<i64>) -> ()
      }
      tf_executor.yield
    }
  }
  return
}

// -----

func.func @no_devices() {
  tf_executor.graph {
    %0 = tf_executor.island {
      tf_device.replicate {n = 2 : i32} {
        // expected-error@+1 {{devices attribute is not present in 'tf.device.replicate' op}}
        %id = "tf._TPUDeviceOrdinalPlaceholder"() {logical_core = 1} : () -> tensor<i64>
      }
      tf_executor.yield
    }
  }
  return
}

// -----

func.func @no_such_core() {
  tf_executor.graph {
    %0 = tf_executor.island {
      tf_device.replicate {devices = {}, n = 2 : i32} {
        // expected-error@+1 {{requires device ordinal from device TPU_REPLICATED_CORE_1 to be present in 'tf.device.replicate' op}}
        %id = "tf._TPUDeviceOrdinalPlaceholder"() {logical_core = 1} : () -> tensor<i64>
      }
      tf_executor.yield
    }
  }
  return
}

// -----

func.func @bad_name() {
  tf_executor.graph {
    %0 = tf_executor.island {
      tf_device.replicate {devices = {TPU_REPLICATED_CORE_1 = ["TPU", "TPU"]}, n = 2 : i32} {
        // expected-error@+1 {{invalid device 'TPU'}}
        %id = "tf._TPUDeviceOrdinalPlaceholder"() {logical_core = 1} : () -> tensor<i64>
      }
      tf_executor.yield
    }
  }
  return
}

// -----

func.func @no_core() {
  tf_executor.graph {
    %0 = tf_executor.island {
      tf_device.replicate {n = 2 : i32} {
        // expected-error@+1 {{requires one result and an integer attribute 'logical_core'}}
        %id = "tf._TPUDeviceOrdinalPlaceholder"() : () -> tensor<i64>
      }
      tf_executor.yield
    }
  }
  return
}

// -----

func.func @absurd_count() {
  tf_executor.graph {
    %0 = tf_executor.island {
      // expected-error@+1 {{expands past the limit of 4000000 ops and operands for one function}}
      tf_device.replicate {n = 2000000000 : i32} {}
      tf_executor.yield
    }
  }
  return
}
