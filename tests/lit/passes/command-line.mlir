// RUN: memref-opt %s -expand-strided-metadata -fold-memref-alias-ops | filecheck %s --check-prefix=EXPANDED
// RUN: memref-opt --fold-memref-alias-ops %s --expand-strided-metadata | filecheck %s --check-prefix=FOLDED
// EXPANDED: memref.load %reinterpret_cast[]
// FOLDED: memref.load %arg0[%c1]

// RUN: memref-opt --load %S/Inputs/careless.py --help | filecheck %s --check-prefix=HELP
// HELP: --canonicalize-views Fold constants
// HELP: --drop-returns Forget to return.

// RUN: not memref-opt %s --load %S/Inputs/careless.py --pack-constants --drop-returns 2>&1 | filecheck %s --check-prefix=BROKEN
// RUN: cd %S/Inputs && not memref-opt %s --load careless --drop-returns 2>&1 | filecheck %s --check-prefix=BROKEN
// BROKEN: error: pass 'drop-returns' broke the IR: block with no terminator
// RUN: memref-opt %s --load %S/Inputs/careless.py --refuse --verify-diagnostics

// RUN: not memref-opt %s --canonicalize-view 2>&1 | filecheck %s --check-prefix=TYPO
// TYPO: there is no flag or pass '--canonicalize-view'; did you mean '--canonicalize-views'?
// RUN: not memref-opt %s --load absent.py 2>&1 | filecheck %s --check-prefix=ABSENT
// RUN: not memref-opt %s --load absent 2>&1 | filecheck %s --check-prefix=ABSENT
// ABSENT: memref-opt: cannot load 'absent

func.func @f(%m: memref<4xf32>) -> f32 {
  %v = memref.subview %m[1] [1] [1] : memref<4xf32> to memref<f32, strided<[], offset: 1>>
  %x = memref.load %v[] : memref<f32, strided<[], offset: 1>>
  // expected-error@+1 {{'func.return' op is not welcome}}
  return %x : f32
}
