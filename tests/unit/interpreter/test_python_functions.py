"""A user's Python in a run, and limits on its length."""

import numpy as np
import pytest

import memrefkit as mk
from memrefkit.runtime import ExecutionError, run


@mk.register_op
class PrefixSumOp(mk.Runnable):
    name = "running.prefix_sum"

    source = mk.Operand(mk.RANKED_MEMREF)
    target = mk.Operand(mk.RANKED_MEMREF)
    total = mk.Result(mk.ANY_TYPE)

    def effects(self):
        yield mk.Read(self.source)
        yield mk.Write(self.target)

    def run(self, source, target):
        assert not source.flags.writeable
        return np.cumsum(source, out=target)[-1]


def summing(source):
    return f"""func.func @main(%m: memref<3xi32>) -> (i32, i32) {{
      %new = memref.alloc() : memref<3xi32>
      %total = "running.prefix_sum"({source}, %new) : (memref<3xi32>, memref<3xi32>) -> i32
      %second = affine.load %new[1] : memref<3xi32>
      return %total, %second : i32, i32
    }}"""


def test_an_op_says_how_it_runs():
    assert run(summing("%m"), np.int32([1, 2, 4])) == (7, 3)
    with pytest.raises(ExecutionError, match="never been written"):
        run(summing("%new"), np.int32([1, 2, 4]))


CALLING = """func.func private @make(index) -> (memref<?xf32, strided<[2]>>, f32)
func.func @main(%n: index) -> (f32, f32) {
  %m, %x = call @make(%n) : (index) -> (memref<?xf32, strided<[2]>>, f32)
  %last = affine.load %m[symbol(%n) - 1] : memref<?xf32, strided<[2]>>
  memref.dealloc %m : memref<?xf32, strided<[2]>>
  return %last, %x : f32, f32
}"""


def test_an_external_function_returns_new_memory():
    externals = {"make": lambda n: (np.arange(n, dtype=np.float32), 0.5)}
    assert run(CALLING, 4, externals=externals) == (3.0, 0.5)


@pytest.mark.parametrize("returned", [None, (1.0,), (np.zeros(4), 0.5), (np.float32([1]), "x")])
def test_a_wrong_result_stops_the_run_at_the_call(returned):
    with pytest.raises(ExecutionError, match=r":3:.*its Python function must return"):
        run(CALLING, 1, externals={"make": lambda n: returned})


ENDLESS = {
    "blocks": "cf.br ^again\n^again:\n cf.br ^again",
    "loop": "affine.for %i = 0 to 1000000000000 {}\n return",
    "calls": "call @main() : () -> ()\n return",
}


@pytest.mark.parametrize("name", ENDLESS)
def test_a_budget_ends_a_run(name):
    with pytest.raises(ExecutionError, match="still running after 1000 steps"):
        run(f"func.func @main() {{\n{ENDLESS[name]}\n}}", max_steps=1000)


def test_steps_are_counted_exactly():
    text = "func.func @main() {\n affine.for %i = 0 to 99 {}\n return\n}"
    assert run(text, max_steps=100) is None
    with pytest.raises(ExecutionError, match="99 steps"):
        run(text, max_steps=99)


def test_a_timeout_ends_a_run():
    with pytest.raises(ExecutionError, match=r"still running after 0\.01 s"):
        run(f"func.func @main() {{\n{ENDLESS['loop']}\n}}", timeout=0.01)
