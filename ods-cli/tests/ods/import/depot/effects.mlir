// flags: --cse --symbol-dce
// Only `peek`, the `group` around one, and the private `plan` may go.
%bin = "t.def"() : () -> memref<2xf32>
%seen = "depot.peek"() : () -> i32
"depot.fill"(%bin) : (memref<2xf32>) -> ()
%item = "depot.take"() : () -> i32
"depot.copy"() : () -> ()
"depot.ring"() : () -> ()
"depot.group"() ({
  %inner = "depot.peek"() : () -> i32
}) : () -> ()
"depot.group"() ({
  "depot.ring"() : () -> ()
}) : () -> ()
"depot.seal"() <{sym_name = "kept"}> {sym_visibility = "private"} : () -> ()
"depot.plan"() <{sym_name = "unused", function_type = () -> ()}> ({}) {sym_visibility = "private"} : () -> ()
