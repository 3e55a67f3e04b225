// A user's ops that do not say enough to be run.
// RUN: not memref run %s --load %S/Inputs/vague.py 2>&1 | filecheck %s

func.func @main() {
  %x = arith.constant 1.0 : f32
  // CHECK: error[unsupported]: cannot run 'vague.new': it does not say what each '?' of 'memref<?xf32>' is
  %m = "vague.new"() : () -> memref<?xf32>
  // CHECK: note: cannot run 'vague.plus': it cannot compute 'addi' of 'f32'
  %y = "vague.plus"(%x, %x) : (f32, f32) -> f32
  // CHECK: note: cannot run 'vague.once': its region yields 2 values, not 1
  %z = "vague.once"() ({
    "vague.yield"(%x, %x) : (f32, f32) -> ()
  }) : () -> f32
  // CHECK: note: cannot run 'vague.each': its body is not known
  "vague.each"(%m) : (memref<?xf32>) -> ()
  // CHECK: note: cannot run 'vague.get': it does not have a subscript for each dim
  %e = "vague.get"(%m) : (memref<?xf32>) -> f32
  %any = memref.cast %m : memref<?xf32> to memref<*xf32>
  // CHECK: note: cannot run 'vague.each': the shapes of its operands are not known
  "vague.each"(%any) : (memref<*xf32>) -> ()
  return
}
