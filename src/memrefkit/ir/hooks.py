"""What `str(op)` and `op.verify()` call.

The printer and the verifier import the ops, so the package's top level sets these.
"""

from collections.abc import Callable

from memrefkit.ir.diagnostics import Diagnostic

print_op: Callable[..., str]
verify_op: Callable[..., list[Diagnostic]]
