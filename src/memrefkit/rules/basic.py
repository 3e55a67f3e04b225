"""The text of the rules that the reader and the verifier report."""

from memrefkit.rules.rule import Rule

_SYNTAX = Rule(
    "syntax",
    "text that cannot be read as MLIR",
    """
    The text breaks MLIR's grammar, or one of the limits on input. This rule is always on, and no
    comment silences it. An op of a dialect that memrefkit does not model is not an error.
    """,
    bad="""
    func.func @scratch() {
      %buffer = memref.alloc() memref<8xf32>
      return
    }
    """,
    good="""
    func.func @scratch() {
      %buffer = memref.alloc() : memref<8xf32>
      return
    }
    """,
)

_VERIFY = Rule(
    "verify",
    "an op or a type that MLIR's verifier rejects",
    """
    `mlir-opt` 22 would reject this op or type. The message is MLIR's own, and what follows it
    says why. `memref check --fix` repairs a wrong layout, along with the types that depend on it.

    The rules for memory bugs leave out a function for as long as it has such an error.
    """,
    bad="""
    func.func @corner(%grid: memref<6x10xf32>) {
      %corner = memref.subview %grid[4, 7] [2, 3] [1, 1] : memref<6x10xf32> to memref<2x3xf32>
      return
    }
    """,
    good="""
    func.func @corner(%grid: memref<6x10xf32>) {
      %corner = memref.subview %grid[4, 7] [2, 3] [1, 1]
        : memref<6x10xf32> to memref<2x3xf32, strided<[10, 1], offset: 47>>
      return
    }
    """,
)

_OLD_SPELLING = Rule(
    "old-spelling",
    "a spelling of an earlier release of MLIR",
    """
    An earlier release of MLIR wrote this, and release 22 no longer reads it: for example `func`
    for `func.func`, a layout as `offset: 2, strides: [8, 1]`, or an `expand_shape` with no
    `output_shape`. memrefkit still reads it, and `memref check --fix` brings it up to date.
    """,
    bad="""
    func.func private @column(memref<6xf32, offset: 3, strides: [10]>)
    """,
    good="""
    func.func private @column(memref<6xf32, strided<[10], offset: 3>>)
    """,
)

RULES = {rule.name: rule for rule in (_SYNTAX, _VERIFY, _OLD_SPELLING)}
