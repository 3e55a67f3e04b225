"""Ops of the changing dialects, as other releases write them."""

import json

import pytest

import memrefkit as mk
from memrefkit.dialects.tensor.creation import GenerateOp
from memrefkit.ir.releases import other_form
from support.commands import check, places, run
from support.fixing import findings, new_text, old_text, repaired
from support.oracle import mlir_opt


@other_form("has its sizes before its body")
class _Fabricate(GenerateOp):
    name = "tensor.fabricate"
    assembly_format = "$region `sized` `[` $dynamic_sizes `]` attr-dict `->` type($result)"


def _function(*lines, name="f"):
    head = f"func.func @{name}(%t: tensor<?xf32>, %m: memref<?xf32>, %n: index, %x: f32) {{"
    return "\n  ".join([head, *lines, "return\n}\n"])


_UPGRADES = [
    _function("%a = tensor.from_elements %x, %x : «f32|tensor<2xf32>»"),
    "!m = memref<?xf32>\n"
    + _function(
        "%a = bufferization.«to_memref|to_buffer» %t  // the input",
        "    {a = 0x10} :«| tensor<?xf32> to »!m loc(unknown)",
        "%b = bufferization.to_tensor %a : !m«| to tensor<?xf32>»",
    ),
    _function(
        "%a = tensor.«fabricate|generate %n» {",
        "^bb0(%i: index):  // stays",
        "  tensor.yield %x : f32",
        "} «sized [%n] ->|:» tensor<?xf32>",
    ),
    _function(
        '%a = "tensor.pad"(%t, %n)«| <{operandSegmentSizes = array<i32: 1, 0, 1>, '
        "static_high = array<i64: -9223372036854775808>, static_low = array<i64: 1>}>» ({",
        "^bb0(%i: index):",
        "  tensor.yield %x : f32",
        "})« {operand_segment_sizes = dense<[1, 0, 1]> : vector<3xi32>, static_high = [-1], "
        "static_low = [1]}|» : (tensor<?xf32>, index) -> tensor<?xf32>",
    ),
]


@pytest.mark.parametrize("case", _UPGRADES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_upgrade_edits_only_what_differs(case, line_end):
    old, new = (text(case).replace("\n", line_end) for text in (old_text, new_text))
    assert {one.rule for one in findings(old)} == {"old-spelling"}
    assert str(mk.parse(old)) == str(mk.parse(new))
    assert repaired(old)[0] == new
    assert findings(new) == []


@pytest.mark.oracle
def test_mlir_takes_what_is_upgraded():
    text = "// -----\n".join(repaired(old_text(case))[0] for case in _UPGRADES)
    assert mlir_opt(text, "--split-input-file").stderr == ""


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("%a = tensor.extract_slise %t : tensor<?xf32>", "did you mean 'tensor.extract_slice'?"),
        ('%a = "tensor.novelty"(%t) : (tensor<?xf32>) -> f32', "another release"),
        ("%a = tensor.dim %t, %n of tensor<?xf32>", "expected ':'"),
        ("%a = vector.maskedload %m, %n, %x : memref<?xf32>, index, f32 into f32", "expected '['"),
        ("%a = linalg.init_tensor(%n) : tensor<?xf32>", "it is now 'tensor.empty'"),
    ],
)
def test_what_is_not_read_is_unchecked_with_a_warning(line, advice):
    [warning] = findings(text := _function(line))
    assert (warning.rule, warning.fix) == ("old-spelling", None)
    assert "not checked" in warning.message
    assert advice in warning.help[0]
    assert mk.parse(text).verify() == []


@pytest.mark.parametrize(
    "line",
    [
        "%a = tensor.dim %t, %n, %n : tensor<?xf32>",
        "%a = tensor.dim %t, %n : tensor<?x>",
        "%a = tensor.extract %t[%n : tensor<?xf32>",
        "%a = tensor.empty() : tensor<?xf32>",
        "%a = linalg.init_tensor [4] : tensor<?xf32>",
        "%a = bufferization.to_tensor %m : memref<?xf32> to tensor<?xi8>",
    ],
)
def test_what_no_release_would_write_is_an_error(line):
    assert any(one.severity == "error" for one in findings(_function(line)))


def test_the_sparse_ops_of_gpu_are_unchecked_in_silence():
    assert findings(_function("%a = gpu.spgemm_create_descr")) == []


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("separator", ["", "// -----\n"])
def test_a_file_gets_one_warning_for_each_name(tmp_path, jobs, separator):
    lines = ["%a = bufferization.to_memref %t : memref<?xf32>", "tensor.novelty %t", "// " * 2000]
    path = tmp_path / "old.mlir"
    path.write_text(separator.join(_function(*lines, name=f"f{n}") for n in range(60)))
    result = check("-j", jobs, path)
    assert (result.returncode, places(result)) == (0, [f"{path}:2", f"{path}:3"])
    assert check("--fix", path).stdout.count("old-spelling") == 1
    assert "to_memref" not in path.read_text()


def test_the_one_warning_has_the_edits_for_all():
    old = _function(*(f"%{name} = bufferization.to_tensor %m : memref<?xf32>" for name in "ab"))
    [warning] = json.loads(run("memref", "check", "--format=json", "-", text=old).stdout)
    assert [edit["line"] for edit in warning["fix"]["edits"]] == [2, 3]
    assert warning["explanation"] == ["also on 1 later line"]


_ONCE_VALID = [
    "%a = tensor.extract_slice %t[] [] [] : tensor<?xf32> to tensor<?xf32>",
    "linalg.fill ins(%n : index) outs(%m : memref<?xf32>)",
    "linalg.dot ins(%t, %t : tensor<?xf32>, tensor<?xf32>) outs(%sum : memref<f32>)",
    "%a = vector.transfer_read %grid[%n, %n], %x, %mask "
    "{permutation_map = affine_map<(i, j) -> (j, i)>} : memref<8x8xf32>, vector<2x4xf32>",
]


@pytest.mark.parametrize("line", _ONCE_VALID)
def test_what_was_once_valid_is_an_error_unless_its_file_is_old(line):
    text = _function(
        "%sum = memref.alloca() : memref<f32>",
        "%grid = memref.alloca() : memref<8x8xf32>",
        "%mask = vector.create_mask %n, %n : vector<2x4xi1>",
        line,
    )
    assert any(one.severity == "error" for one in findings(text))
    renamed = _function("%a = bufferization.to_memref %t : memref<?xf32>", name="g")
    for old in text.replace("func.func", "func"), text + renamed:
        assert {one.rule for one in findings(old)} == {"old-spelling"}
        assert mk.parse(old).verify() == []


def test_a_generic_map_gains_the_argument_for_its_output():
    case = _function(
        '"linalg.map"(%m, %m) ({',
        "^bb0(%e: f32«|, %init: f32»):",
        "  linalg.yield %e : f32",
        "}) : (memref<?xf32>, memref<?xf32>) -> ()",
    )
    assert [one.rule for one in findings(old_text(case))] == ["old-spelling"]
    assert repaired(old_text(case))[0] == new_text(case)
