"other.func"() {sym_name = "becomes_opaque"} : () -> ()
func.func private @loses_its_body()
func.func @breaks(%x: i32) -> i32 {
  return
}
func.func @signature(%x: f32, %y: f32) -> f32 {
  return %x : f32
}
memref.global @outside : memref<i32>
func.func @needs_a_global() -> i32 {
  %m = memref.get_global @outside : memref<i32>
  %x = memref.load %m[] : memref<i32>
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
  %v = arith.constant dense<-1000000000000000000> : vector<1000xi64>
  affine.for %i = 0 to 1000 {
    vector.print %v : vector<1000xi64>
  }
  return
}
func.func @outgrows() {
  %m = memref.alloc() : memref<1073741825xi8>
  return
}
