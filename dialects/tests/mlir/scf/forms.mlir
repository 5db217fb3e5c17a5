// Every form of every op.
func.func @conditionals(%c: i1, %x: f32) {
  scf.if %c {
  }
  scf.if %c {
    scf.yield
  } else {
  } {note}
  %one = scf.if %c -> f32 {
    scf.yield %x : f32
  } else {
    scf.yield {note} %x : f32
  }
  %two:2 = scf.if %c -> (f32, i1) {
    scf.yield %x, %c : f32, i1
  } else {
    scf.yield %one, %c : f32, i1
  }
  return
}
func.func @counting(%n: index, %m: i16, %x: f32) {
  scf.for %i = %n to %n step %n {
  }
  scf.for %i = %n to %n step %n : index {
    scf.for unsigned %j = %m to %m step %m : i16 {
    } {note}
  }
  %one = scf.for %i = %n to %n step %n iter_args(%a = %x) -> f32 {
    scf.yield %a : f32
  }
  %two:2 = scf.for %i = %m to %m step %m iter_args(%a = %x, %b = %m) -> (f32, i16) : i16 {
    scf.yield %a, %i : f32, i16
  }
  return
}
func.func @looping(%c: i1, %x: f32) {
  scf.while : () -> () {
    scf.condition(%c)
  } do {
    scf.yield
  }
  %r:2 = scf.while (%a = %x) : (f32) -> (f32, i1) {
    scf.condition(%c) {note} %a, %c : f32, i1
  } do {
  ^body(%b: f32, %d: i1):
    scf.yield %b : f32
  } attributes {note}
  return
}
