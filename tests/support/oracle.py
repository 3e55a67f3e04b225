"""The reference tools, and the sample files that lie beside the repository."""

import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
MLIR_OPT = shutil.which("mlir-opt-22")


def mlir_opt(text, *flags):
    command = [MLIR_OPT, "--allow-unregistered-dialect", *flags]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def runner_library(name):
    """`mlir-22-tools` has `libNAME.so.22.1`; the unversioned link is in another package."""
    return min((Path(MLIR_OPT).resolve().parents[1] / "lib").glob(f"lib{name}.so*"))
