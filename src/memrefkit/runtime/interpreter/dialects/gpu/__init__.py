"""Running the gpu dialect."""

from memrefkit.runtime.interpreter.dialects.gpu import (  # noqa: F401 - each registers its handlers
    asynchronous,
    collectives,
    launches,
    matrices,
    printf,
    warps,
)
