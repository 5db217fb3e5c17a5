// flags: --tfr-decompose --tfr-raise-to-tf
tfr.func @tf__sum_all(%terms: !tfr.tensor_list<T>) -> !tfr.tensor<T> attributes {T} {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %count = "tfr.get_length"(%terms) : (!tfr.tensor_list<T>) -> index
  %first = tfr.get_element %terms[%zero] : (!tfr.tensor_list<T>, index) -> !tfr.tensor
  %sum = scf.for %i = %one to %count step %one iter_args(%so_far = %first) -> !tfr.tensor {
    %term = tfr.get_element %terms[%i] : (!tfr.tensor_list<T>, index) -> !tfr.tensor
    %next = tfr.call @tf__plus(%so_far, %term) : (!tfr.tensor, !tfr.tensor) -> !tfr.tensor
    scf.yield %next : !tfr.tensor
  }
  tfr.return %sum : !tfr.tensor
}

// A constant ends this recursion.
tfr.func @tf__double(%x: !tfr.tensor<T>, %times: i64 {tfr.name = "times", tfr.default = 1 : i32}) -> !tfr.tensor attributes {T} {
  %one = arith.constant 1 : i64
  %twice = tfr.call @tf__plus(%x, %x) : (!tfr.tensor<T>, !tfr.tensor<T>) -> !tfr.tensor
  %done = arith.cmpi eq, %times, %one : i64
  %y = scf.if %done -> !tfr.tensor {
    scf.yield %twice : !tfr.tensor
  } else {
    %fewer = arith.subi %times, %one : i64
    %rest = tfr.call @tf__double(%twice, %fewer) : (!tfr.tensor, i64) -> !tfr.tensor
    scf.yield %rest : !tfr.tensor
  }
  tfr.return %y : !tfr.tensor
}

tfr.func @tf__halves(%x: !tfr.tensor) -> !tfr.tensor_list {
  %parts = tfr.call @tf__cut(%x) : (!tfr.tensor) -> !tfr.tensor_list
  tfr.return %parts : !tfr.tensor_list
}

tfr.func @tf__plus_(!tfr.tensor<T>, !tfr.tensor<T>) -> !tfr.tensor<T> attributes {T}
tfr.func @tf__cut_(!tfr.tensor<f32_>, i64 {tfr.name = "N", tfr.default = 2}) -> !tfr.tensor_list<[N, f32_]> attributes {N, f32_}

func.func @model(%a: tensor<2xi32>, %b: tensor<2xi32>) -> (tensor<1xf32>, tensor<*xf32>) {
  %0 = "tf.SumAll"(%a, %b, %a) {device = "/CPU:0"} : (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<*xi32>
  %1 = "tf.Double"(%0) : (tensor<*xi32>) -> tensor<*xi32>
  %2 = "tf.Double"(%1) <{times = 2}> : (tensor<*xi32>) -> tensor<*xi32>
  %3:2 = "tf.Halves"(%2) : (tensor<*xi32>) -> (tensor<1xf32>, tensor<*xf32>)
  return %3#0, %3#1 : tensor<1xf32>, tensor<*xf32>
}

func.func @activation() -> (tensor<i32>, tensor<i32>) {
  %relu6 = tfr.constant "RELU6" -> !tfr.attr
  %scale = arith.constant 0.03125 : f32
  %zp = arith.constant -5 : i64
  %min, %max = tfr.quant_act_range(%relu6, %scale, %zp) : (!tfr.attr, f32, i64) -> (!tfr.tensor, !tfr.tensor)
  %0 = "tfr.cast"(%min) : (!tfr.tensor) -> tensor<i32>
  %1 = "tfr.cast"(%max) : (!tfr.tensor) -> tensor<i32>
  return %0, %1 : tensor<i32>, tensor<i32>
}
