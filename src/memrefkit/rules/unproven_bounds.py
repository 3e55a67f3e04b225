from memrefkit.rules.bounds import CHECKS
from memrefkit.rules.rule import Rule

RULE = Rule(
    "unproven-bounds",
    "an access that is out of bounds for some inputs",
    """
    An access that `out-of-bounds` looks at is right for some inputs and wrong for others. The
    finding gives an input for which it is wrong. Inputs are the function's arguments, their
    dynamic sizes and what is loaded from them. It also says what the caller must promise, such as
    that dim 0 of `%b` is at least dim 1 of `%a`.

    Most functions rely on their callers in this way, so the rule runs only when selected. Use it
    on code that takes untrusted input. A guard or a `cf.assert` settles it.
    """,
    bad="""
    func.func @look_up(%table: memref<12xi32>, %month: index) -> i32 {
      %days = memref.load %table[%month] : memref<12xi32>
      return %days : i32
    }
    """,
    good="""
    func.func @look_up(%table: memref<12xi32>, %month: index) -> i32 {
      %months = arith.constant 12 : index
      %is_valid = arith.cmpi ult, %month, %months : index
      cf.assert %is_valid, "no such month"
      %days = memref.load %table[%month] : memref<12xi32>
      return %days : i32
    }
    """,
    checks=CHECKS,
    severity="warning",
    is_certain=False,
)
