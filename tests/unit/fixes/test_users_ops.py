"""A user's op is explained and repaired through its interfaces."""

import pytest

import memrefkit as mk
from memrefkit.cli.main import run
from support.fixing import findings, new_text, old_text, repaired

TO = "attr-dict `:` type($source) `to` type($result)"


@mk.register_op
class ColumnOp(mk.ViewLike):
    name = "mend.column"
    source = mk.Operand(mk.RANKED_MEMREF)
    result = mk.Result(mk.RANKED_MEMREF)
    assembly_format = f"$source {TO}"

    def transform(self):
        return mk.Slice([0, 3], [mk.SizeOf(self.source, 0), 1], dropped=[1])


@mk.register_op
class FlipOp(mk.ViewLike):
    name = "mend.flip"
    source = mk.Operand(mk.RANKED_MEMREF)
    result = mk.Result(mk.RANKED_MEMREF)
    assembly_format = f"$source {TO}"

    def transform(self):
        return mk.Transpose([1, 0])


@mk.register_op
class KeepOp(mk.Forwarding):
    name = "mend.keep"
    source = mk.Operand(mk.RANKED_MEMREF)
    result = mk.Result(mk.RANKED_MEMREF)
    assembly_format = "$source attr-dict `:` type($result) `from` type($source)"

    def flows(self):
        yield mk.Flow([self.operands], [self.results])


def function(*lines):
    return "\n".join(["func.func @f(%m: memref<4x8xf32>) {", *lines, "return\n}"])


FLIPPED = "memref<8x4xf32«|, strided<[1, 8]>»>"
COLUMN = "memref<8xf32«|, strided<[1], offset: 24>»>"
CHAIN = function(
    f"%t = mend.flip %m : memref<4x8xf32> to {FLIPPED}",
    f"%k = mend.keep %t : {FLIPPED} from {FLIPPED}",
    f"%c = mend.column %k : {FLIPPED} to {COLUMN}",
    f'%d = "mend.keep"(%c) : ({COLUMN}) -> {COLUMN}',
    f"memref.copy %d, %c : {COLUMN} to {COLUMN}",
)


def test_a_type_is_carried_through_them():
    result = repaired(old_text(CHAIN))
    assert (result.text, result.diagnostics) == (new_text(CHAIN), [])


def test_the_arithmetic_is_shown():
    column = "%c = mend.column %m : memref<4x8xf32> to memref<4xf32, strided<[8], offset: 2>>"
    (error,) = findings(function(column))
    assert (error.label.span.text, error.label.message) == ("2", "offset is 2, should be 3")
    assert error.explanation == ["offset: 0*8 + 3*1 = 3; dim 1 is dropped"]
    assert error.help == ["write memref<4xf32, strided<[8], offset: 3>>"]


@pytest.mark.parametrize("layout", ["strided<[?], offset: ?>", "affine_map<(i) -> (i * 8 + 3)>"])
def test_a_type_that_is_true_of_the_view_passes(layout):
    column = f"%c = mend.column %m : memref<4x8xf32> to memref<?xf32, {layout}>"
    assert findings(function(column)) == []


def test_infer_takes_them(capsys):
    assert run(["infer", "mend.column %m : memref<4x8xf32>"]) == 0
    assert capsys.readouterr().out == "memref<4xf32, strided<[8], offset: 3>>\n"
