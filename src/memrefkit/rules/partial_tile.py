from memrefkit.rules.bounds import CHECKS
from memrefkit.rules.rule import Rule

RULE = Rule(
    "partial-tile",
    "a loop that takes whole tiles of a size that they need not divide",
    """
    A loop runs to a dynamic dim in steps of N and takes N elements of that dim in each trip: as
    a slice, a vector, an inner loop or an unrolled body. Or it has a trip, or a GPU block, for
    each N elements, rounded up. That is right only for sizes that the tiles divide. The finding
    names the smallest size that overruns.

    A clamp, a mask, a guard, a peeled last tile or a `cf.assert` settles it; but a vector needs
    its mask on a clamped slice too. Nothing is reported for a buffer whose dim is not known to be
    the loop's bound, since it may be padded.
    """,
    bad="""
    func.func @silence(%samples: memref<?xf32>, %zeros: vector<8xf32>) {
      %first = arith.constant 0 : index
      %n = memref.dim %samples, %first : memref<?xf32>
      affine.for %i = 0 to %n step 8 {
        affine.vector_store %zeros, %samples[%i] : memref<?xf32>, vector<8xf32>
      }
      return
    }
    """,
    good="""
    func.func @silence(%samples: memref<?xf32>, %zeros: vector<8xf32>, %zero: f32) {
      %first = arith.constant 0 : index
      %n = memref.dim %samples, %first : memref<?xf32>
      %whole = affine.apply affine_map<()[n] -> (n - n mod 8)>()[%n]
      affine.for %i = 0 to %whole step 8 {
        affine.vector_store %zeros, %samples[%i] : memref<?xf32>, vector<8xf32>
      }
      affine.for %i = %whole to %n {
        affine.store %zero, %samples[%i] : memref<?xf32>
      }
      return
    }
    """,
    checks=CHECKS,
    severity="warning",
    is_certain=False,
)
