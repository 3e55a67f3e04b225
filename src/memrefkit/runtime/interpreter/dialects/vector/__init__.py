"""Running the vector dialect."""

from memrefkit.runtime.interpreter.dialects.vector import (  # noqa: F401 - each registers its handlers
    accesses,
    moves,
    printing,
    reductions,
)
