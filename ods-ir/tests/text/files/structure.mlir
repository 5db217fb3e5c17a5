// Result groups, and uses before definitions.
"t.use"(%later#1, %one) : (f32, i1) -> ()
%later:2, %one = "t.make"() : () -> (i8, f32, i1)
%f = "t.make"() : () -> ((i8) -> i8)

// -----

// Blocks print in the order of their definitions, with their predecessors.
"t.op"() ({
^entry(%x: i32):
  "t.br"(%x)[^last, ^last, ^middle] : (i32) -> ()
^middle():
  "t.br"()[^last] : () -> ()
^dead:
  "t.end"() : () -> ()
^last(%y: i32):
  "t.br"(%y)[^last] : (i32) -> ()
}, {}, {
^empty:
}) : () -> ()

// -----

// A region is numbered after the whole region around it, and siblings reuse names.
%a = "t.op"() ({
^bb0(%x: i8):
  %inner = "t.op"(%b) : (i8) -> i8
}, {
^bb0(%x: i8):
  %inner = "t.op"(%x) : (i8) -> i8
}) : () -> i8
%b = "t.op"() : () -> i8

// -----

// Attributes that an op declares are properties, wherever they are written.
"builtin.module"() ({
  "t.op"() <{b, a = 1}> {z, y} : () -> ()
  "t.op"() <{}> : () -> ()
  "t.op"() <"anything"> : () -> ()
  module @inner attributes {sym_visibility = "private"} {}
}) {sym_name = "outer", t.tag} : () -> ()

// -----

// Aliases are numbered by regions, then types, then attributes.
!signature = () -> memref<4xf32, affine_map<(i) -> (i + 2)>>
%m = "t.op"() <{p = affine_map<(i) -> (i + 9)>}> ({
  "t.op"() {a = affine_map<(i) -> (i + 1)>} : () -> ()
}) {a = affine_map<(i) -> (i + 3)>} : !signature

// -----

"t.op"() {a = dense_resource<blob> : tensor<1xi8>} : () -> ()
{-#
  dialect_resources: { builtin: { blob: "0x0100000007" } },
  external_resources: { tool: { enabled: true } }
#-}
