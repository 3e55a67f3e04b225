import re
import subprocess
import sys
from collections import Counter
from itertools import product
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memrefkit.cli.main import run
from memrefkit.cli.process import CannotRun
from memrefkit.ir.diagnostics import MemrefkitError
from memrefkit.layout import packing
from memrefkit.layout.strided import Layout
from memrefkit.report.pictures.coverage import coverage
from memrefkit.report.pictures.grid import MOST_COLUMNS, MOST_ROWS, grid_of_scene
from memrefkit.report.pictures.scene import Scene
from support import user_ops  # noqa: F401 - it registers them
from support.oracle import ROOT


@st.composite
def layouts(draw, largest=6, widest=40):
    dims = draw(
        st.lists(st.tuples(st.integers(0, largest), st.integers(-widest, widest)), max_size=3)
    )
    sizes, strides = zip(*dims, strict=True) if dims else ((), ())
    return Layout(sizes, strides, draw(st.integers(0, 50)))


def addresses(layout):
    return [layout.address(index) for index in product(*map(range, layout.sizes))]


@given(layouts(12, 200), st.integers(1, 50), st.integers(1, 9), st.integers(1, 9))
def test_coverage_counts_what_listing_the_addresses_does(layout, pitch, height, width):
    layout = layout._replace(offset=layout.offset - min(layout.bounds[0], 0))
    listed = Counter((at // pitch // height, at % pitch // width) for at in addresses(layout))
    counted = coverage(layout, pitch, height, width)
    assert counted.keys() == listed.keys()
    assert packing.may_repeat(layout) or counted == listed


@given(layouts())
def test_the_marked_cells_are_those_of_the_view(layout):
    grid = grid_of_scene(Scene(layout, layout))
    if grid.cell_height * grid.cell_width == 1:
        marked = {
            start + column: cell.mark
            for start, cells in grid.rows
            for column, cell in enumerate(cells)
            if cell.mark in ("full", "outside")
        }
        assert marked == {at: "outside" if at < 0 else "full" for at in addresses(layout)}
    assert len(grid.rows) <= MOST_ROWS + 1
    assert all(len(cells) <= MOST_COLUMNS for _, cells in grid.rows)


def explain(capsys, *arguments):
    assert run(["explain", *map(str, arguments)]) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize(
    ("type", "phrase"),
    [
        ("memref<3x2xf32, strided<[-2, 1], offset: 4>>", "4 - 2*d0 + d1"),
        ("memref<3x2xf32, strided<[0, 1]>>", "*,0 *,1"),
        ("memref<?x?x3xf32>", "size1*3*d0 + 3*d1 + d2"),
        ("memref<?x4xf16, strided<[?, 1], offset: ?>>", "as an example, with sizes [4, 4]"),
        ("memref<4x4xf64, strided<[8, 1]>>", "28 elements, 224 bytes"),
        ("memref<3x4xf32, strided<[1, 3]>>", "in the order [1, 0]"),
        ("memref<1000000x1000000xi8, strided<[2000000, 1]>>", f"|{'#' * 32}{'.' * 32}\n"),
        ("memref<4294967296x4294967296x3xi8>", "#" * 64),
        ("memref<999999999xi8, strided<[1000003]>>", "a cell is"),
        ("memref<2x2xf32, affine_map<(i, j) -> (j, i)>>", "0,0 1,0"),
        ("memref<0x4xf32>", "the buffer is empty"),
        ("memref<*xf32>", "no picture"),
    ],
)
def test_a_type(capsys, type, phrase):
    output = explain(capsys, type)
    assert phrase in output
    assert len(output.splitlines()) < 50


CHAIN = """\
func.func @f(%pool: memref<64xi8>) {
  %c8 = arith.constant 8 : index
  %all = memref.view %pool[%c8][] : memref<64xi8> to memref<3x4xf32>
  %any = memref.cast %all : memref<3x4xf32> to memref<?x?xf32>
  %column = memref.subview %any[0, 1] [3, 1] [1, 1]
      : memref<?x?xf32> to memref<3xf32>
  return
}
"""


@pytest.mark.parametrize("line", [5, 6])
def test_a_line_is_followed_back_to_its_buffer(capsys, tmp_path, line):
    (tmp_path / "a.mlir").write_text(CHAIN)
    output = explain(capsys, f"{tmp_path}/a.mlir:{line}")
    assert re.findall(r"line (\d)  (%\w+)", output) == [
        ("1", "%pool"),
        ("3", "%all"),
        ("4", "%any"),
        ("5", "%column"),
    ]
    assert "strided<[?], offset: 1>>  (wrongly written as memref<3xf32>)" in output
    assert output.endswith("0 | . . . 0 . . . 1 . . . 2 . . . .\n")


def test_a_users_views_are_drawn(capsys, tmp_path):
    columns, line = "memref<4x2xi8, strided<[1, 4]>>", "memref<?xi8, strided<[?], offset: ?>>"
    (tmp_path / "a.mlir").write_text(f"""func.func @f(%m: memref<2x4xi8>, %i: index) {{
      %c2 = arith.constant 2 : index
      %t = "user.mirror"(%m) : (memref<2x4xi8>) -> {columns}
      %r = "user.row"(%t, %c2) : ({columns}, index) -> {line}
      %b = "user.backwards"(%r) : ({line}) -> {line}
      %tile = "user.tile"(%b, %i) : ({line}, index) -> {line}
      return
    }}""")
    output = explain(capsys, f"{tmp_path}/a.mlir:6")
    assert [row.partition("| ")[2] for row in output.splitlines()[-2:]] == [". . 1 .", ". . 0 ."]


def test_a_view_that_lacks_an_operand_is_drawn_by_itself(capsys, tmp_path):
    (tmp_path / "a.mlir").write_text("""func.func @f(%m: memref<6xf32>) {
      %r = memref.subview %m[0] [2] [-9223372036854775808] : memref<6xf32> to memref<2xf32>
      return
    }""")
    assert explain(capsys, f"{tmp_path}/a.mlir:2").endswith("0 | 0 1\n")


def test_lines_that_cannot_be_explained(tmp_path):
    path = tmp_path / "a.mlir"
    path.write_text(CHAIN)
    with pytest.raises(MemrefkitError, match="no memref on this line"):
        run(["explain", f"{path}:2"])
    with pytest.raises(CannotRun, match="has no line 9"):
        run(["explain", f"{path}:9"])
    with pytest.raises(CannotRun, match="overwrite"):
        run(["explain", f"{path}:3", "--svg", str(path)])
    assert path.read_text() == CHAIN


def test_the_text_of_a_type_stays_text_in_svg(capsys, tmp_path):
    type = 'memref<2xf32, "</text><script>&">'
    explain(capsys, type, "--svg", tmp_path / "a.svg")
    root = ElementTree.parse(tmp_path / "a.svg").getroot()
    assert root.find("{*}title").text == type
    assert root.find(".//{*}script") is None


def test_the_pictures_of_the_manual_are_current(tmp_path):
    images = ROOT / "docs" / "images"
    subprocess.run([sys.executable, images / "draw.py", tmp_path], check=True, capture_output=True)
    fresh, kept = ({p.name: p.read_text() for p in top.glob("*.svg")} for top in (tmp_path, images))
    assert fresh == kept, "run: python docs/images/draw.py"


TILE = "memref<?xf32, strided<[1], offset: ?>>"


@pytest.mark.parametrize(
    ("size", "opening", "result", "example"),
    [
        ("20", "affine.for %i = 0 to 20 step 8 {", TILE, "%i = 16, %n = 4"),
        ("20", "affine.for %i = 0 to 20 step 8 {", "memref<?xf32>", "%i = 16, %n = 4"),
        ("?", "affine.for %i = 0 to %size step 3 {", TILE, "sizes [4], %i = 3, %n = 1"),
        ("?", "affine.for %i = 10 to %size step 8 {", TILE, "sizes [16], %i = 10, %n = 6"),
        (
            "?",
            "affine.for %i = 2000 to %size step 8 {",
            TILE,
            "sizes [2001], %i = 2000, %n = 1",
        ),
        (
            "20",
            "affine.for %i = 0 to 20 step 8 { affine.if affine_set<(i) : (9 - i >= 0)>(%i) {",
            TILE,
            "%i = 8, %n = 8",
        ),
        ("20", "scf.execute_region { %i = arith.addi %k, %k : index", TILE, "%i = 8, %n = 8"),
    ],
)
def test_the_example_values_occur_together(capsys, tmp_path, size, opening, result, example):
    path = tmp_path / "tiles.mlir"
    ending = "scf.yield }" if "execute" in opening else "}" * opening.count("{")
    path.write_text(f"""func.func @f(%a: memref<{size}xf32>, %k: index) {{
      %c0 = arith.constant 0 : index
      %size = memref.dim %a, %c0 : memref<{size}xf32>
      {opening}
        %n = affine.min affine_map<(i)[size] -> (size - i, 8)>(%i)[%size]
        %tile = memref.subview %a[%i] [%n] [1] : memref<{size}xf32> to {result}
      {ending}
      return
    }}""")
    assert f"as an example, with {example}\n" in explain(capsys, f"{path}:6")
