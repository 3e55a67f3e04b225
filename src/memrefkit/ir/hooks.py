"""What `str(op)`, `op.loc` and `op.verify()` call.

The printer and the verifier import the ops, so the package's top level sets these.
"""

from collections.abc import Callable
from typing import Any

from memrefkit.ir.diagnostics import Diagnostic

loc_of: Callable[..., Any]
print_op: Callable[..., str]
verify_op: Callable[..., list[Diagnostic]]
