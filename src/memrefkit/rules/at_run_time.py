"""The text of the rules that only `memref run` and `memref compare` report."""

from textwrap import dedent

from memrefkit.rules.rule import Rule

_DUMPS = """
    // -----// IR Dump Before Simplify (simplify) //----- //
    func.func @double(%x: i32) -> i32 {
      %y = arith.addi %x, %x : i32
      return %y : i32
    }
    // -----// IR Dump After Simplify (simplify) //----- //
    func.func @double(%x: i32) -> i32 {
      %n = arith.constant AMOUNT : i32
      %y = arith.shli %x, %n : i32
      return %y : i32
    }
    """


def _rule(name: str, summary: str, text: str, body: str, bad: str, good: str) -> Rule:
    """The examples are one `@main`, with each of two texts in the place of its `HERE`."""
    lines = "".join(f"  {line}\n" for line in dedent(body).strip().split("\n"))
    main = f"func.func @main() {{\n{lines}  return\n}}"
    return Rule(name, summary, text, main.replace("HERE", bad), main.replace("HERE", good))


_RULES = (
    Rule(
        "changed-result",
        "a pass that changes what a function does",
        """
        `memref compare` ran a function before and after a pass on the same input, and a result, a
        memref argument, a global or the printed text differs by more than rounding can explain.
        """,
        bad=_DUMPS.replace("AMOUNT", "2"),
        good=_DUMPS.replace("AMOUNT", "1"),
    ),
    _rule(
        "undefined-behavior",
        "arithmetic that has no meaning",
        """
        An integer is divided by zero, a division overflows, or a loop's step or an affine divisor
        is not positive.
        """,
        """
        %n = arith.constant HERE : i32
        %one = arith.divsi %n, %n : i32
        """,
        "0",
        "3",
    ),
    _rule(
        "non-contiguous",
        "dims that are merged across gaps",
        "A `collapse_shape` or a `reshape` merges dims whose elements do not follow each other.",
        """
        %n = arith.constant HERE : index
        %all = memref.alloca() : memref<4x4xf32>
        %part = memref.subview %all[0, 0] [4, %n] [1, 1]
          : memref<4x4xf32> to memref<4x?xf32, strided<[4, 1]>>
        %flat = memref.collapse_shape %part [[0, 1]]
          : memref<4x?xf32, strided<[4, 1]>> into memref<?xf32, strided<[?]>>
        """,
        "3",
        "4",
    ),
    _rule(
        "assertion",
        "an assertion that fails",
        "The condition of a `cf.assert` is false.",
        """
        %holds = arith.constant HERE
        cf.assert %holds, "sizes agree"
        """,
        "false",
        "true",
    ),
    _rule(
        "endless-loop",
        "a loop that does not end",
        """
        All that a `while` loop or a cycle of branches tests has come back to earlier values. Or, in
        `memref compare`, one such loop takes far more trips than all the work of the first side.
        """,
        """
        %step = arith.constant HERE : index
        %start = arith.constant 0 : index
        %end = arith.constant 8 : index
        %last = scf.while (%i = %start) : (index) -> index {
          %goes_on = arith.cmpi slt, %i, %end : index
          scf.condition(%goes_on) %i : index
        } do {
        ^body(%j: index):
          %next = arith.addi %j, %step : index
          scf.yield %next : index
        }
        """,
        "0",
        "1",
    ),
    _rule(
        "limit",
        "a run that needs too much memory or time",
        "The program may be right, but the interpreter cannot run it to its end.",
        "%all = memref.alloc() : memref<HERExf32>",
        "1000000000000000",
        "1000",
    ),
    _rule(
        "unsupported",
        "an op that the interpreter cannot run",
        "Nothing of the program has run. An op of your own can say how it runs.",
        "%x = HERE : i32",
        "my.constant 1",
        "arith.constant 1",
    ),
)

RULES = {rule.name: rule for rule in _RULES}
