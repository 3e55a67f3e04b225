"""Running the linalg ops that are not structured ones."""

from memrefkit.runtime.interpreter.dialects.linalg import (  # noqa: F401 - each registers its handlers
    relayouts,
    softmax,
    winograd,
)
