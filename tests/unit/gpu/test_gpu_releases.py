"""The gpu ops as other releases write them."""

import pytest

from support.fixing import findings, new_text, old_text, repaired
from support.oracle import mlir_opt

_SIZES = "(%i, %i, %i, %i, %i, %i)"
_TYPES = " : (index, index, index, index, index, index) -> ()"
_LAUNCH = "gpu.launch_func @m::@k blocks in (%i, %i, %i) threads in (%i, %i, %i)"
_IDS = ", ".join(f"%a{number}: index" for number in range(12))


def _module(line):
    return f"""module attributes {{gpu.container_module}} {{
  gpu.module @m {{
    gpu.func @k() kernel {{ gpu.return }}
  }}
  func.func @f(%i: index, %n: i32, %x: f32) {{
    {line}
    return
  }}
}}
"""


_UPGRADES = [
    _module('%0 = "gpu.thread_id"() «{dimension = "y"}|<{dimension = #gpu<dim y>}>» : () -> index'),
    _module("%0, %1 = gpu.shuffle«| xor» %x, %n, %n« xor|» : f32"),
    _module("gpu.barrier «memfence []|{address_spaces = []}»"),
    _module(f"{_LAUNCH} «|{{ »cooperative«|}}»"),
    _module('gpu.printf "%d"«|,» %n : i32'),
    _module("%0 = gpu.all_reduce «maxf|maxnumf» %x {} : (f32) -> f32"),
    _module(
        f'"gpu.launch_func"{_SIZES} <{{kernel = @m::@k, operandSegmentSizes = '
        f"array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0«|, 0, 0, 0, 0»>}}>{_TYPES}"
    ),
    _module(
        f'"gpu.launch"{_SIZES}«| <{{operandSegmentSizes = '
        f"array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}}>» ({{\n^bb0({_IDS}):\n"
        f"gpu.terminator }}){_TYPES}"
    ),
    'gpu.module @m {\n«  "gpu.module_end"() : () -> ()\n|»}\n',
]


@pytest.mark.parametrize("case", _UPGRADES)
def test_an_older_form_is_read_and_upgraded(case):
    assert [one.rule for one in findings(old_text(case))] == ["old-spelling"]
    assert repaired(old_text(case)).text == new_text(case)


@pytest.mark.oracle
def test_mlir_takes_the_upgrades():
    done = mlir_opt("// -----\n".join(map(new_text, _UPGRADES)), "--split-input-file")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (_module("%0 = gpu.all_reduce max %n {} : (i32) -> i32"), ["old-spelling"]),
        (_module("%0 = gpu.all_reduce add %i {} : (index) -> index"), ["old-spelling"]),
        (_module("%0, %1 = gpu.spgemm_create_descr async"), []),
        ('gpu.binary @b [#gpu.object<#nvvm.target, "">]', []),
        ("func.func private @f(!gpu.sparse.dnmat_handle, !gpu.later<1>)", []),
        ('func.func private @f() attributes {a = #gpu.later<1>, b = #gpu<"dim x">}', []),
        (
            _module(_LAUNCH).replace(
                "gpu.func @k() kernel { gpu.return }",
                '"gpu.func"() <{function_type = () -> (), kernel}> ({ gpu.return })'
                ' {sym_name = "k"} : () -> ()',
            ),
            ["old-spelling"],
        ),
    ],
)
def test_what_has_no_form_of_ours_passes(text, rules):
    assert [one.rule for one in findings(text)] == rules
