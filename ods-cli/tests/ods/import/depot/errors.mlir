%v:2 = "t.def"() : () -> (complex<f32>, f32)
// expected-error @below {{failed to verify that the elements agree}}
"depot.match"(%v#0, %v#1) : (complex<f32>, f32) -> ()

// -----

// expected-error @below {{entry block must have 0 arguments}}
"depot.plan"() <{sym_name = "f", function_type = () -> ()}> ({
^entry(%extra: i32):
}) : () -> ()

// -----

depot.line {
  // expected-error @below {{does not dominate this use}}
  "t.use"(%late) : (i1) -> ()
  // expected-note @below {{operand defined here}}
  %late = "t.def"() : () -> i1
}

// -----

// expected-error @below {{failed to satisfy constraint: on}}
depot.tune {mode = "off"}
