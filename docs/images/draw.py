"""Draw the manual's pictures: `python docs/images/draw.py [FOLDER]`."""

import sys
from pathlib import Path

from memrefkit.cli.main import run

HERE = Path(__file__).parent
VIEWS = HERE / "views.mlir"
VALUES = ("tile", "steps", "column", "transposed", "reversed", "flat", "crop")


def draw(folder: Path) -> None:
    first_words = [line.split()[0] for line in VIEWS.read_text().splitlines()]
    for name in VALUES:
        line = first_words.index(f"%{name}") + 1
        run(["explain", f"{VIEWS}:{line}", "--svg", str(folder / f"{name}.svg")])


if __name__ == "__main__":
    draw(Path(sys.argv[1]) if sys.argv[1:] else HERE)
