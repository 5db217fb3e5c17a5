// The text is what MLIR's generated printers write, and so what its parsers read.
depot.open both, ""
depot.open in, hidden
depot.open none, hidden
"t.a"() {a = #depot.route<stops = 1, 2, care = "bit0,cold", laps = -1>, b = #depot.route<care = bit0, laps = 1>} : () -> ()
"t.a"() {a = #depot.weight<5> : i32} : () -> memref<2x!depot.crate>
%parts:2 = depot.split

// -----

// `0.1f` is not the double 0.1.
depot.tune {rate = 0.1, size = 8, mode = "on" : i32}
depot.tune {rate = 0.10000000149011612, size = 9}

// -----

// A property that is left out has its null value, and a unit or optional one has a generic form of its own.
"depot.stock"() : () -> ()
"depot.stock"() <{n = 1, pallet = [1]}> : () -> ()
"depot.move"() <{fast = unit, limit = [4], quiet = false}> : () -> ()
"depot.move"() <{fast = false, limit = [], quiet}> : () -> ()
depot.shift <{by = 2}>

// -----

// MLIR would refuse or misread these in their custom forms.
"depot.shift"() : () -> ()
"depot.move"() <{crew = 4}> : () -> ()
"depot.move"() <{quiet = true}> : () -> ()
"depot.count"() <{n = 7 : i32}> : () -> ()
%x = "t.def"() : () -> i1
depot.ship ( : )
depot.ship (%x : i1) with (%x : i1) ( : )
// It reads this one.
depot.ship (%x : i1)

// -----

// A prefix is dropped only where MLIR is sure to read that.
depot.hall {
  %a:2 = depot.split
}
depot.yard {
  %a:2 = split
}
depot.shed {
  %a:2 = depot.split
}

// -----

// Each of these is valid in MLIR.
depot.mesh {
  "t.use"(%late) : (i1) -> ()
  %late = "t.def"() : () -> i1
}
"depot.order"() <{sym_name = "own_type", function_type = !depot.rack<i32>}> ({}) : () -> ()
"depot.kernel"() <{sym_name = "more_arguments", function_type = () -> ()}> ({
^entry(%shared: i32):
}) : () -> ()
%v:6 = "t.def"() : () -> (tensor<complex<f32>>, complex<f32>, !depot.rack<f32>, tensor<f32>, !depot.tuple, i32)
"depot.match"(%v#0, %v#1) : (tensor<complex<f32>>, complex<f32>) -> ()
"depot.load"(%v#2, %v#3) : (!depot.rack<f32>, tensor<f32>) -> ()
"depot.unpack"(%v#4, %v#5) : (!depot.tuple, i32) -> ()
"depot.cross-sum"(%v#5) : (i32) -> ()
"depot.clash"(%v#5, %v#5) : (i32, i32) -> ()
"depot.odd"() <{odd = 3 : i32}> : () -> ()
"depot.two words"() ({
  "depot.inner"() : () -> ()
}) : () -> ()
