// Every op of `every` in its custom form.
"t.attributes"() {
  a = [#every.rights<write, read>, #every.rights<read, write, run>, #every.rights<none>, #every<speed async>],
  b = [#every.extent<*>, #every.extent<>, #every.extent<0x4x?>, #every.tree<root<left<leaf>, right>>],
  c = [#every.range<high = 2, low = 1>, #every.range<note = "n", step = 2, low = 0, high = 9>],
  d = [#every.blob<"0x0aff"> : tensor<2xi8>, #every.foreign<any  [text]>, #every<foreign spaced out>, #every.foreign],
  e = [!every.two<i1, f32>, !every.row, !every.row<i1, !base.token>, !every.handle<(1, 2) -> x>]
} : () -> ()
every.library {
  routine private @declared(i32 {t.note}, f32) -> (i32 {t.note})
  routine @values(%box: !base.box<f32>, %v: vector<4xi8>, %f: (i32) -> (i1, i1), %t: tensor<?x?xf32>, %n: index, %s: i8) {
    %k = every.const {note} 7 : i32
    %0 = every.negate %v : vector<4xi8>
    %1 = every.add %k, %k rights<read> : i32
    %2 = every.less %v, %0 : vector<4xi8>
    %3 = every.widen %s : (i8) -> i16
    %content, %done = every.unbox %box : <f32>
    %full:2 = every.unbox %box : !base.box<f32>
    %4 = every.first %v : vector<4xi8>
    %5:2 = every.apply %f(%k) : (i32) -> (i1, i1)
    %6 = every.twice %k {mode = 0 : i32} : i32
    every.options
    every.options note "n" scale 2.5 eager after(%done, %done) level high mode async limit %k attributes {tries = 4}
    every.values false 255 3 "text" @declared(tuple<>) [] and [1, "a"](all) #every.extent<*> 40000
    every.either some %k
    every.either none
    %7:3 = every.split %k into 3 : i32
    %8 = every.split %k into 3 : (i32) -> f32
    every.slice %t[%n, -4, %n] : tensor<?x?xf32>
    every.slice %t[] : tensor<?x?xf32>
    %low:2, %high = every.groups[(%k, %n), ()] : [(i32, index), ()] -> (i1, i1) (f32)
    every.flat(%k, %k, %k) <{operandSegmentSizes = array<i32: 1, 2>, tag = "t"}> {note}
    every.zip(%k, %1) (%content, %content)
    every.pair 3 * %k of i32
    every.call @declared
    base.end
  }
  routine @regions(%k: i32, %n: index, %x: f32) {
    every.scope {
    }
    %0 = every.scope wraps "t.inner"() : () -> i32
    %1:2 = every.scope {
      base.end %k, %x : i32, f32
    } {note}
    every.loop %i to %n {
    }
    %2:2 = every.loop %i to %n with(%a: i32 = %k, %b: f32 = %x) {
      base.end %a, %b : i32, f32
    }
    every.copies(%x as %shared: f32, [%k, %0] as %spread: i32) {n = 2 : i32} {
      "t.use"(%spread, %shared) : (i32, f32) -> ()
    }
    every.cases attributes {note} {
    ^bb0(%a: i1):
    }, {
    }, {
    ^bb0:
    }
    every.switch %k : i32 [default: ^one(%x : f32), -1: ^none, 7: ^one(%x : f32)]
  ^one(%y: f32):
    every.switch %k : i32 [default: ^none]
  ^none:
    every.pick[^none, ^none]
  }
}
