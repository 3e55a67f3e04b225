from memrefkit.rules.bounds import CHECKS
from memrefkit.rules.rule import Rule

RULE = Rule(
    "out-of-bounds",
    "an access or a view that leaves its memref",
    """
    A subview, load or store reaches outside its memref, at either end; or a `reinterpret_cast`
    or `view` reaches outside its allocation. The loads and stores are those of `memref` and
    `affine`, the atomic ops, each lane of a `vector` op that is not masked off or clipped, and the
    ends and the tag of a DMA.

    Each index is held against its own dim, so an access can be at fault although its address
    still lies in the buffer. Two idioms are left undecided: a vector at a fixed column may run on
    into the next rows of a contiguous memref, and the hardware checks the bounds of AMD's fat
    buffers. An empty slice is never at fault, but a dim that overruns is not excused because
    another may be empty for some input. The allocation behind an argument may be larger than its
    type, so a `reinterpret_cast` that leaves the argument stays undecided.
    """,
    bad="""
    func.func @clear(%samples: memref<70xf32>, %zeros: memref<16xf32>) {
      affine.for %i = 0 to 70 step 16 {
        %tile = memref.subview %samples[%i] [16] [1]
          : memref<70xf32> to memref<16xf32, strided<[1], offset: ?>>
        memref.copy %zeros, %tile : memref<16xf32> to memref<16xf32, strided<[1], offset: ?>>
      }
      return
    }
    """,
    good="""
    func.func @clear(%samples: memref<70xf32>, %zeros: memref<16xf32>) {
      affine.for %i = 0 to 70 step 16 {
        %n = affine.min affine_map<(i) -> (16, 70 - i)>(%i)
        %tile = memref.subview %samples[%i] [%n] [1]
          : memref<70xf32> to memref<?xf32, strided<[1], offset: ?>>
        %some = memref.subview %zeros[0] [%n] [1] : memref<16xf32> to memref<?xf32>
        memref.copy %some, %tile : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
      }
      return
    }
    """,
    checks=CHECKS,
)
