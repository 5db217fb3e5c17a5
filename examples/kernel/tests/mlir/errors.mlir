func.func @count(%buffer: !kernel.buffer) {
  // expected-error @below {{failed to verify that there are `count` parts}}
  %part = "kernel.split"(%buffer) <{count = 2 : i32}> : (!kernel.buffer) -> !kernel.buffer
  return
}

// -----

func.func @names(%buffer: !kernel.buffer) {
  // expected-error @below {{defines 3 results but was provided 2 to bind}}
  %parts:2 = kernel.split %buffer into 3
  return
}

// -----

// expected-note @below {{prior use here}}
func.func @not_a_chain(%buffer: !kernel.buffer, %x: i32) {
  // expected-error @below {{expects different type than prior uses: '!kernel.chain' vs 'i32'}}
  %done = kernel.store %x to %buffer after %x : i32
  return
}

// -----

func.func @mixed(%x: i32, %y: f32) {
  // expected-error @below {{all of {lhs, rhs, output} have same type}}
  %sum = "kernel.add"(%x, %y) : (i32, f32) -> i32
  return
}
