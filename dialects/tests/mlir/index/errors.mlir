func.func @f(%i: index) {
  // expected-error @below {{must convert between 'index' and an integer type}}
  index.casts %i : index to index
  return
}

// -----

func.func @f(%n: i32) {
  // expected-error @below {{must convert between 'index' and an integer type}}
  index.castu %n : i32 to i64
  return
}
