func.func @gone() {
  return
}
func.func @becomes_opaque() {
  return
}
func.func @loses_its_body() {
  return
}
func.func @breaks(%x: i32) -> i32 {
  return %x : i32
}
func.func @signature(%x: i32) -> i32 {
  return %x : i32
}
func.func @needs_a_global() -> i32 {
  %x = arith.constant 1 : i32
  return %x : i32
}
func.func @of_memrefs(%m: memref<2xmemref<2xf32>>) {
  return
}
func.func @large(%m: memref<67108865xi8>) {
  return
}
func.func @always_faults() {
  ub.unreachable
}
func.func @chatty() {
  return
}
func.func @outgrows() {
  return
}
