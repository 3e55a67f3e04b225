// The usual spellings of types, attributes, functions and generic ops. The build parses their
// skeletons, so that a file of such statements never loads lark. Values need not be defined.

#a = affine_map<() -> ()>
#b = affine_map<(i) -> (i)>
#c = affine_map<(i, j)[n] -> (i, 1, -1, -i, n)>
#d = affine_map<()[n, m] -> (n + 1, n - 1, n * 2, 2 * n, n * -2, n + m, n - m, n * m, 1 - n, 1 + n)>
#e = affine_map<(i, j)[n] -> (-i + 1, -i + n, -i + n - 1, -i + n + 1, -i - 1, n - i - 1, n - i * 2)>
#f = affine_map<(i, j)[n] -> (i floordiv 2, i ceildiv 2, i mod 2, i floordiv n, i ceildiv n, i mod n)>
#g = affine_map<(i, j)[n] -> (i * 2 + j, i * 2 + 1, i * 2 - 1, i * 2 - j, i + j * 2, i * -2 + 1)>
#h = affine_map<(i, j)[n] -> (i * -2 + n, i * 2 + j * 2, i * n + j, i + j + n, i + j + 1, i + j - 1)>
#i = affine_map<(i, j)[n] -> (i * 2 + j + 1, i * 2 + n + j, i * n + n + j, i * n + n + j * n, i * n + n)>
#j = affine_map<(i, j, k)[n] -> (i * 2 + j * 2 + k, i * 2 + j * 2 + k + 1, i * 2 + n + j * 2 + k)>
#k = affine_map<(i, j, k, l) -> (i * 2 + j * 2 + k * 2 + l, i * 2 + j * 2 + 1, (i floordiv 2) * 2)>
#l = affine_map<(i, j) -> ((i + 1) floordiv 2, (i floordiv 2) mod 2, (i mod 2) floordiv 2, (i - j) ceildiv 2)>
#l1 = affine_map<(i, j)[n] -> (-i - j + 1, -i - j + n, -i - j + n + 1, i - j * 2, n - i - j, i - j + 1)>
#l2 = affine_map<(i, j)[n] -> (i + j + n + 1, i + j * 2 + 1, i + j + n * 2, i * 2 + j + n * 2, i * -2 - j + n)>
#l3 = affine_map<(i)[n] -> (i * (n ceildiv 2), n - i * (n ceildiv 2), -(i * (n ceildiv 2)) + n, (n ceildiv 2) * i)>
#l4 = affine_map<(i)[n] -> (n - n mod 2, n - (n - i) mod 2, i - (i floordiv 2) * 2, (i * 2 + n) floordiv 2)>
#l5 = affine_map<(i)[n] -> (i floordiv 2 + n, n + i floordiv 2, i mod 2 + n, n + i mod 2, (i mod 2) * 2 + n)>
#m = affine_set<(i, j)[n] : (i >= 0, i == 0, i - 1 >= 0, i - 1 == 0, -i + 1 >= 0, i - j >= 0, i - j == 0)>
#n = affine_set<(i) : (-i + i - 1 >= 0, i - i - 1 >= 0, 1 - i >= 0, i + i - 1 >= 0, i mod 2 == 0, i <= 1)>
#o = affine_set<()[n] : (n >= 0)>
#p = [1, -1, 1.0, -1.0, 1 : i32, -1 : i32, 1.0 : f32, "s", true, false, unit, f32, #a, @s, [], {a = 1}]
#p1 = {"a" = #a, "b" = [], "c" = true, "d" = f32, "e" = 1.0 : f32}
#p2 = {}
#q = {a, "b", c = -1.0 : f32}
#r = {a = 1, b = -1, c = 1.0, d = 1 : i32, e = -1 : i32, f = 1.0 : f32, g = "s", h = true, i = false}
#s = {a = f32, b = #a, c = @s, d = [], e = {a = 1}, f = dense<1> : tensor<i8>, g = (f32) -> f32, h = () -> ()}
#t = {a.b, b.a = 1, b.b = 1 : i32, b.c = "s", b.d = true, b.e = false, b.f = #a, b.g = [], "b" = "s"}
#u = {alignment = 1, b.a = {a = 1}, c = @s::@s, d = array<i32>, e = array<i32: 1>, "f" = 1, "g" = 1 : i32}
#v = {alignment = 1 : i64, constant, offset = 1 : i32, step = 1 : index, b.a = @s, b.b = f32}
#w = dense<1> : tensor<i8>
#x = dense_resource<a> : tensor<i8>
#y = "s"
#z = 1 : i32
#loc = loc("a":1:1)
#loc1 = loc(unknown)
#loc2 = loc(#loc)
#loc3 = loc("a"(#loc))
#loc4 = loc("a")
#loc5 = loc(callsite(#loc at #loc))
#loc6 = loc(fused[#loc, #loc])
#loc7 = loc("a":1:1 to :2)
#loc8 = loc("a":1:1 to 2:2)

!a = tuple<memref<f32>, memref<1xf32>, memref<*xf32>, memref<*xf32, 1>>
!b = (memref<f32, 1>, memref<f32, #a>, memref<f32, strided<[]>>, memref<f32, strided<[], offset: 1>, 1>) -> ()
!c = (memref<1xf32, 1>, memref<1xf32, 1 : i32>, memref<1xf32, "s">, memref<1xf32, #b>) -> f32
!d = (memref<1xf32, #b, 1>, memref<1xf32, #b, 1 : i32>, memref<1xf32, #b, "s">, memref<1xf32, #b, #a.b>) -> ()
!e = (memref<1x1x1xf32, strided<[1, ?, -1], offset: ?>>, memref<1xf32, strided<[1], offset: -1>>) -> ()
!f = (memref<1xf32, strided<[1]>>, memref<1xf32, strided<[?]>>, memref<1xf32, strided<[-1]>>) -> ()
!g = (tensor<f32>, tensor<1xf32>, tensor<1xf32, #a>, vector<f32>, vector<1xf32>, complex<f32>) -> ()
!h = memref<1xf32, offset: 1, strides: [1]>
!i = memref<1xf32, offset: ?, strides: [1]>

module {
}
module @m {
}
module attributes {a.b} {
}
module attributes {a.b = 1} {
}
module @m attributes {a.b = 1} {
}
%a = builtin.unrealized_conversion_cast %a : f32 to f32

func.func @f() {
^bb0:
^bb1(%a: f32, %b: f32 loc(unknown)):
  return
  return %a : f32
  return %a, %a : f32, f32
  return %a, %a, %a : f32, f32, f32
  return %a, %a, %a, %a : f32, f32, f32, f32
  call @f() : () -> ()
  %c = call @f(%a, %a) : (f32, f32) -> f32
  %d:2 = call @f() {a = 1} : () -> (f32, f32)
  %e, %f = call @f() : () -> (f32, f32)
  %g, %h, %i = a.b
  %j, %k, %l, %m = a.b
  %n, %o:2, %p:2, %q:2 = a.b
  %r, %s, %t:2, %u:2 = a.b
  %v, %w:2 = a.b
}
func.func @f(%a: f32, %c: f32 {a.b = 1}, %d: f32 loc(unknown)) -> f32 {
}
func.func @f(%a: f32 {a.b}) -> (f32, f32 {a.b = 1}) {
}
func.func @f(%a: f32) attributes {a.b} {
}
func.func @f() attributes {a.b = 1} {
}
func.func @f() -> f32 attributes {a.b} {
}
func.func @f() -> f32 attributes {a.b = 1} {
}
func.func @f() -> (f32) attributes {a.b} {
}
func.func @f() -> (f32) attributes {a.b = 1} {
}
func.func @f() -> () {
}
func.func @f(%a: f32,
  %b: f32) {
}
func.func @f(%a: f32,
  %b: f32) -> f32 {
}
func.func @f(%a: f32,
  %b: f32,
  %c: f32) {
}
func.func @f(%a: f32,
  %b: f32,
  %c: f32) -> f32 {
}
func.func @f(%a: f32,
  %b: f32,
  %c: f32,
  %d: f32) {
}
func.func @f(%a: f32,
  %b: f32,
  %c: f32,
  %d: f32) -> f32 {
}
func.func private @f() attributes {a.b = 1} {
}
func.func private @f() {
}
func.func private @f() -> f32 {
}
func.func private @f() -> (f32) {
}
func.func public @f() {
}
func.func public @f() -> f32 {
}
func.func public @f() -> (f32) {
}
func.func private @f(f32, f32)
func.func private @f(f32) -> f32
func.func private @f() -> (f32)
func.func private @f() attributes {a.b}
func.func private @f() attributes {a.b = 1}
func.func private @f() -> f32 attributes {a.b}
func.func private @f() -> f32 attributes {a.b = 1}

"a.b"() : () -> ()
"a.b"(%a) : (f32) -> f32
"a.b"() {a = 1} : () -> ()
"a.b"() {a = 1} : () -> f32
"a.b"() <{a = 1}> : () -> ()
"a.b"() <{a = 1}> : () -> f32
"a.b"() <{a = 1}> {a = 1} : () -> ()
"a.b"() <{a = 1}> {a = 1} : () -> f32
"a.b"() <{}> : () -> f32
"a.b"() {} : () -> f32
"a.b"()[^bb0] : () -> ()
"a.b"()[^bb0, ^bb1] <{a = 1}> : () -> ()
"a.b"() ({}) : () -> ()
"a.b"() ({}) : () -> f32
"a.b"() ({}) {a = 1} : () -> ()
"a.b"() ({}, {}) : () -> ()
"a.b"() ({}, {}) : () -> f32
"a.b"() <{a = 1}> ({}) : () -> ()
"a.b"() <{a = 1}> ({}) : () -> f32
"a.b"() <{a = 1}> ({}) {a = 1} : () -> ()
